#include "grader/teach/classroom/grade_class.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <map>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/progress_line.hpp"
#include "grader/grading/runner.hpp"
#include "grader/teach/classroom/class_reports.hpp"
#include "grader/teach/classroom/student_sheets.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// By the key of their result, so that equal files are graded once and alike.
struct Piece {
  Marking::Needed needed;
  bool is_done = false;  // as a sheet shows, without opening its judgement
};
using Work = std::map<std::string, Piece>;

Work list_work(const ClassState& state, const ResultStore& store, const fs::path& out,
               const Sandbox& sandbox) {
  const StudentSheets sheets(state, out);
  const std::vector<std::string> folders = folders_of(state.ledger);
  Work work;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const Enrolment& student = state.ledger.students[i];
    if (!state.only_student.empty() && student.student.name != state.only_student) continue;
    const Marking marking(state, store, student);
    const std::optional<WrittenSheet> sheet = sheets.find(marking, folders[i]);
    const bool is_done = sheet && sheet->is_final && state.course.attempt != CountedAttempt::best &&
                         (sandbox.kind == SandboxKind::none ||
                          std::ranges::count(sheet->sandboxes, name_of(SandboxKind::none)) == 0);
    for (const Marking::Needed& needed : marking.needed())
      work.try_emplace(needed.key, Piece{needed, is_done});
  }
  return work;
}

bool needs_grading(const std::optional<Judgement>& stored, const Exercise& exercise,
                   const Sandbox& sandbox) {
  return !stored || !stored->fault.empty() ||
         (exercise.gives_partial_credit && count_of(stored->sizes, Outcome::after_mistake) > 0) ||
         (stored->request.sandbox.kind == SandboxKind::none && sandbox.kind != SandboxKind::none);
}

// The references go first, as if a student had handed them in. A toolkit or a sandbox that fails
// them would fail everyone. It also leaves their results in the cache, for all to share.
std::map<std::string, std::string> faults_by_exercise(const std::vector<Task>& tasks) {
  std::vector<Task> trials;
  for (const Task& task : tasks) {
    const auto is_same = [&](const Task& trial) {
      return trial.request.exercise == task.request.exercise;
    };
    if (task.request.source.empty() || std::any_of(trials.begin(), trials.end(), is_same)) continue;
    trials.push_back(task);
    trials.back().request.source = task.exercise.reference();
  }
  std::map<std::string, std::string> faults;
  for (const Result& trial : run_tasks(trials)) {
    const Judgement& judgement = trial.judgement;
    if (judgement.is_timed()) continue;
    faults[trial.exercise.id()] =
        "even the reference fails here: " +
        (judgement.findings.empty()
             ? judgement.fault
             : headline(judgement.findings[0]) + '\n' + judgement.findings[0].detail);
  }
  return faults;
}

// Returns how many are left without a verdict.
std::size_t grade_shard(const Work& work, const Shard& shard, const Request& shared,
                        const ResultStore& store) {
  const Sandbox& sandbox = shared.sandbox;
  std::vector<std::string> keys;
  std::vector<Task> tasks;
  std::size_t position = 0;
  for (const auto& [key, piece] : work) {
    if (position++ % shard.count != shard.number - 1) continue;
    const Exercise& exercise = *piece.needed.exercise;
    if (piece.is_done || !needs_grading(store.find(key), exercise, sandbox)) continue;
    keys.push_back(key);
    tasks.push_back(make_task(exercise, piece.needed.file, shared));
  }
  fmt::print(stderr, "{} of {} distinct files need grading. Sandbox: {}.\n", tasks.size(),
             work.size(), name_of(sandbox.kind));

  std::atomic<std::size_t> faults = 0;
  const auto broken = faults_by_exercise(tasks);
  for (std::size_t i = tasks.size(); i-- > 0;) {
    const auto fault = broken.find(tasks[i].request.exercise);
    if (fault == broken.end()) continue;
    store.save(keys[i], {.request = tasks[i].request, .fault = fault->second});
    ++faults;
    keys.erase(keys.begin() + static_cast<std::ptrdiff_t>(i));
    tasks.erase(tasks.begin() + static_cast<std::ptrdiff_t>(i));
  }
  ProgressLine progress(tasks.size(), ProgressLine::InLogs::now_and_then);
  run_tasks(tasks, [&](std::size_t i, const Judgement& judgement) {
    store.save(keys[i], judgement);
    if (!judgement.fault.empty()) ++faults;
    progress.finish_step();
  });
  return faults;
}

}  // namespace

Shard parse_shard(const std::string& text) {
  Shard shard{0, 0};
  const char* const end = text.data() + text.size();
  const char* at = std::from_chars(text.data(), end, shard.number).ptr;
  if (at != end && *at == '/') at = std::from_chars(at + 1, end, shard.count).ptr;
  if (at != end || shard.number < 1 || shard.number > shard.count) {
    throw UsageError(
        fmt::format("'{}' is no shard. Write I/N with I from 1 to N, as in 2/8.", text));
  }
  return shard;
}

int grade_class(Selection selection, const ClassOptions& options) {
  check_results_folder(options);
  // Another run may be changing the folder. A new one is made only once all the input is known to
  // be good.
  const fs::path lock_file = options.out / ".class-lock";
  std::unique_ptr<FileLock> lock;
  const auto take_lock = [&] { lock = std::make_unique<FileLock>(lock_file); };
  if (fs::exists(options.out / "class.json")) take_lock();
  std::optional<ClassState> state(std::in_place, selection, options);

  std::vector<fs::path> hidden = options.inputs;
  hidden.insert(hidden.end(), {options.out, options.gradebook.file, options.overrides,
                               selection.course_file, state->staging()});
  const Sandbox sandbox = choose_sandbox(options.only_merges ? "none" : options.sandbox, hidden);
  if (selection.card.empty()) selection.card = state->course.card;
  const ClassSettings settings = options.only_merges ? stored_settings(options.out)
                                                     : settle(options.out, selection, sandbox.kind);
  if (!lock) {
    take_lock();
    if (load_ledger(options.out)) state.emplace(selection, options);  // another run came first
  }
  state->save();
  const ResultStore store(options, settings, state->exercises);

  if (!options.only_merges) {
    const Work work = list_work(*state, store, options.out, sandbox);
    lock.reset();
    const std::size_t faults = grade_shard(work, options.shard,
                                           {.seed = settings.seed,
                                            .machine = settings.machine,
                                            .sandbox = sandbox,
                                            .is_patient = true,
                                            .needs_measured_times = true},
                                           store);
    const auto left = std::ranges::count_if(
        work, [&](const auto& entry) { return store.stamp(entry.first).empty(); });
    if (left > 0) {
      fmt::print("This shard is done, and {} files are left for the others.\n", left);
      return faults > 0 ? kExitFault : kExitGraded;
    }
    take_lock();
    state->catch_up();
  }
  const ClassReport report = write_class_reports(*state, store, options);
  fmt::print("{}", printable(report.summary));
  return report.has_fault ? kExitFault : kExitGraded;
}

}  // namespace warplab
