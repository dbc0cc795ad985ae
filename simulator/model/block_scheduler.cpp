#include "simulator/model/block_scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>

#include "simulator/model/sectored_cache.hpp"

namespace warplab::sim {
namespace {

constexpr double kNoEvent = std::numeric_limits<double>::infinity();

// `load` is the share of the SM that its blocks would use if each ran as fast as it does alone.
double slowdown_at(double load) { return std::sqrt(std::sqrt(1 + load * load * load * load)); }

// All the blocks of an SM slow down alike, so one figure says how far each has come.
struct BusySm {
  struct Resident {
    double progress_at_end;
    double load;
    std::size_t span;

    bool operator<(const Resident& other) const { return progress_at_end > other.progress_at_end; }
  };

  std::priority_queue<Resident> blocks{};
  double load = 0;
  double progress = 0;
  double now = 0;
  double next_start = 0;
  double active_ns = 0;

  void advance_to(double time) {
    progress += (time - now) / slowdown_at(load);
    active_ns += blocks.empty() ? 0 : time - now;
    now = time;
  }

  double next_end() const {
    if (blocks.empty()) return kNoEvent;
    return now + std::max(blocks.top().progress_at_end - progress, 0.0) * slowdown_at(load);
  }
};

double alone_ns(const BlockCost& cost, const BlockScheduling& how) {
  return std::max(cost.length * how.ns_per_length, 1.0);
}

}  // namespace

CardRun schedule_blocks(const GridCost& grid, const BlockScheduling& how) {
  const std::uint64_t wave = std::uint64_t{how.sms} * how.resident_blocks;
  const std::uint64_t played =
      std::min(grid.blocks, std::max<std::uint64_t>(kPlayedWaves * wave, grid.costs.size()));
  std::vector<BusySm> sms(std::min<std::uint64_t>(how.sms, grid.blocks));
  using Event = std::pair<double, unsigned>;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events;
  for (unsigned sm = 0; sm < sms.size(); ++sm) events.emplace(0, sm);

  CardRun run;
  double busy = 0;
  const auto note_start = [&](const BlockCost& cost, double start) {
    if (alone_ns(cost, how) <= run.longest_alone) return;
    run.start_of_longest = start;
    run.longest_alone = alone_ns(cost, how);
  };
  while (!events.empty()) {
    const auto [now, number] = events.top();
    events.pop();
    BusySm& sm = sms[number];
    const bool has_end = sm.next_end() <= now;
    sm.advance_to(now);
    if (has_end) {
      CardRun::Span& span = run.spans[sm.blocks.top().span];
      run.nanoseconds = span.end = now;
      busy += span.end - span.start;
      sm.load -= sm.blocks.top().load;
      sm.blocks.pop();
    }
    const auto may_start = [&] {
      return run.spans.size() < played && sm.blocks.size() < how.resident_blocks;
    };
    if (may_start() && now >= sm.next_start) {
      const BlockCost& cost = grid.costs[run.spans.size() % grid.costs.size()];
      const double load = cost.work * how.ns_per_work / alone_ns(cost, how);
      sm.blocks.push({sm.progress + alone_ns(cost, how), load, run.spans.size()});
      sm.load += load;
      note_start(cost, now);
      // A GPU does not go round its SMs in the same order each time.
      const double luck = static_cast<double>(hash_of_line(run.spans.size() + 2) >> 32) * 0x1p-32;
      sm.next_start = now + how.ns_between_starts * (0.9 + 0.2 * luck);
      run.spans.push_back({now, now, number, cost.mean_warp_end / std::max(cost.length, 1.0)});
    }
    const double next =
        std::min(sm.next_end(), may_start() ? std::max(now, sm.next_start) : kNoEvent);
    if (next != kNoEvent) events.emplace(next, number);
  }

  double active_ns = 0;
  for (const BusySm& sm : sms) active_ns += sm.active_ns;
  run.resident_blocks = busy / active_ns;
  const double stretch = static_cast<double>(grid.blocks) / static_cast<double>(played);
  const double evenly = run.nanoseconds *= stretch;
  // Mean blocks spread a long block's work over the GPU, but that block has only one SM.
  for (const BlockCost& cost : grid.longest) {
    const double start =
        evenly * static_cast<double>(cost.index) / static_cast<double>(grid.blocks);
    run.nanoseconds = std::max(run.nanoseconds, start + alone_ns(cost, how));
    note_start(cost, start);
  }
  const auto slots = static_cast<double>(std::min(wave, grid.blocks));
  run.idle_share = std::max(1 - busy * stretch / (run.nanoseconds * slots), 0.0);
  return run;
}

}  // namespace warplab::sim
