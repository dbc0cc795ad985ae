// The bodies of an exercise's tests. They stand in labs/NN_name/tests/EXERCISE_test.cpp.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>

#include "harness/job/job.hpp"

namespace warplab {

// The file has been edited, and compiles.
void expect_builds();

// It gives the expected output at each size in lab.yaml, and does nothing forbidden on the way.
//
// This is a macro so that it can also declare the job as the tests are loaded. The grader, which
// runs no test when it grades, gets the job that way.
#define expect_correct(...)                                                                 \
  do {                                                                                      \
    struct ThisJob {                                                                        \
      static bool declare() {                                                               \
        return ::warplab::declare_recipe([] { return ::warplab::JobRecipe(__VA_ARGS__); }); \
      }                                                                                     \
    };                                                                                      \
    static_cast<void>(::warplab::kIsDeclared<ThisJob>);                                     \
    ::warplab::expect_right_output(__VA_ARGS__);                                            \
  } while (false)

bool declare_recipe(JobRecipe (*recipe)());

template <class Declaration>
inline const bool kIsDeclared = Declaration::declare();

void expect_right_output(const JobRecipe& recipe);

// Its measured time is within lab.yaml's ratio of the reference's. Skipped without a GPU.
void expect_fast_on_gpu(const JobRecipe& recipe);

// The same for its modelled time. Skipped with a GPU.
void expect_fast_in_model(const JobRecipe& recipe);

// For ctest: runs one test of the exercise, such as "lab03/sum", or all if `test` is empty. An
// exercise with no file of tests gets the same four. Returns whether they passed.
bool run_exercise_tests(const std::string& exercise_id, const std::string& test);

}  // namespace warplab
