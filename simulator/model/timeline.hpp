// One call of the host, or one piece of the GPU's work, on the modelled clock.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warplab::sim {

// What does the work. Copies within the GPU's memory, and memsets, run on the SMs.
enum class Engine : std::uint8_t { host, sms, upload, download };
inline constexpr std::array kEngineNames{"host", "SMs", "copy to GPU", "copy to host"};

// Why other work could not run meanwhile.
enum class Obstacle : std::uint8_t { none, pageable_memory, default_stream, wait, allocation };

struct TimelineEntry {
  std::string name{};
  Engine engine = Engine::host;
  std::uint64_t stream = 0;  // 0 for the default stream
  double start_ns = 0;
  double end_ns = 0;
  Obstacle obstacle = Obstacle::none;
  double lost_ns = 0;                 // to the obstacle
  std::vector<std::uint64_t> call{};  // see Finding
  double queued_ns = 0;               // when the host asked for the GPU's work
};

// For how long the GPU has any work.
class BusyTime {
 public:
  void add(const TimelineEntry& entry) {
    if (entry.engine != Engine::host) spans_.emplace(entry.start_ns, entry.end_ns);
  }

  double nanoseconds() const {
    double covered = 0;
    double reached = 0;
    for (const auto& [start, end] : spans_) {
      covered += std::max(end - std::max(start, reached), 0.0);
      reached = std::max(reached, end);
    }
    return covered;
  }

 private:
  std::multimap<double, double> spans_;
};

}  // namespace warplab::sim
