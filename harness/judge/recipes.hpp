// Loads the tests of an exercise into this process.
#pragma once

#include "harness/course/manifest.hpp"
#include "harness/job/job.hpp"
#include "harness/worker/entry.hpp"

namespace warplab {

// What a lab's own code gives. Each is empty if the lab has no such file.
struct LoadedTests {
  JobRecipe job{};
  JobRecipe inputs{};
  decltype(&warplab_entry) oracle = nullptr;
};

// Compiles them if need be. Throws MachineFault if they do not build or load.
const LoadedTests& load_tests(const Exercise& exercise);

// It loads the tests when it is first called, so that an exercise which is not started needs none.
JobRecipe recipe_of(const Exercise& exercise);

}  // namespace warplab
