#include "grader/study/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/grading/exit_status.hpp"
#include "grader/report/counter_listing.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/output_file.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/compile/host_lines.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/cards.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

using nlohmann::json;

constexpr int kSignalStatus = 128;  // as a shell reports one

struct Outcome {
  std::vector<Finding> findings{};
  std::vector<Finding> warnings{};
  json launches = json::array();
  std::uint64_t unchecked_launches = 0;
  int status = 0;

  bool has(FindingKind kind) const {
    return std::ranges::find(findings, kind, &Finding::kind) != findings.end();
  }
};

Outcome run_program(const fs::path& program, const fs::path& folder, const SimulateOptions& options,
                    const sim::Card& card) {
  if (options.checks != "none") list_machine_code(program);
  const fs::path report = folder / "report";
  write_file(report, "");
  Command command{.arguments = {program},
                  .environment = {{sim::kReportVariable, report},
                                  {sim::kCardVariable, sim::format_card(card)},

                                  {sim::kCoresVariable, std::to_string(usable_cores())}},
                  .capture_output = false};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  if (!options.checks.empty()) command.environment[sim::kChecksVariable] = options.checks;
  if (options.million_instructions != 0)
    command.environment[sim::kHangVariable] = std::to_string(options.million_instructions);
  const Ending ending = run(command, std::chrono::hours(24)).ending;

  Outcome outcome{

      .status = ending.signal != 0 ? kSignalStatus + ending.signal : ending.exit_status};
  for (const std::string& line : split_lines(read_file(report))) {
    const json entry = json::parse(line, nullptr, false);
    if (entry.contains("launch")) outcome.launches.push_back(entry["launch"]);
    if (entry.contains("repeat")) ++outcome.unchecked_launches;
    for (const auto& [key, list] :
         {std::pair("finding", &outcome.findings), {"warning", &outcome.warnings}}) {
      if (entry.contains(key)) find_host_lines(list->emplace_back(entry[key]), program);
    }
  }
  if (ending.signal != 0 && !outcome.has(FindingKind::crash))
    fmt::print(stderr, "The program's host code {}.{}\n", ending.describe(),
               sim::crash_hint(ending.signal));
  return outcome;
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

int simulate(const SimulateOptions& options, const std::string& card_name) {
  const sim::Card card = card_name.empty() ? sim::default_card() : load_card(card_name);
  ProgramSources sources = options.sources;
  if (sources.architecture == 0) sources.architecture = architecture_for(card);
  if (!options.json.empty()) check_output_file(options.json);
  const TemporaryFolder folder;
  const BuiltProgram built = build_program(sources, folder.path());
  Outcome outcome;
  if (built.failure) {
    outcome.findings.push_back(*built.failure);
  } else {
    outcome = run_program(built.path, folder.path(), options, card);
  }

  if (outcome.findings.empty() && !options.quiet)
    fmt::print(stderr, "{}", render_counters(outcome.launches, card));
  if (outcome.unchecked_launches != 0)
    fmt::print(stderr,
               "grader: {} launches repeated an earlier one, so they were checked only for bounds, "
               "and not counted. --checks all includes them.\n",
               outcome.unchecked_launches);
  for (Finding& warning : outcome.warnings) {
    warning.file = name_as_given(warning.file, options.sources.files);
    fmt::print(stderr, "{}\n", printable(headline(warning, "warning")));
  }
  for (Finding& finding : outcome.findings) {
    finding.file = name_as_given(finding.file, options.sources.files);
    if (finding.kind == FindingKind::unsupported)
      finding.message = describe_unsupported(finding.message);
    fmt::print(stderr, "{}", printable(headline(finding) + "\n" + finding.detail));
  }
  if (!options.json.empty())
    write_file(options.json, render_json(outcome.findings, outcome.warnings, outcome.launches,
                                         outcome.unchecked_launches));
  if (outcome.has(FindingKind::unsupported)) return kExitFault;
  if (outcome.has(FindingKind::compile_error)) return kExitUsage;
  const bool has_only_crashed = outcome.findings.size() == 1 && outcome.has(FindingKind::crash);
  return outcome.findings.empty() || has_only_crashed ? outcome.status : kExitFailed;
}

}  // namespace warplab
