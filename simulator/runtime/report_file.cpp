#include "simulator/runtime/report_file.hpp"

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "simulator/cost/profile_json.hpp"
#include "simulator/cost/profiler.hpp"
#include "simulator/runtime/simulator.hpp"

namespace warplab::sim {
namespace {

using nlohmann::json;

void append(const std::string& path, const json& entry) {
  std::ofstream file(path, std::ios::app);
  file << entry.dump(-1, ' ', false, json::error_handler_t::replace) << std::endl;
  // A finding that is lost must not look like a clean run.
  if (!file) std::abort();
}

}  // namespace

void connect_report_file(Simulator& simulator) {
  if (const char* millions = std::getenv(kHangVariable)) {
    simulator.schedule.hang_steps =
        std::max(std::strtoull(millions, nullptr, 10), 1ULL) * 1'000'000;
  }
  const char* path = std::getenv(kReportVariable);
  if (path != nullptr) {
    // As lasting as the simulator.
    static Profiler& profiler =
        *new Profiler([file = std::string(path)](const LaunchProfile& launch) {
          append(file, {{"launch", launch}});
        });
    simulator.observe(profiler);
  }
  simulator.on_finding =
      [path = std::string(path != nullptr ? path : "/dev/stderr")](const Finding& finding) {
        append(path, {{"finding",
                       {{"kind", finding.kind},
                        {"file", finding.file},
                        {"line", finding.line},
                        {"message", finding.message}}}});
      };
}

}  // namespace warplab::sim
