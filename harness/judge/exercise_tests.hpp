// The bodies of an exercise's tests. The test suite's name is the exercise's name in lab.yaml.
#pragma once

#include <gtest/gtest.h>

#include "harness/job/job.hpp"

namespace warplab {

// The file has been edited, and compiles.
void expect_builds();

// It gives the expected output at each size in lab.yaml, and does nothing forbidden on the way.
void expect_correct(const JobRecipe& recipe);

// Its measured time is within lab.yaml's ratio of the reference's. Skipped without a GPU.
void expect_fast_on_gpu(const JobRecipe& recipe);

// The same for its modelled time. With a GPU, this gathers the counters and is then skipped.
void expect_fast_in_model(const JobRecipe& recipe);

}  // namespace warplab
