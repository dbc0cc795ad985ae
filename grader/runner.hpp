// Runs the same GoogleTest binaries that ctest runs, and collects their records.
#pragma once

#include <functional>
#include <vector>

#include "grader/score.hpp"

namespace warplab {

struct Task {
  Exercise exercise;
  Request request;
};

// Work for the CPU runs on all cores. The card gets one task at a time, while the cores rest.
// `finish` is called once for each task, from any thread; if it throws, no further task starts.
void run_tasks(const std::vector<Task>& tasks,
               const std::function<void(std::size_t task, const Record& record)>& finish);

// The same, with a progress line, and the results in the tasks' order.
std::vector<Result> run_tasks(const std::vector<Task>& tasks);

}  // namespace warplab
