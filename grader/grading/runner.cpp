#include "grader/grading/runner.hpp"

#include <fmt/format.h>

#include "grader/grading/progress_line.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"

namespace warplab {
namespace {

// Enough to keep the cores busy, and few enough that an interrupted run loses little.
constexpr std::size_t kTasksPerCoreInBatch = 8;

// One task between its stages.
struct OpenTask {
  explicit OpenTask(const Task& task) {
    Judgement judgement{.request = task.request};
    try {
      // What is built for a stranger never enters the cache that other runs trust.
      if (task.request.sandbox.kind != SandboxKind::none && task.request.library_folder.empty())
        judgement.request.library_folder = library_folder.emplace().path();
    } catch (const std::exception& error) {
      judgement.fault = error.what();
    }
    judge.emplace(task.exercise, recipe_of(task.exercise), judgement);
  }

  std::optional<TemporaryFolder> library_folder;
  std::optional<Judge> judge;
};

std::string early_verdict(const Exercise& exercise, const Judgement& judgement) {
  if (judgement.is_wrong())
    return fmt::format("{}: wrong at a small size ({}).", exercise.id(),
                       name_of(judgement.findings[0].kind));
  if (judgement.sizes.empty() || first_simulator_failure(judgement.sizes) != nullptr) return "";
  return exercise.id() + ": right at the small sizes. The large ones follow.";
}

}  // namespace

Task make_task(const Exercise& exercise, const fs::path& source, Request shared) {
  shared.exercise = exercise.id();
  shared.source = source;
  return {exercise, std::move(shared)};
}

FileLock take_turn_on(const Card& card) {
  // Not under TMPDIR, which differs from run to run.
  return FileLock(fmt::format("/tmp/warplab-card-{}", card.id), FileLock::Need::optional);
}

void run_tasks(const std::vector<Task>& tasks, const TaskListener& finish,
               const TaskListener& after_small_sizes) {
  const bool has_card = !tasks.empty() && tasks.front().request.machine.card;
  const std::size_t batch = has_card ? kTasksPerCoreInBatch * usable_cores() : tasks.size();
  for (std::size_t first = 0; first < tasks.size(); first += batch) {
    std::vector<std::unique_ptr<OpenTask>> waiting(std::min(batch, tasks.size() - first));
    for_each_in_parallel(waiting.size(), [&](std::size_t i) {
      auto open = std::make_unique<OpenTask>(tasks[first + i]);
      Judge& judge = *open->judge;
      judge.run_through(Stage::small_sizes);
      if (after_small_sizes && !judge.judgement().library.empty())
        after_small_sizes(first + i, judge.judgement());
      judge.run_through(has_card ? Stage::large_sizes : Stage::speed);
      if (!judge.can_go_on()) return finish(first + i, judge.judgement());
      waiting[i] = std::move(open);
    });
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (!waiting[i]) continue;
      Judge& judge = *waiting[i]->judge;
      const FileLock turn = take_turn_on(*judge.judgement().request.machine.card);
      judge.run_through(Stage::speed);
      finish(first + i, judge.judgement());
    }
  }
}

std::vector<Result> run_tasks(const std::vector<Task>& tasks, EarlyVerdicts early) {
  ProgressLine progress(tasks.size(), ProgressLine::InLogs::silent);
  std::vector<Result> results(tasks.size());
  run_tasks(
      tasks,
      [&](std::size_t i, const Judgement& judgement) {
        results[i] = score(tasks[i].exercise, judgement);
        progress.finish_step();
      },
      [&](std::size_t i, const Judgement& judgement) {
        const std::string verdict = early_verdict(tasks[i].exercise, judgement);
        if (early == EarlyVerdicts::shown && !verdict.empty()) progress.say(verdict);
      });
  return results;
}

}  // namespace warplab
