#include "simulator/runtime/report_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "simulator/model/profile_json.hpp"
#include "simulator/runtime/host_clock.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplab::sim {
namespace {

using nlohmann::json;

constexpr double kProgressSeconds = 5;
constexpr std::size_t kMostTimelineEntries = 200'000;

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
  if (std::getenv(kReportVariable) != nullptr && std::getenv(kHangVariable) == nullptr)
    settings.hang_instructions_per_byte = 8;
  settings.cores = static_cast<unsigned>(number_in(kCoresVariable, settings.cores));
  if (const char* card = std::getenv(kCardVariable)) settings.card = parse_card(card);
  const char* checks = std::getenv(kChecksVariable);
  const auto* name =
      std::find(kCheckNames.begin(), kCheckNames.end(), checks != nullptr ? checks : "");
  if (name != kCheckNames.end()) settings.checks = static_cast<Checks>(name - kCheckNames.begin());
}

// The wait before each line doubles, so that a log does not fill up with them.
void show_progress(Simulator& simulator) {
  simulator.on_progress = [checks = simulator.settings.checks, due = kProgressSeconds](
                              const Launch& launch, std::uint64_t started) mutable {
    const double taken = host_clock::real_seconds();
    if (taken < due) return;
    due = taken + std::min(taken, 12 * kProgressSeconds);
    fmt::print(stderr, "grader: after {:.0f} s, {} has started {} of its {} blocks.{}\n", taken,
               launch.name, started, launch.grid.count(),
               checks == Checks::all    ? " --checks some or --checks none is faster."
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
  settings.explains = std::getenv(kExplainsVariable) != nullptr;
  const char* const limit = std::getenv(kSuspectedBytesVariable);
  if (limit != nullptr) settings.most_suspected_bytes = std::strtoull(limit, nullptr, 10);
  runtime.on_launch = [path, has_limit = limit != nullptr](const Outcome& outcome) {
    if (outcome.profile) append(path, {{"launch", *outcome.profile}});
    if (has_limit && !outcome.has_checked_every_block)
      append(path, {{"has_left_blocks_out", true}});
  };
  if (std::getenv(kChecksVariable) == nullptr)
    runtime.on_repeat = [path](bool is_unchecked) {
      append(path, {{"repeat", true}, {"is_unchecked", is_unchecked}});
    };
  const bool has_timeline = std::getenv(kTimelineVariable) != nullptr;
  runtime.needs_times = [has_timeline] { return has_timeline || host_clock::was_read(); };
  if (has_timeline) {
    runtime.queues.on_timed = [path, &runtime,
                               left = kMostTimelineEntries](TimelineEntry entry) mutable {
      if (left == 0) return;
      if (--left == 0) return append(path, {{"timeline_is_cut", true}});
      entry.call = runtime.within_program(entry.call);
      append(path, {{"timed", entry}});
    };
  }
  runtime.on_end = [path, &runtime] {
    if (host_clock::was_read())
      append(path, {{"clock_was_read", true},
                    {"has_managed_memory", runtime.has_managed_memory},
                    {"has_several_threads", runtime.has_several_threads}});
  };
  show_progress(runtime.simulator);
}

}  // namespace warplab::sim
