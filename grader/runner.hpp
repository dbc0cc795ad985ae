// Runs the same GoogleTest binaries that ctest runs, and collects their records.
#pragma once

#include <vector>

#include "grader/score.hpp"

namespace warplab {

struct Task {
  Exercise exercise;
  Request request;
};

// Work for the CPU runs on all cores. The card gets one task at a time.
std::vector<Result> run_tasks(const std::vector<Task>& tasks);

}  // namespace warplab
