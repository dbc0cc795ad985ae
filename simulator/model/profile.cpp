#include "simulator/model/profile.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Any further launch is added to the last of its kernel.
constexpr std::size_t kMostListedLaunches = 64;

// What the first launch or copy of a call takes beyond the further ones.
double extra_for_first(const Card& card, const Profile& profile) {
  return profile.microseconds == profile.host_microseconds
             ? (card.first_launch_ns - card.further_launch_ns) / 1e3
             : 0;
}

}  // namespace

void LaunchProfile::add(const LaunchProfile& other) {
  microseconds += other.microseconds;
  counters.add(other.counters);
  stalls.add(other.stalls);
  for (const LineCounters& line : other.lines) {
    auto same = std::ranges::find_if(
        lines, [&](const auto& own) { return own.line == line.line && own.file == line.file; });
    if (same == lines.end()) same = lines.insert(same, {line.file, line.line});
    same->add(line);
  }
  for (const Saving& saving : other.savings) {
    const auto same = std::ranges::find(savings, saving.cause, &Saving::cause);
    if (same == savings.end()) {
      savings.push_back(saving);
    } else {
      same->microseconds += saving.microseconds;
    }
  }
}

void Profile::add_launch(const Card& card, LaunchProfile launch, Sketch of_launch) {
  microseconds += extra_for_first(card, *this) + launch.microseconds;
  const auto is_longer = [&](const auto& other) {
    return other.microseconds > launch.microseconds;
  };
  if (std::none_of(launches.begin(), launches.end(), is_longer)) sketch = std::move(of_launch);
  const auto last = std::find_if(launches.rbegin(), launches.rend(),
                                 [&](const auto& other) { return other.kernel == launch.kernel; });
  if (launches.size() >= kMostListedLaunches && last != launches.rend()) return last->add(launch);
  launch.first_blocks.clear();
  launches.push_back(std::move(launch));
}

void Profile::add_transfer(const Card& card, std::uint64_t bytes) {
  microseconds += extra_for_first(card, *this) + card.further_launch_ns / 1e3 +
                  static_cast<double>(bytes) / card.memory_bytes_per_ns() / 1e3;
}

void Profile::add_host_call(double nanoseconds) {
  ++host_calls;
  host_microseconds += nanoseconds / 1e3;
  microseconds += nanoseconds / 1e3;
}

}  // namespace warplab::sim
