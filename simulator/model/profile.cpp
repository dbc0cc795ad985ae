#include "simulator/model/profile.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Any further launch is added to the last of its kernel.
constexpr std::size_t kMostListedLaunches = 64;

}  // namespace

void LaunchProfile::add(const LaunchProfile& other) {
  count += other.count;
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

void Profile::add_launch(LaunchProfile launch, Sketch of_launch) {
  microseconds += launch.microseconds;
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

}  // namespace warplab::sim
