#include "simulator/model/card_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warplab::sim {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// These are fitted. A scheduler never issues in every cycle, and queues form before a unit is
// full: one that is busy for a share u of the time lengthens a block by a factor times u / (1 - u).
constexpr double kMostIssue = 0.88;
constexpr double kQueueingInSm = 0.06;
constexpr double kQueueingAtScheduler = 0.35;
constexpr double kQueueingInL2 = 0.45;
constexpr double kQueueingInMemory = 0.6;

// `load` is the share of each unit that the blocks would ask for if they were not slowed down.
double slowdown_at(Needs load, double waiting_share, double ended_share, double blocks) {
  load[issue_unit] /= kMostIssue;
  // The fewer the blocks, the more their requests come in bursts.
  Needs weights{};
  weights.fill(kQueueingInSm * (1 + 1 / blocks));
  // The few warps that outlast their blocks spread unevenly over the SM's four schedulers.
  for (std::size_t unit = 0; unit < l1_pipe; ++unit)
    weights[unit] += kQueueingAtScheduler * ended_share * std::max(1 - 2 / blocks, 0.0);
  weights[miss_queue] = weights[l2_cache] = weights[l2_stores] = kQueueingInL2 * waiting_share;
  weights[device_memory] = kQueueingInMemory / blocks;

  // Slower blocks ask for less, so the answer is where the queues explain the slowdown exactly.
  double low = std::max(*std::ranges::max_element(load), 1.0);
  double high = 2 * low + 4;
  while (high > 1.001 * low) {
    const double slowdown = (low + high) / 2;
    double explained = 1;
    for (std::size_t unit = 0; unit < kUnits; ++unit)
      explained += weights[unit] * load[unit] / (slowdown - load[unit]);
    (explained > slowdown ? low : high) = slowdown;
  }
  return low;
}

struct Resident {
  std::uint64_t block;
  const BlockCost* cost;
  double left;  // of its latency
};

// All its blocks slow down alike when together they ask for more of a unit than there is.
struct Sm {
  std::vector<Resident> blocks{};
  unsigned openings = 0;
  double now = 0;
  double slowdown = 1;
  double next_start = 0;
  double next_event = 0;

  void advance_to(double time) {
    for (Resident& block : blocks) block.left -= (time - now) / slowdown;
    now = time;
  }

  // A warp that ends frees its slot, but the SM asks for more blocks only when a whole block ends.
  void count_openings(const Slots& slots) {
    unsigned held = 0;
    for (const Resident& block : blocks) {
      const bool is_whole = block.cost->latency - block.left <= block.cost->first_warp_end;
      const double running = is_whole ? 1 : block.cost->lasting_share();
      held += std::max(static_cast<unsigned>(std::lround(running * slots.warps_in_block)), 1U);
    }
    openings =
        std::min(slots.room.blocks - static_cast<unsigned>(blocks.size()),
                 (slots.room.warps - std::min(held, slots.room.warps)) / slots.warps_in_block);
  }

  void plan(bool may_start) {
    Needs load{};
    double waiting_share = 0;
    double ended_share = 0;
    double first_end = kNever;
    for (const Resident& block : blocks) {
      for (std::size_t unit = 0; unit < kUnits; ++unit)
        load[unit] += block.cost->needs[unit] / block.cost->latency;
      waiting_share +=
          block.cost->waiting / block.cost->latency / static_cast<double>(blocks.size());
      ended_share += (1 - block.cost->mean_warp_end / block.cost->latency) /
                     static_cast<double>(blocks.size());
      first_end = std::min(first_end, std::max(block.left, 0.0));
    }

    slowdown = slowdown_at(load, waiting_share, ended_share,
                           std::max(static_cast<double>(blocks.size()), 1.0));
    next_event =
        std::min(now + first_end * slowdown, may_start ? std::max(now, next_start) : kNever);
  }
};

}  // namespace

double nanoseconds_alone(const BlockCost& cost) {
  Sm sm{.blocks = {{0, &cost, cost.latency}}};
  sm.plan(false);
  return sm.next_event;
}

CardRun run_on_model(const Card& card, const std::vector<BlockCost>& costs, std::uint64_t blocks,
                     const Slots& slots) {
  const std::uint64_t wave = std::uint64_t{card.sms} * slots.whole_blocks();
  const std::uint64_t played =
      std::min(blocks, std::max<std::uint64_t>(kPlayedWaves * wave, costs.size()));
  std::vector<Sm> sms(std::min<std::uint64_t>(card.sms, blocks),
                      {.openings = slots.whole_blocks()});

  CardRun run;
  double busy = 0;
  for (std::uint64_t ended = 0; ended < played;) {
    Sm& sm = *std::min_element(sms.begin(), sms.end(), [](const auto& a, const auto& b) {
      return a.next_event < b.next_event;
    });
    sm.advance_to(sm.next_event);
    const std::size_t ending = std::erase_if(sm.blocks, [&](const Resident& block) {
      if (block.left > 1e-3) return false;
      run.nanoseconds = run.spans[block.block].end = sm.now;
      busy += sm.now - run.spans[block.block].start;
      return true;
    });
    ended += ending;
    if (ending != 0) sm.count_openings(slots);
    const auto may_start = [&] { return run.spans.size() < played && sm.openings != 0; };
    if (may_start() && sm.now >= sm.next_start) {
      const BlockCost& cost = costs[run.spans.size() % costs.size()];
      sm.blocks.push_back({run.spans.size(), &cost, cost.latency});
      run.spans.push_back({sm.now, sm.now, static_cast<unsigned>(&sm - sms.data()),
                           cost.mean_warp_end / cost.latency});
      --sm.openings;
      sm.next_start = sm.now + card.block_start_cycles * card.cycle_ns();
    }
    sm.plan(may_start());
  }
  run.idle_share =
      std::max(1 - busy / (run.nanoseconds * static_cast<double>(std::min(wave, blocks))), 0.0);
  run.nanoseconds *= static_cast<double>(blocks) / static_cast<double>(played);
  return run;
}

}  // namespace warplab::sim
