// A lab's own C++, which is compiled when it is first needed and kept in the kernel cache.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/course/manifest.hpp"

namespace warplab {

// The files that decide what is right: the exercise's own in tests/, all that the lab's exercises
// share there, and a whole program's project.
std::vector<std::filesystem::path> test_files(const Exercise& exercise);

// Changes with those files, and with what lab.yaml declares.
std::string digest_of_tests(const Exercise& exercise);

// The code that calls the student's function: tests/NAME_entry.cpp, or else what follows from
// lab.yaml.
std::string entry_source(const Exercise& exercise);

// These throw MachineFault if the lab's code does not compile.

// The entry's object file.
std::filesystem::path compiled_entry(const Exercise& exercise);

// A shared library for the grader to load, with tests/NAME_test.cpp. For a declared function it has
// the functions below instead, if the lab has their files. Empty if there is nothing to compile.
std::filesystem::path compiled_tests(const Exercise& exercise);

inline constexpr const char* kInputsSymbol = "warplab_make_inputs";
inline constexpr const char* kOracleSymbol = "warplab_entry";

}  // namespace warplab
