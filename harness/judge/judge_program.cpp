// The judge's stages for an exercise that is a whole program.
#include <fmt/format.h>

#include "harness/judge/judge.hpp"
#include "harness/judge/program_runs.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Far less than any solution's kernels need, beside the reference's.
constexpr double kLeastShareOfTraffic = 0.01;

double global_bytes_in(const sim::Profile& profile) {
  double bytes = 0;
  for (const sim::LaunchProfile& launch : profile.launches)
    bytes += launch.counters.global_load_bytes + launch.counters.global_store_bytes;
  return bytes;
}

}  // namespace

void Judge::check_runs(SizeKind kind) {
  constexpr std::size_t kPrintedLines = 20;
  const Request& request = judgement_.request;
  const SizeCheck check = [&](const SizeResult& size) -> Attempt {
    const std::string& command = run_at(exercise_, size.size).command;
    RunOfProgram run = run_project(exercise_, judgement_.library, size.size, size.kind,
                                   request.machine.model, request.sandbox);
    if (!run.findings.empty() && run.findings[0].kind == FindingKind::unsupported)
      throw CannotSimulate{run.findings[0].message};
    if (run.findings.empty() && run.is_timeout)
      return {Outcome::over_budget,
              fmt::format("`{}` did not finish within ten minutes on the simulator", command)};
    if (const auto wrong =
            run.findings.empty() ? check_run_output(exercise_, size.size, run) : std::nullopt)
      run.findings = {*wrong};
    if (run.findings.empty() && size.kind == SizeKind::timed &&
        (run.profile.launches.empty() ||
         global_bytes_in(run.profile) <
             kLeastShareOfTraffic *
                 global_bytes_in(profile_of_course_file(exercise_, exercise_.reference(), size.size,
                                                        request.machine.model))))
      run.findings = {
          {.kind = FindingKind::host_work,
           .message = "its kernels touch almost none of the data. The work belongs on the GPU."}};
    for (Finding& finding : run.findings) finding.size = size.size.describe();
    if (!run.findings.empty())
      throw Rejected{
          run.findings,
          first_lines(fmt::format("$ {}\n{}{}", command, run.output, run.errors), kPrintedLines)};
    timed_runs_[size.size[DeclaredProgram::kNameOfRun]] = std::move(run.profile);
    return {.outcome = Outcome::right, .has_checked_every_block = !run.has_left_blocks_out};
  };
  check_pending(&SizeResult::simulator, check, kind);
}

void Judge::compare_runs() {
  const sim::Card& card = judgement_.request.machine.model;
  std::vector<Comparison> all;
  for (const TimedCase& timed : exercise_.timed) {
    Comparison& profiles = all.emplace_back();
    profiles.reference = profile_of_course_file(exercise_, exercise_.reference(), timed.size, card);
    if (!exercise_.naive_rung.empty())
      profiles.naive = profile_of_course_file(exercise_, exercise_.naive(), timed.size, card);
    profiles.yours = timed_runs_[timed.size[DeclaredProgram::kNameOfRun]];
    if (result_of(timed).simulator.outcome != Outcome::right)
      profiles.yours.microseconds = timed.zero * profiles.reference.microseconds;
  }
  if (std::ranges::all_of(all, [](const Comparison& one) {
        return one.yours.is_modelled() && one.reference.is_modelled();
      }))
    judgement_.profiles = std::move(all);
  model_speed();
}

}  // namespace warplab
