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
#include "grader/teach/classroom/class_settings.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

struct Piece {
  const Exercise* exercise;
  HandedIn file;
  bool is_asked_for;  // or else it is graded only if a score would be missing without it
};

// By the names of the judgements, so that equal files are graded once and alike.
using Work = std::map<fs::path, Piece>;

Work list_work(const ClassRun& run) {
  Work work;
  for (const Enrolment& student : run.ledger.students) {
    if (student.attempts.empty()) continue;
    const bool is_meant = run.only_student == 0 || student.number == run.only_student;
    for (const auto& [exercise, file] : Marking(run, student).needed()) {
      if (have_same_conditions(file.judged_in, run.ledger.judging_in.at(exercise->id())) &&
          (is_meant ||
           how_far_judged(run.folder, file, *exercise, SandboxKind::none) == Judged::lacking))
        work.try_emplace(judgement_name(file), exercise, file,
                         is_meant && run.chosen_exercises.contains(exercise->id()));
    }
  }
  return work;
}

// The references go first, as if a student had handed them in. A toolkit or a sandbox that fails
// them would fail everyone. It also leaves their results in the cache, for all to share.
std::map<std::string, std::string> faults_by_exercise(const std::vector<Task>& tasks) {
  std::vector<Task> trials;
  for (const Task& task : tasks) {
    const auto is_same = [&](const Task& trial) {
      return trial.request.exercise == task.request.exercise;
    };
    if (std::any_of(trials.begin(), trials.end(), is_same)) continue;
    trials.push_back(task);
    trials.back().request.source = task.exercise.reference();
  }
  std::map<std::string, std::string> faults;
  for (const Result& trial : run_tasks(trials)) {
    const Judgement& judgement = trial.judgement;
    if (judgement.is_timed()) continue;
    faults[trial.exercise.id()] =
        "even the reference fails here: " +
        (judgement.findings.empty() ? judgement.fault
                                    : headline(judgement.findings[0]) + '\n' +
                                          judgement.findings[0].detail + judgement.output);
  }
  return faults;
}

// Returns whether a fault has left any file without a verdict.
bool grade_shard(const Work& work, const Shard& shard, const Request& shared, ClassRun& run) {
  std::vector<Task> tasks;
  std::vector<HandedIn> files;
  std::size_t position = 0;
  for (const auto& [name, piece] : work) {
    if (position++ % shard.count != shard.number - 1) continue;
    const Judged judged =
        how_far_judged(run.folder, piece.file, *piece.exercise, shared.sandbox.kind);
    if (judged == Judged::finished || (judged == Judged::worth_retrying && !piece.is_asked_for))
      continue;
    tasks.push_back(make_task(*piece.exercise, run.folder.text_file(piece.file.file), shared));
    files.push_back(piece.file);
  }
  fmt::print(stderr, "{} of {} distinct files need grading. Sandbox: {}.\n", tasks.size(),
             work.size(), name_of(shared.sandbox.kind));

  std::atomic<bool> has_fault = false;
  const auto save = [&](const HandedIn& file, const Judgement& judgement) {
    save_judgement(run.folder, file, run.conditions.at(judgement.request.exercise), judgement);
    if (!judgement.fault.empty()) has_fault = true;
  };
  const auto broken = faults_by_exercise(tasks);
  for (auto i = std::ssize(tasks); i-- > 0;) {
    const Request& request = tasks[i].request;
    if (!broken.contains(request.exercise)) continue;
    save(files[i], {.request = request, .fault = broken.at(request.exercise)});
    tasks.erase(tasks.begin() + i);
    files.erase(files.begin() + i);
  }
  ProgressLine progress(tasks.size(), ProgressLine::InLogs::now_and_then);
  run_tasks(tasks, [&](std::size_t i, const Judgement& judgement) {
    save(files[i], judgement);
    progress.finish_step();
  });
  return has_fault;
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
  const TemporaryFolder scratch;
  ClassRun run(selection, options, scratch.path());
  Request shared{.is_patient = true, .needs_measured_times = true};
  if (!options.only_merges) {
    std::vector<fs::path> hidden = options.inputs;
    hidden.insert(hidden.end(), {options.out, options.gradebook.file, options.overrides,
                                 selection.course_file, scratch.path()});
    shared.sandbox = choose_sandbox(options.sandbox, hidden);
    if (selection.card.empty()) selection.card = run.assignment.course.card;
    shared.machine = run.is_new ? find_machine(parse_backend(selection.backend), selection.card)
                                : machine_for(run.settings, selection);
    if (run.is_new)
      run.settings = {selection.seed.value_or(fresh_seed()), shared.machine, shared.sandbox.kind};
    shared.seed = run.settings.seed;
  }
  run.choose_judgements(options);
  if (!options.is_dry_run && !run.commit()) {
    run.unlock();
    return grade_class(selection, options);
  }
  if (options.only_merges) return report_class(run, options);

  run.unlock();
  const Work work = list_work(run);
  const bool has_fault = grade_shard(work, options.shard, shared, run);
  const auto left = std::ranges::count_if(
      work, [&](const auto& piece) { return !fs::exists(run.folder.find(piece.first)); });
  if (left > 0) {
    for (const std::string& note : run.notes) fmt::print("{}\n", printable(note));
    fmt::print("This shard is done, and {} files are left for the others.\n", left);
    return has_fault ? kExitFault : kExitGraded;
  }
  if (!options.is_dry_run) run.lock_and_catch_up();
  return report_class(run, options);
}

}  // namespace warplab
