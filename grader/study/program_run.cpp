#include "grader/study/program_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/grading/exit_status.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/compile/host_lines.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

constexpr int kSignalStatus = 128;  // as a shell reports one

void execute(ProgramRun& outcome, const ProgramOptions& options, const sim::Card& card,
             const fs::path& report) {
  if (options.checks != "none") list_machine_code(outcome.program);
  write_file(report, "");
  Command command{.arguments = {outcome.program},
                  .environment = {{sim::kReportVariable, report},
                                  {sim::kCardVariable, sim::format_card(card)},
                                  {sim::kCoresVariable, std::to_string(usable_cores())}},
                  .capture_output = options.hides_output};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  if (!options.checks.empty()) command.environment[sim::kChecksVariable] = options.checks;
  if (options.million_instructions != 0)
    command.environment[sim::kHangVariable] = std::to_string(options.million_instructions);
  const Ending ending = run(command, std::chrono::hours(24)).ending;

  outcome.status = ending.signal != 0 ? kSignalStatus + ending.signal : ending.exit_status;
  for (const std::string& line : split_lines(read_file(report))) {
    const auto entry = nlohmann::json::parse(line, nullptr, false);
    if (entry.contains("launch")) outcome.launches.push_back(entry["launch"]);
    if (entry.contains("repeat")) ++outcome.unchecked_launches;
    for (const auto& [key, list] :
         {std::pair("finding", &outcome.findings), {"warning", &outcome.warnings}}) {
      if (entry.contains(key)) find_host_lines(list->emplace_back(entry[key]), outcome.program);
    }
  }
  if (ending.signal != 0 && !outcome.has(FindingKind::crash))
    fmt::print(stderr, "The program's host code {}.{}\n", ending.describe(),
               sim::crash_hint(ending.signal));
}

// The name as the user gave it, rather than the absolute path that the compiler recorded.
std::string name_as_given(const std::string& recorded, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    if (recorded.empty() || fs::weakly_canonical(file) == fs::weakly_canonical(recorded))
      return file;
  }
  // A header was found through a link in the temporary folder.
  return fs::proximate(recorded);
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

void ProgramRun::print_findings() const {
  for (const Finding& warning : warnings)
    fmt::print(stderr, "{}\n", printable(headline(warning, "warning")));
  for (const Finding& finding : findings)
    fmt::print(stderr, "{}", printable(headline(finding) + "\n" + finding.detail));
}

void ProgramRun::require_times() const {
  if (!std::ranges::all_of(launches, &sim::LaunchProfile::is_from_machine_code))
    throw MachineFault("no time can be modelled, because " + why_no_machine_code());
}

ProgramRun run_program(ProgramOptions options, sim::Card card, const fs::path& folder) {
  ProgramSources& sources = options.sources;
  // A program may choose its kernels by the compute capability, which must then be that of its
  // code.
  if (sources.architecture != 0) card.architecture = static_cast<unsigned>(sources.architecture);
  if (sources.architecture == 0) sources.architecture = architecture_for(card);
  const BuiltProgram built = build_program(sources, folder);
  ProgramRun outcome{.program = built.path};
  if (built.failure) {
    outcome.findings.push_back(*built.failure);
  } else {
    execute(outcome, options, card, folder / "report");
  }
  for (std::vector<Finding>* list : {&outcome.findings, &outcome.warnings}) {
    for (Finding& finding : *list) {
      finding.file = name_as_given(finding.file, sources.files);
      if (finding.kind == FindingKind::unsupported)
        finding.message = describe_unsupported(finding.message);
    }
  }
  return outcome;
}

}  // namespace warplab
