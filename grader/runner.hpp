// Runs the same GoogleTest binaries that ctest runs, and collects their records.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "grader/score.hpp"
#include "harness/support/file_lock.hpp"

namespace warplab {

struct Task {
  Exercise exercise;
  Request request;
};

// Runs one of the exercise's tests on the record. A failure to do so becomes the record's fault.
Record run_judge(const Exercise& exercise, Record record, const std::string& tests,
                 std::map<std::string, std::string> environment = {});

// Waits until no other run on this machine is timing on the card.
FileLock take_turn_on(const Card& card);

// Work for the CPU runs on all cores. The card gets one task at a time, while the cores rest.
// `finish` is called once for each task, from any thread; if it throws, no further task starts.
void run_tasks(const std::vector<Task>& tasks,
               const std::function<void(std::size_t task, const Record& record)>& finish);

// The same, with a progress line, and the results in the tasks' order.
std::vector<Result> run_tasks(const std::vector<Task>& tasks);

}  // namespace warplab
