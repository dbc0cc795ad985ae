#include "simulator/runtime/report_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "simulator/model/profile_json.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplab::sim {
namespace {

using nlohmann::json;

constexpr std::chrono::seconds kProgressInterval{5};

void append(const std::string& path, const json& entry) {
  std::ofstream file(path, std::ios::app);
  file << entry.dump(-1, ' ', false, json::error_handler_t::replace) << std::endl;
  // A finding that is lost must not look like a clean run.
  if (!file) std::abort();
}

std::uint64_t number_in(const char* variable, std::uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::max(std::strtoull(text, nullptr, 10), 1ULL) : otherwise;
}

void read_settings(Settings& settings) {
  settings.hang_instructions =
      number_in(kHangVariable, settings.hang_instructions / 1'000'000) * 1'000'000;
  settings.cores = static_cast<unsigned>(number_in(kCoresVariable, settings.cores));
  if (const char* card = std::getenv(kCardVariable)) settings.card = parse_card(card);
  const char* checks = std::getenv(kChecksVariable);
  const auto* name =
      std::find(kCheckNames.begin(), kCheckNames.end(), checks != nullptr ? checks : "");
  if (name != kCheckNames.end()) settings.checks = static_cast<Checks>(name - kCheckNames.begin());
}

// The wait before each line doubles, so that a log does not fill up with them.
void show_progress(Simulator& simulator) {
  using Clock = std::chrono::steady_clock;
  simulator.on_progress = [checks = simulator.settings.checks, start = Clock::now(),
                           due = Clock::duration(kProgressInterval)](
                              const Launch& launch, std::uint64_t started) mutable {
    const Clock::duration taken = Clock::now() - start;
    if (taken < due) return;
    due = taken + std::min<Clock::duration>(taken, 12 * kProgressInterval);
    fmt::print(stderr, "grader: after {} s, {} has started {} of its {} blocks.{}\n",
               std::chrono::duration_cast<std::chrono::seconds>(taken).count(), launch.name,
               started, launch.grid.count(),
               checks == Checks::all    ? " --checks some or --checks none is much faster."
               : checks == Checks::some ? " --checks none is faster."
                                        : "");
  };
}

}  // namespace

void connect_report_file(Runtime& runtime) {
  Settings& settings = runtime.simulator.settings;
  read_settings(settings);
  const char* given = std::getenv(kReportVariable);
  const std::string path = given != nullptr ? given : "/dev/stderr";
  runtime.on_finding = [path](const Finding& finding) {
    append(path, {{finding.is_warning ? "warning" : "finding",
                   {{"kind", name_of(finding.kind)},
                    {"file", finding.file},
                    {"line", finding.line},
                    {"message", finding.message},
                    {"call", finding.call},
                    {"other_call", finding.other_call}}}});
  };
  if (given == nullptr) return;
  settings.counts = settings.checks != Checks::none;
  runtime.on_launch = [path](const Outcome& outcome) {
    if (outcome.profile) append(path, {{"launch", *outcome.profile}});
  };
  if (std::getenv(kChecksVariable) == nullptr)
    runtime.on_repeat = [path] { append(path, {{"repeat", true}}); };
  show_progress(runtime.simulator);
}

}  // namespace warplab::sim
