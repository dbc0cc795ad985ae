#include "simulator/model/grid_cost.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace warplab::sim {
namespace {

constexpr std::uint64_t kMostBlocksPlayed = 65536;

// Sums of such values are exact, and so the same in any order.
double on_a_grid(double value) {
  constexpr double kSteps = 256;
  return static_cast<double>(static_cast<std::int64_t>(value * kSteps + 1)) / kSteps;
}

template <class Each>
void add_costs(BlockCost& sum, const BlockCost& cost, const Each& each) {
  sum.latency += each(cost.latency);
  sum.mean_warp_end += each(cost.mean_warp_end);
  sum.first_warp_end += each(cost.first_warp_end);
  for (std::size_t unit = 0; unit < kUnits; ++unit) sum.needs[unit] += each(cost.needs[unit]);
  for (const auto part :
       {&GlobalUse::waits, &GlobalUse::mean_waits, &GlobalUse::barriers, &GlobalUse::phases,
        &GlobalUse::loaded_sectors, &GlobalUse::stored_sectors})
    sum.global.*part += each(cost.global.*part);
}

}  // namespace

GridCost::GridCost(std::uint64_t blocks, std::uint64_t running)
    : blocks_(blocks), keeps_each_(running <= kMostBlocksPlayed) {}

void GridCost::Stretch::offer(const BlockCost& cost, double alone) {
  if (std::pair(alone, cost.index) <= std::pair(slowest_alone, slowest.index)) return;
  slowest = cost;
  slowest_alone = alone;
}

void GridCost::add(const BlockCost& cost) {
  ++count_;

  Stretch& stretch = stretches_[cost.index * kPlayedWaves / blocks_];
  ++stretch.count;
  add_costs(stretch.sum, cost, on_a_grid);
  if (keeps_each_) return each_.push_back(cost);
  // Near enough to its time alone to rank it, and much cheaper.
  constexpr double kUsualWaitNs = 200;
  stretch.offer(cost, std::max(cost.latency + kUsualWaitNs * cost.global.waits,
                               *std::ranges::max_element(cost.needs)));
}

void GridCost::add(const GridCost& other) {
  count_ += other.count_;

  each_.insert(each_.end(), other.each_.begin(), other.each_.end());
  for (std::size_t i = 0; i < stretches_.size(); ++i) {
    const Stretch& theirs = other.stretches_[i];
    stretches_[i].count += theirs.count;
    add_costs(stretches_[i].sum, theirs.sum, std::identity());
    stretches_[i].offer(theirs.slowest, theirs.slowest_alone);
  }
}

BlockCost GridCost::sum() const {
  BlockCost all;
  for (const Stretch& stretch : stretches_) add_costs(all, stretch.sum, std::identity());
  return all;
}

CardRun GridCost::play_stretches(const Card& card, const Slots& slots,
                                 const MemoryCost& memory) const {
  std::vector<BlockCost> costs;
  for (const Stretch& stretch : stretches_) {
    if (stretch.count == 0) continue;  // a fault ended the launch
    BlockCost mean;
    add_costs(mean, stretch.sum,
              [&](double sum) { return sum / static_cast<double>(stretch.count); });

    costs.insert(costs.end(), std::size_t{card.sms} * slots.whole_blocks(), memory.charge(mean));
  }
  CardRun run = run_on_model(card, costs, blocks_, slots);

  // The means spread a long block's work over the card, but it has only one SM.
  const double evenly = run.nanoseconds;
  for (const Stretch& stretch : stretches_) {
    if (stretch.count == 0) continue;
    const BlockCost slowest = memory.charge(stretch.slowest);
    const double start = evenly * static_cast<double>(slowest.index) / static_cast<double>(blocks_);
    run.nanoseconds = std::max(run.nanoseconds, start + nanoseconds_alone(slowest));
  }
  run.idle_share = 1 - (1 - run.idle_share) * evenly / run.nanoseconds;
  return run;
}

GridCost::Timing GridCost::play(const Card& card, const Slots& slots, const MemoryCost& memory) {
  std::ranges::sort(each_, {}, &BlockCost::index);
  double longest = 0;
  for (BlockCost& cost : each_) {
    cost = memory.charge(cost);
    longest = std::max(longest, cost.latency);
  }
  for (const Stretch& stretch : stretches_)
    longest = std::max(longest, memory.charge(stretch.slowest).latency);
  const BlockCost all = memory.charge(sum());
  return {
      keeps_each_ ? run_on_model(card, each_, blocks_, slots) : play_stretches(card, slots, memory),
      1 - all.mean_warp_end / all.latency, longest * static_cast<double>(count_) / all.latency};
}

}  // namespace warplab::sim
