#include "grader/study/profile.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/html/profile_page.hpp"
#include "grader/report/output_file.hpp"
#include "grader/report/profile_text.hpp"
#include "grader/report/terminal.hpp"
#include "grader/study/call_places.hpp"
#include "grader/study/last_profile.hpp"
#include "grader/study/simulate.hpp"
#include "grader/study/size_choice.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/user_text.hpp"
#include "simulator/model/call_time.hpp"

namespace warplab {
namespace {

int publish(ProfileView view, const fs::path& file, const ExperimentOptions& options) {
  if (view.kernels.empty() || view.kernels.front().is_reference)
    throw UsageError("it launched no kernel, so there is nothing to profile.");
  if (const std::string change = compare_with_last_profile(view, file, options.program.arguments);
      !change.empty())
    view.remarks.push_back(change);
  if (options.shows_machine_code) fmt::print("{}\n", render_machine_code(view));
  fmt::print("{}", render_profile(view, options.is_full ? Detail::full : Detail::brief));
  if (!options.json.empty()) write_file(options.json, render_profile_json(view));
  if (!options.html.empty()) write_file(options.html, render_profile_page(view));
  return kExitGraded;
}

int profile_program(const Selection& selection, const ExperimentOptions& options) {
  ProfileView view{.title = "Profile of " + options.subject.name,
                   .card = card_for_program(selection)};
  ProgramOptions program = options.for_program();
  program.wants_timeline = program.wants_savings = true;
  const ProgramRun run = run_program(program, view.card);
  if (!options.timeline.empty()) write_file(options.timeline, render_trace_events(run.timeline));
  view.timeline = run.timeline;
  if (!run.findings.empty()) return run.exit_status();
  if (run.status != 0) view.remarks.push_back(fmt::format("It exited with status {}.", run.status));
  run.require_times();
  view.add_kernels(run.launches, false);
  view.add_instructions(list_instructions(run.machine_code));
  std::set<fs::path> files;
  for (const sim::LaunchProfile& launch : run.launches) {
    view.microseconds += launch.microseconds;
    for (const sim::LineCounters& line : launch.lines) {
      if (fs::is_regular_file(line.file)) files.insert(fs::canonical(line.file));
    }
  }
  const auto is_longer = [](const auto& a, const auto& b) {
    return a.microseconds < b.microseconds;
  };
  // A cause's line is in the file of the longest launch's costliest line.
  std::string source;
  if (const auto longest = std::ranges::max_element(run.launches, is_longer);
      longest != run.launches.end() && !longest->lines.empty()) {
    const fs::path file = std::ranges::max_element(longest->lines, is_longer)->file;
    if (fs::is_regular_file(file)) source = clean_text(read_file(file));
  }
  const sim::Profile whole{.launches = run.launches, .microseconds = view.microseconds};
  view.explanation = explain_time({whole, view.microseconds, view.card, nullptr, source});
  for (const fs::path& file : files)
    view.add_file(file.filename(), clean_text(read_file(file)), run.launches);
  return publish(std::move(view), options.subject.name, options);
}

int profile_exercise(const Selection& selection, const ExperimentOptions& options) {
  const OwnExercise own(options.subject, selection);
  const Exercise exercise = timed_at(own.exercise, options.subject.size);
  Request request = own.request_for(selection);
  request.wants_only_times = true;
  request.library_folder = own.library_folder();
  const Result result = run_tasks({make_task(exercise, own.file, request)}).front();
  const Judgement& judgement = result.judgement;
  if (!judgement.is_timed()) {
    if (is_same_code(judgement.source, read_user_text(exercise.skeleton())) &&
        judgement.fault.empty())
      throw UsageError(exercise.name + " is not started. Get it right first, and then profile it.");
    fmt::print("Only correct code is profiled.\n{}",
               render_exercise(result, wants_colour(),
                               options_to_repeat(selection, options.subject.submission)));
    return judgement.fault.empty() ? kExitFailed : kExitFault;
  }
  if (const SizeResult* failure = first_simulator_failure(judgement.sizes))
    throw MachineFault("there is no profile: " + reason_of(failure->simulator));

  if (judgement.profiles.empty())
    throw MachineFault("there is no profile: " + why_no_machine_code());

  const std::size_t telling = telling_case(result);
  const Timing& timing = judgement.timings[telling];
  const Comparison& profiles = judgement.profiles[telling];
  ProfileView view{.title = fmt::format("Profile of {} with {}", exercise.id(), timing.size),
                   .size = timing.size,
                   .card = request.machine.model,
                   .basis = judgement.basis,
                   .microseconds = timing.yours,
                   .reference_microseconds = timing.reference,
                   .remarks = judgement.notes,
                   .explanation = explanation_of(result)};
  CallPlaces places(judgement.library, request.sandbox);
  for (const sim::TimelineEntry& entry : profiles.yours.timeline)
    view.timeline.entries.push_back(places.with_place(entry));
  view.timeline.is_cut = profiles.yours.timeline.size() == sim::kMostKeptEntries;
  if (!options.timeline.empty()) write_file(options.timeline, render_trace_events(view.timeline));
  view.add_kernels(profiles.yours, false);
  view.add_kernels(profiles.reference, true);
  view.add_instructions(list_instructions(judgement.library, request.sandbox));
  view.add_file(exercise.file_name(), judgement.source, profiles.yours.launches);
  const fs::path& submission = options.subject.submission;
  return publish(std::move(view), submission.empty() ? own.file : submission / exercise.file_name(),
                 options);
}

}  // namespace

void ExperimentOptions::check(const Selection& selection) const {
  for (const fs::path& file : {json, html, timeline}) {
    if (!file.empty()) check_output_file(file);
  }
  if (!is_program()) {
    if (!program.sources.flags.empty())
      throw UsageError(fmt::format(
          "{} is no option of this command, and an exercise takes no flags of nvcc's. See --help.",
          program.sources.flags[0]));
    if (!program.arguments.empty() || !program.sources.include_folders.empty() ||
        !program.sources.definitions.empty() || !program.checks.empty() ||
        !program.sources.files.empty())
      throw UsageError(
          "that option is for a whole program, and this is an exercise. Leave it out.");
  } else if (!subject.size.empty() || !subject.submission.empty()) {
    throw UsageError(
        "--size and --submission are for exercises. Give a program its arguments after --");
  } else if (selection.backend == "gpu") {
    throw UsageError("a whole program is always modelled. To measure it, use NVIDIA's ncu.");
  }
}

bool ExperimentOptions::is_program() const {
  return subject.is_program() || ((!program.sources.files.empty() || !program.arguments.empty()) &&
                                  fs::is_regular_file(subject.name));
}

ProgramOptions ExperimentOptions::for_program() const {
  ProgramOptions options = program;
  options.sources.files.insert(options.sources.files.begin(), subject.name);
  if (options.checks.empty()) options.checks = "all";
  return options;
}

int profile(const Selection& selection, const ExperimentOptions& options) {
  options.check(selection);
  return options.is_program() ? profile_program(selection, options)
                              : profile_exercise(selection, options);
}

}  // namespace warplab
