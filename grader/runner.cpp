#include "grader/runner.hpp"

#include <fmt/format.h>

#include "grader/terminal.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The judge limits each step of the student's code. This only catches a judge that is stuck.
constexpr Seconds kJudgeLimit{1800};

// Enough to keep the cores busy, and few enough that an interrupted run loses little.
constexpr std::size_t kTasksPerCoreInBatch = 8;

// One task between its stages.
class Attempt {
 public:
  explicit Attempt(const Task& task) : exercise_(task.exercise), record_{.request = task.request} {
    // What is built for a stranger never enters the cache that other runs trust.
    if (task.request.sandbox.kind != SandboxKind::none) {
      record_.request.library_folder = library_folder_.emplace().path();
    }
    // This test takes all the stages that need no card.
    record_ = run_judge(exercise_, record_, "fast_in_model");
  }

  bool needs_card() const {
    return record_.progress == Progress::simulated && record_.request.machine.card;
  }

  void run_on_card() {
    const FileLock turn = take_turn_on(*record_.request.machine.card);
    record_ = run_judge(exercise_, record_, "fast_on_gpu");
  }

  const Record& record() const { return record_; }

 private:
  const Exercise& exercise_;
  Record record_;
  std::optional<TemporaryFolder> library_folder_;
};

}  // namespace

Record run_judge(const Exercise& exercise, Record record, const std::string& tests,
                 std::map<std::string, std::string> environment) {
  try {
    const TemporaryFolder folder;
    const fs::path file = folder.path() / "record";
    save_record(file, record);
    environment[kRecordVariable] = file;
    const Completed judge =
        run({.arguments = {installation().judge(exercise.lab),
                           fmt::format("--gtest_filter={}.{}", exercise.name, tests)},
             .environment = environment},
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

FileLock take_turn_on(const Card& card) {
  // Not under TMPDIR, which differs from run to run.
  return FileLock(fmt::format("/tmp/warplab-card-{}", card.id));
}

void run_tasks(const std::vector<Task>& tasks,
               const std::function<void(std::size_t task, const Record& record)>& finish) {
  const bool has_card = !tasks.empty() && tasks.front().request.machine.card;
  const std::size_t batch = has_card ? kTasksPerCoreInBatch * usable_cores() : tasks.size();
  for (std::size_t first = 0; first < tasks.size(); first += batch) {
    std::vector<std::unique_ptr<Attempt>> waiting(std::min(batch, tasks.size() - first));
    for_each_in_parallel(waiting.size(), [&](std::size_t i) {
      auto attempt = std::make_unique<Attempt>(tasks[first + i]);
      if (!attempt->needs_card()) return finish(first + i, attempt->record());
      waiting[i] = std::move(attempt);
    });
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (!waiting[i]) continue;
      waiting[i]->run_on_card();
      finish(first + i, waiting[i]->record());
    }
  }
}

std::vector<Result> run_tasks(const std::vector<Task>& tasks) {
  ProgressLine progress(tasks.size(), ProgressLine::InLogs::silent);
  std::vector<Result> results(tasks.size());
  run_tasks(tasks, [&](std::size_t i, const Record& record) {
    results[i] = score(tasks[i].exercise, record);
    progress.finish_step();
  });
  return results;
}

}  // namespace warplab
