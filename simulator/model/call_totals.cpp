#include "simulator/model/call_totals.hpp"

#include <algorithm>

namespace warplab::sim {

CallTotals::CallTotals(const Profile& profile)
    : microseconds(profile.microseconds),
      host_microseconds(profile.host_microseconds),
      host_calls(profile.host_calls),
      commands(profile.commands),
      launch_microseconds(profile.launch_microseconds),
      transfers(profile.transfers),
      transfer_microseconds(profile.transfer_microseconds),
      overlap_microseconds(profile.overlap_microseconds) {
  std::vector<const LaunchProfile*> launches;
  launches.reserve(profile.launches.size());
  for (const LaunchProfile& launch : profile.launches) launches.push_back(&launch);
  std::ranges::stable_sort(launches, std::greater(), &LaunchProfile::microseconds);
  LaunchProfile sum;
  for (const LaunchProfile* launch : launches) {
    sum.add(*launch);
    dram_bytes += launch->dram_bytes;
    dram_microseconds += launch->busy.shares[device_memory] * launch->microseconds;
    threads += launch->blocks * launch->block_threads;
  }
  if (!launches.empty()) longest = *launches.front();
  all = sum.counters;
  savings = std::move(sum.savings);
  lines = std::move(sum.lines);
  std::ranges::stable_sort(lines, std::greater(), [](const LineCounters& line) {
    return std::pair(line.microseconds, line.counters.instructions);
  });
}

}  // namespace warplab::sim
