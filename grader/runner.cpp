#include "grader/runner.hpp"

#include <fmt/format.h>

#include "grader/terminal.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The judge limits each step of the student's code. This only catches a judge that is stuck.
constexpr Seconds kJudgeLimit{1800};

Record run_tests(const Exercise& exercise, Record record, const std::string& tests) {
  try {
    const TemporaryFolder folder;
    const fs::path file = folder.path() / "record";
    save_record(file, record);
    const Completed judge =
        run({.arguments = {installation().programs() / (exercise.lab + "_judge"),
                           fmt::format("--gtest_filter={}.{}", exercise.name, tests)},
             .environment = {{kRecordVariable, file}}},
            kJudgeLimit);
    const Progress before = record.progress;
    record = load_record(file);
    const bool is_stuck = record.progress == before && record.fault.empty();
    if (is_stuck && (!judge.ending.succeeded() || before == Progress::requested)) {
      record.fault =
          fmt::format("the tests gave no result and {}. Run ./grade to rebuild them.\n{}",
                      judge.ending.describe(), first_lines(judge.output, 12));
    }
  } catch (const std::exception& error) {
    record.fault = error.what();
  }
  return record;
}

}  // namespace

std::vector<Result> run_tasks(const std::vector<Task>& tasks) {
  ProgressLine progress(tasks.size() * (tasks.front().request.machine.card ? 2 : 1));
  std::vector<Record> records(tasks.size());
  for_each_in_parallel(tasks.size(), [&](std::size_t i) {
    progress.begin_step("checking " + tasks[i].exercise.id());
    // This test takes all the stages that need no card.
    records[i] = run_tests(tasks[i].exercise, {.request = tasks[i].request}, "fast_in_model");
  });

  std::vector<Result> results;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (records[i].progress == Progress::simulated && tasks[i].request.machine.card) {
      progress.begin_step("running " + tasks[i].exercise.id());
      records[i] = run_tests(tasks[i].exercise, records[i], "fast_on_gpu");
    }
    results.push_back(score(tasks[i].exercise, records[i]));
  }
  return results;
}

}  // namespace warplab
