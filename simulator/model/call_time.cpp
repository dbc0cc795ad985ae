#include "simulator/model/call_time.hpp"

namespace warplab::sim {
namespace {

// A call without transfers keeps its timeline only from this many commands on.
constexpr double kManyCommands = 16;

}  // namespace

double head_start_ns(const Card& card) {
  return 4.0 * (card.l2_mib << 20) / card.memory_bytes_per_ns();
}

void time_call(Profile& profile, const Card& card, std::vector<TimelineEntry> timeline,
               double returned_ns) {
  const double start = head_start_ns(card);
  double end = std::max(start, returned_ns);
  double queuing = 0;
  BusyTime any;
  std::array<BusyTime, kEngineNames.size()> by_engine;
  for (const TimelineEntry& entry : timeline) {
    const double length = entry.end_ns - entry.start_ns;
    if (entry.engine != Engine::host) {
      end = std::max(end, entry.end_ns);
      any.add(entry);
      by_engine.at(static_cast<std::size_t>(entry.engine)).add(entry);
      profile.transfers += entry.engine != Engine::sms ? 1 : 0;
      profile.transfer_microseconds +=
          entry.engine != Engine::sms ? (length - card.copy_latency_ns) / 1e3 : 0;
    } else if (entry.obstacle != Obstacle::none) {
      ++profile.host_calls;
    } else {
      ++profile.commands;
      queuing +=
          std::min(length, card.launch_call_ns);  // a longer one has waited for room in a queue
    }
  }
  const double busy = any.nanoseconds();
  const double idle = end - start - busy;
  const double idle_for_launches = std::clamp(queuing - start - busy, 0.0, std::max(idle, 0.0));
  // Overlap gains nothing while the host takes longer to queue the work than any engine to do it.
  const double busiest = std::ranges::max(by_engine, {}, &BusyTime::nanoseconds).nanoseconds();
  const double overlapped = std::clamp(queuing - start, busiest, std::max(busy, busiest));
  profile.microseconds = (end - start + card.first_launch_ns - card.further_launch_ns) / 1e3;
  profile.launch_microseconds = (idle_for_launches + overlapped - busiest) / 1e3;
  profile.host_microseconds = profile.host_calls > 0 ? (idle - idle_for_launches) / 1e3 : 0;
  profile.overlap_microseconds = (busy - overlapped) / 1e3;
  if (profile.transfers == 0 && profile.commands < kManyCommands) return;
  std::ranges::stable_sort(timeline, {}, &TimelineEntry::start_ns);
  timeline.resize(std::min(timeline.size(), kMostKeptEntries));
  profile.timeline = std::move(timeline);
}

}  // namespace warplab::sim
