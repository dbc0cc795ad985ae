#include "grader/study/program_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <future>

#include "grader/grading/exit_status.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/study/call_places.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/compile/host_lines.hpp"
#include "harness/compile/user_compiler.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/followed_program.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

constexpr int kSignalStatus = 128;  // as a shell reports one

// The name as the user gave it, rather than the absolute path that the compiler recorded.
std::string name_as_given(const std::string& recorded, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    if (recorded.empty() || fs::weakly_canonical(file) == fs::weakly_canonical(recorded))
      return file;
  }
  return is_inside(recorded, ".") ? fs::proximate(recorded) : fs::weakly_canonical(recorded);
}

void print_finding(const Finding& finding, const char* severity) {
  fmt::print(stderr, "{}", printable(headline(finding, severity) + '\n' + finding.detail));
}

// Reads what the runtime reports, while the program runs.
class ReportReader {
 public:
  ReportReader(const fs::path& report, fs::path program, const ProgramOptions& options,
               ProgramRun& run)
      : file_(report), program_(std::move(program)), options_(options), run_(run) {}

  void read_new_lines() {
    for (std::string part; std::getline(file_, part);) {
      line_ += part;
      if (!file_.eof()) take(nlohmann::json::parse(std::exchange(line_, ""), nullptr, false));
    }
    file_.clear();
  }

  bool has_read_clock = false;
  std::string gaps;  // of the modelled clock, in this run

 private:
  void take(const nlohmann::json& entry) {
    if (entry.contains("launch")) run_.launches.push_back(entry["launch"]);
    if (entry.contains("repeat")) ++run_.uncounted_launches;
    if (entry.contains("repeat") && entry["is_unchecked"] == true) ++run_.unchecked_launches;
    if (entry.contains("timeline_is_cut")) run_.timeline.is_cut = true;
    if (entry.contains("clock_was_read")) {
      has_read_clock = true;
      if (entry.at("has_managed_memory")) gaps += " The moves of managed memory are left out.";
      if (entry.at("has_several_threads"))
        gaps += " The host's threads share one clock, so their waits add up.";
    }
    if (entry.contains("timed"))
      run_.timeline.entries.push_back(places_.with_place(entry["timed"]));
    for (const auto& [key, list] :
         {std::pair("finding", &run_.findings), {"warning", &run_.warnings}}) {
      if (!entry.contains(key)) continue;
      Finding& finding = list->emplace_back(entry[key]);
      find_host_lines(finding, program_);
      finding.file = name_as_given(finding.file, options_.sources.files);
      if (finding.kind == FindingKind::unsupported)
        finding.message = describe_unsupported(finding.message);
      if (!options_.hides_output)
        print_finding(finding, list == &run_.findings ? "error" : "warning");
    }
  }

  std::ifstream file_;
  std::string line_;  // so far
  fs::path program_;
  const ProgramOptions& options_;
  ProgramRun& run_;
  CallPlaces places_{program_};
};

Command command_for(const fs::path& program, const ProgramOptions& options, const sim::Card& card,
                    const ProgramRun& run, const fs::path& folder) {
  Command command{.arguments = {program},
                  .environment = {{sim::kReportVariable, folder / "report"},
                                  {sim::kCardVariable, sim::format_card(card)},
                                  {sim::kMachineCodeVariable, run.machine_code},
                                  {sim::kCoresVariable, std::to_string(usable_cores())}},
                  .name = options.name,
                  .capture_output = options.hides_output};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  auto& environment = command.environment;
  if (!options.checks.empty()) environment[sim::kChecksVariable] = options.checks;
  if (options.million_instructions != 0)
    environment[sim::kHangVariable] = std::to_string(options.million_instructions);
  if (options.wants_timeline) environment[sim::kTimelineVariable] = "1";
  if (options.wants_savings) environment[sim::kExplainsVariable] = "1";
  if (options.followed.is_on) {
    environment["LD_PRELOAD"] =
        "libwarplab_followed_program.so";  // the program's search path leads there
    environment[kFollowVariable] = nlohmann::json(options.followed).dump();
    environment[kTraceFileVariable] = folder / "trace";
  }
  return command;
}

