#include "simulator/model/grid_cost.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::sim {
namespace {

constexpr std::uint64_t kMostBlocksPlayed = 65536;

}  // namespace

GridTally::GridTally(std::uint64_t blocks, std::uint64_t running)
    : blocks_(blocks), keeps_each_(running <= kMostBlocksPlayed) {}

// Sums of whole numbers are exact, and so the same in any order.
void GridTally::Stretch::add(const BlockCost& more, std::uint64_t blocks,
                             const BlockCost& their_longest) {
  sum.work += std::ceil(more.work);
  sum.length += std::ceil(more.length);
  sum.mean_warp_end += std::ceil(more.mean_warp_end);
  count += blocks;
  if (std::pair(their_longest.length, their_longest.index) >
      std::pair(longest.length, longest.index))
    longest = their_longest;
}

BlockCost GridTally::Stretch::mean() const {
  const auto blocks = static_cast<double>(count);
  return {0, sum.work / blocks, sum.length / blocks, sum.mean_warp_end / blocks};
}

void GridTally::add(const BlockCost& cost) {
  ++count_;
  stretches_[cost.index * kPlayedWaves / blocks_].add(cost, 1, cost);
  if (keeps_each_) each_.push_back(cost);
}

void GridTally::add(const GridTally& other) {
  count_ += other.count_;
  each_.insert(each_.end(), other.each_.begin(), other.each_.end());
  for (std::size_t i = 0; i < stretches_.size(); ++i) {
    const Stretch& theirs = other.stretches_[i];
    stretches_[i].add(theirs.sum, theirs.count, theirs.longest);
  }
}

GridCost GridTally::finish(std::uint64_t wave) {
  std::ranges::sort(each_, {}, &BlockCost::index);
  GridCost grid{.blocks = blocks_, .costs = std::move(each_)};
  Stretch whole;
  for (const Stretch& stretch : stretches_) {
    if (stretch.count == 0) continue;  // the launch was cut short
    whole.add(stretch.sum, stretch.count, stretch.longest);
    if (keeps_each_) continue;
    grid.costs.insert(grid.costs.end(), wave, stretch.mean());
    grid.longest.push_back(stretch.longest);
  }
  grid.mean = whole.mean();
  grid.longest_length = whole.longest.length;
  return grid;
}

}  // namespace warplab::sim
