#include "harness/judge/program_runs.hpp"

#include <fmt/format.h>

#include "harness/compile/compiled_solution.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/compile/host_lines.hpp"
#include "harness/compile/project_build.hpp"
#include "harness/compile/user_compiler.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/job/output_text.hpp"
#include "harness/sandbox/limits.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/model/timeline.hpp"
#include "simulator/runtime/listing_files.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

constexpr Seconds kLongestRun{600};

// The program that the command names, or else any that the build has made.
fs::path program_in(const fs::path& built, const std::string& command) {
  fs::path found;
  for (const fs::path& file : files_under(built)) {
    const bool is_named = command.find(file.filename().string()) != std::string::npos;
    if ((found.empty() || is_named) && is_for_the_simulator(read_left_file(built, file)))
      found = file;
  }
  return found;
}

void read_report(const std::string& report, const Exercise& exercise, RunOfProgram& run) {
  const auto own_name = [&](const fs::path& file) {
    return file.filename() == exercise.program->file.filename() ? exercise.file_name()
                                                                : file.filename().string();
  };
  sim::BusyTime busy;
  for (const std::string& line : split_lines(report)) {
    const auto entry = nlohmann::json::parse(line, nullptr, false);
    if (entry.contains("finding")) run.findings.push_back(entry["finding"]);
    run.has_read_clock = run.has_read_clock || entry.contains("clock_was_read");
    run.has_left_blocks_out = run.has_left_blocks_out || entry.contains("has_left_blocks_out");
    if (entry.contains("timed")) busy.add(entry["timed"]);
    if (!entry.contains("launch")) continue;
    sim::LaunchProfile launch = entry["launch"];
    for (sim::LineCounters& counted : launch.lines) counted.file = own_name(counted.file);
    run.profile.add_launch(std::move(launch), {});
  }
  if (exercise.program->times_copies) run.profile.microseconds = busy.nanoseconds() / 1e3;
}

fs::path stored_profile(const Exercise& exercise, const fs::path& file, const Size& size) {
  return compiled_folder(exercise) /
         fmt::format("{}.run{}.json", file.stem().string(), size[DeclaredProgram::kNameOfRun]);
}

}  // namespace

const DeclaredRun& run_at(const Exercise& exercise, const Size& size) {
  return exercise.program.value().runs.at(size[DeclaredProgram::kNameOfRun] - 1);
}

RunOfProgram run_project(const Exercise& exercise, const fs::path& built, const Size& size,
                         SizeKind kind, const sim::Card& card, const Sandbox& sandbox,
                         HostClock clock) {
  const DeclaredRun& declared = run_at(exercise, size);
  const TemporaryFolder temporary;
  const fs::path& folder = temporary.path();
  copy_project(built, folder / "project");
  for (const auto& [name, expected] : declared.writes) fs::remove(folder / "project" / name);
  if (kind == SizeKind::timed) list_machine_code(built, sandbox);
  Command command{
      .arguments = {"/bin/sh", "-c", "exec >../output 2>../errors\n" + declared.command},
      .folder = folder / "project",
      .environment = {{sim::kReportVariable, folder / "report"},
                      {sim::kCardVariable, sim::format_card(card)},
                      {sim::kChecksVariable, "all"},
                      {sim::kMachineCodeVariable, built},
                      {sim::kCoresVariable,
                       std::to_string(std::min<std::size_t>(usable_cores(), kSandboxThreads / 2))},
                      {"TMPDIR", folder}}};
  if (kind == SizeKind::timed) {
    command.environment[sim::kSuspectedBytesVariable] = std::to_string(kMostSuspectedBytes);
    command.environment[sim::kExplainsVariable] = "1";
  }
  if (exercise.program->times_copies) command.environment[sim::kTimelineVariable] = "1";
  if (clock == HostClock::leaping) command.environment[sim::kLeapingClockVariable] = "1";
  Access access{.writable = folder};
  if (fs::exists(sim::machine_code_folder(built)))
    access.readable = {sim::machine_code_folder(built)};
  const Completed ended =
      run(confine(with_variables_as_words(command), sandbox, access), kLongestRun);
  if (failed_to_confine(ended))
    throw MachineFault("the sandbox failed: " + first_lines(ended.output, 5));
  if (const auto limit = broken_limit(sandbox, ended.ending))
    throw MachineFault(
        fmt::format("on the simulator, `{}` needed more than {}.", declared.command, *limit));

  RunOfProgram done{.output = read_left_file(folder, "output"),
                    .errors = read_left_file(folder, "errors"),
                    .is_timeout = ended.ending.timed_out};
  for (const auto& [name, expected] : declared.writes)
    done.files[name] = read_left_file(folder / "project", name);
  read_report(read_left_file(folder, "report"), exercise, done);
  if (done.findings.empty() && !done.is_timeout && !ended.ending.succeeded())
    done.findings.push_back(
        {.kind = FindingKind::exit, .message = "it " + ended.ending.describe() + '.'});
  for (Finding& finding : done.findings) {
    if (!finding.call.empty())
      find_host_lines(finding, program_in(built, declared.command), sandbox);
    const fs::path name = fs::path(finding.file).filename();
    finding.file = name == exercise.program->file.filename() ? exercise.file_name() : name.string();
  }
  return done;
}