// The bytes of the user's own, which may hold kernels too.
std::string shared_libraries_of(const fs::path& program) {
  std::string bytes;
  for (const std::string& line :
       split_lines(run({.arguments = {program}, .environment = {{"LD_TRACE_LOADED_OBJECTS", "1"}}},
                       Seconds{60})
                       .output)) {
    const std::size_t start = line.find("=> ");
    const fs::path library =
        start == std::string::npos ? "" : line.substr(start + 3, line.rfind(" (") - start - 3);
    if (fs::is_regular_file(library) && !is_inside(library, "/usr/lib") &&
        !is_inside(library, installation().libraries()))
      bytes += read_file(library);
  }
  return bytes;
}

void execute(const fs::path& program, const ProgramOptions& options, const sim::Card& card,
             ProgramRun& outcome) {
  const std::string bytes = read_file(program);
  if (!is_for_the_simulator(bytes))
    throw UsageError(
        fmt::format("{} was not built for the simulator. Name its source files, or build it with "
                    "`grader nvcc` or "
                    "`grader exec -- make`, after deleting what the real nvcc has built.",
                    program.string()));
  // The folder may hold the listing from a run that had nvdisasm, and results must not depend on
  // that.
  if (!installation().nvdisasm.empty())
    outcome.machine_code = keep_machine_code_of(bytes + shared_libraries_of(program));
  list_machine_code(outcome.machine_code);
  const TemporaryFolder folder;
  write_file(folder.path() / "report", "");
  ReportReader reader(folder.path() / "report", program, options, outcome);
  auto running = std::async(std::launch::async, [&] {
    return run(command_for(program, options, card, outcome, folder.path()), std::chrono::hours(24))
        .ending;
  });
  while (running.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    reader.read_new_lines();
  const Ending ending = running.get();
  reader.read_new_lines();

  outcome.status = ending.signal != 0 ? kSignalStatus + ending.signal : ending.exit_status;
  if (fs::exists(folder.path() / "trace"))
    outcome.trace = nlohmann::json::from_cbor(read_file(folder.path() / "trace"));
  if (ending.signal != 0 && !outcome.has(FindingKind::crash))
    fmt::print(stderr, "The program's host code {}.{}\n", ending.describe(),
               sim::crash_hint(ending.signal));
  if (!reader.has_read_clock || options.hides_output) return;
  if (!std::ranges::all_of(outcome.launches, &sim::LaunchProfile::is_from_machine_code)) {
    fmt::print(stderr, "grader: the program's timers leave out its kernels, because {}\n",
               why_no_machine_code());
  } else {
    fmt::print(
        stderr,
        "grader: the GPU's times in this run are modelled for the {}. Host code is measured.{}\n",
        describe_model(card), reader.gaps);
  }
}

}  // namespace

bool ProgramRun::has(FindingKind kind) const {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

int ProgramRun::exit_status() const {
  if (has(FindingKind::unsupported)) return kExitFault;
  if (has(FindingKind::compile_error)) return kExitUsage;
  const bool has_only_crashed = findings.size() == 1 && has(FindingKind::crash);
  return findings.empty() || has_only_crashed ? status : kExitFailed;
}

void ProgramRun::require_times() const {
  if (!std::ranges::all_of(launches, &sim::LaunchProfile::is_from_machine_code))
    throw MachineFault("no time can be modelled, because " + why_no_machine_code());
}

ProgramRun run_program(const ProgramOptions& options, sim::Card card) {
  // A program may choose its kernels by the compute capability, which must then be that of its
  // code.
  if (options.architecture != 0) card.architecture = static_cast<unsigned>(options.architecture);
  const ProgramSources& sources = options.sources;
  ProgramRun outcome;
  if (sources.files.size() == 1 && !is_program_source(sources.files[0]) &&
      sources.files[0].extension() != ".o") {
    if (!sources.flags.empty() || !sources.definitions.empty() ||
        !sources.include_folders.empty() || !sources.settings.empty())
      throw UsageError(
          fmt::format("{} is built already, so it takes no flags of the compiler's. Name its "
                      "source files, or give "
                      "it arguments after --",
                      sources.files[0].string()));
    execute(fs::absolute(sources.files[0]), options, card, outcome);
    return outcome;
  }
  const BuiltProgram built = build_program(sources, card);
  for (const std::string& remark :
       options.hides_output ? std::vector<std::string>() : built.remarks)
    fmt::print(stderr, "{}\n", printable(remark));
  if (!built.failure) {
    execute(built.path, options, card, outcome);
    return outcome;
  }
  Finding& failure = outcome.findings.emplace_back(*built.failure);
  failure.file = name_as_given(failure.file, sources.files);
  if (!options.hides_output) print_finding(failure, "error");
  return outcome;
}

}  // namespace warplab
