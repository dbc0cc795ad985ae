// The jobs of the exercises whose tests are linked into this program.
#pragma once

#include <filesystem>

#include "harness/course/manifest.hpp"
#include "harness/job/job.hpp"

namespace warplab {

// "lab03/sum" for labs/03_reduction/tests/sum_test.cpp.
std::string exercise_tested_in(const std::filesystem::path& test_file);

// The sources of an exercise's tests: its own two files, and all that the lab's exercises share.
std::vector<std::filesystem::path> test_files(const Exercise& exercise);

// Whether these sources are newer than the tests that were compiled from them.
bool were_edited_since_the_build(const std::vector<std::filesystem::path>& files,
                                 const Exercise& exercise);

// For static initialisers: it always returns true.
bool declare_recipe(const char* test_file, JobRecipe (*recipe)());

// Throws MachineFault if the program was built without the exercise's tests.
JobRecipe recipe_of(const Exercise& exercise);

}  // namespace warplab