std::optional<Finding> check_run_output(const Exercise& exercise, const Size& size,
                                        const RunOfProgram& run) {
  const DeclaredRun& declared = run_at(exercise, size);
  const auto wrong = [](const std::string& message) {
    return Finding{.kind = FindingKind::wrong_value, .message = message};
  };
  if (run.output.find(declared.prints) == std::string::npos &&
      run.errors.find(declared.prints) == std::string::npos)
    return wrong(fmt::format("it did not print \"{}\".", declared.prints));
  if (const auto difference =
          declared.whole_output.empty()
              ? std::nullopt
              : first_difference(run.output, read_file(declared.whole_output), exercise.tolerance))
    return wrong("in what it printed, " + *difference);
  for (const auto& [name, expected] : declared.writes) {
    if (const auto difference =
            first_difference(run.files.at(name), read_file(expected), exercise.tolerance))
      return wrong(fmt::format("in the file {}, {}", name, *difference));
  }
  return std::nullopt;
}

sim::Profile profile_of_course_file(const Exercise& exercise, const fs::path& file,
                                    const Size& size, const sim::Card& card) {
  if (is_handed_out(exercise))
    return nlohmann::json::parse(read_file(stored_profile(exercise, file, size)));
  const auto fail = [&](const Finding& finding) {
    throw MachineFault(fmt::format("the course's own {} fails: {}\n{}", file.string(),
                                   describe(finding), finding.detail));
  };
  const BuiltLibrary built = build_project(exercise, read_user_text(file), card, {});
  if (built.failure) fail(*built.failure);
  const fs::path kept = fs::path(built.path) += fmt::format(
      ".{:016x}.run",
      fingerprint(size.describe() + sim::format_card(card) + installation().nvdisasm.string()));
  if (fs::exists(kept)) return nlohmann::json::parse(read_file(kept));
  const RunOfProgram run = run_project(exercise, built.path, size, SizeKind::timed, card, {});
  if (run.is_timeout) fail({.message = "its timed run takes over ten minutes on the simulator."});
  if (const auto finding =
          run.findings.empty() ? check_run_output(exercise, size, run) : run.findings[0])
    fail(*finding);
  if (run.profile.launches.empty()) fail({.message = "its timed run launches no kernel."});
  write_file(kept, nlohmann::json(run.profile).dump());
  return run.profile;
}

std::map<fs::path, std::string> handed_out_runs(const Exercise& exercise, const fs::path& file,
                                                const sim::Card& card) {
  std::map<fs::path, std::string> files{
      {compiled_folder(exercise) / "card.yaml", sim::format_card(card)}};
  for (const TimedCase& timed : exercise.timed) {
    sim::Profile profile = profile_of_course_file(exercise, file, timed.size, card);
    if (!profile.is_modelled())
      throw MachineFault("a handout needs the reference's time, and " + why_no_machine_code());
    files[stored_profile(exercise, file, timed.size)] = nlohmann::json(profile).dump();
  }
  return files;
}

sim::Card card_of_handed_out_runs(const Exercise& exercise) {
  return sim::parse_card(read_user_text(compiled_folder(exercise) / "card.yaml"));
}

}  // namespace warplab
