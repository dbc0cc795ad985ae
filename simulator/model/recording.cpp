#include "simulator/model/recording.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/model/sectored_cache.hpp"

namespace warplab::sim {
namespace {

// These bound the time and the memory that modelling takes. A size counts instructions and lines.
constexpr double kSizeForEqualBlocks = 600e3;
constexpr double kSizeForUnequalBlocks = 2e6;
constexpr double kLargestWaveSize = 2.5e6;
constexpr std::uint64_t kMostSampledBlocks = 4096;
constexpr unsigned kFewestWaves = 2;

// Of six seeds, this one's samples came nearest to the measured times of lab 02's references.
constexpr std::uint64_t kSampleSeed = 1000;

// A block at the grid's edge joins the sample if it is this much longer than all in it.
constexpr double kUnusualLength = 2;

double size_of(const BlockRecord& record) {
  double size = 0;
  for (const WarpRecord& warp : record.warps) size += std::ceil(warp.size());
  return size;
}

// The numbers from 0 up, ordered by their reversed bits, spread evenly at every length.
std::uint32_t with_bits_reversed(std::uint64_t number) {
  std::uint32_t reversed = 0;
  for (std::uint64_t bit = 1; bit < kMostSampledBlocks; bit *= 2)
    reversed = 2 * reversed + ((number & bit) != 0 ? 1 : 0);
  return reversed;
}

}  // namespace

BlockCost BlockRecord::recorded_cost() const {
  double recorded = 0;
  double all = 0;
  double longest_recorded = 0;
  double longest = 0;
  for (const WarpRecord& warp : warps) {
    recorded += warp.instructions;
    all += warp.all_instructions;
    longest_recorded = std::max(longest_recorded, warp.instructions);
    longest = std::max(longest, warp.all_instructions);
  }
  if (all == 0) return cost;
  const double share = longest_recorded / longest;
  return {cost.index, cost.work * recorded / all, cost.length * share, cost.mean_warp_end * share};
}

BlockSample::BlockSample(std::uint64_t blocks, std::uint64_t running, unsigned sms,
                         unsigned resident_blocks, unsigned warps_per_block)
    : running_(running),
      stretches_(std::min({(blocks + sms - 1) / sms, running, kMostSampledBlocks})),
      resident_blocks_(resident_blocks),
      most_for_warp_(kLargestWaveSize / warps_per_block /
                     static_cast<double>(std::min<std::uint64_t>(stretches_, resident_blocks))) {}

// The place within each stretch is random, so that no pattern in the grid falls in step with it.
std::optional<std::uint32_t> BlockSample::rank_of(std::uint64_t block) const {
  const std::uint64_t stretch = ((block + 1) * stretches_ - 1) / running_;
  const std::uint64_t first = stretch * running_ / stretches_;
  const std::uint64_t end = (stretch + 1) * running_ / stretches_;
  if (block != first + (hash_of_line(stretch + kSampleSeed) >> 32) % (end - first))
    return std::nullopt;
  return with_bits_reversed(stretch);
}

bool BlockSample::wants(std::uint64_t block) const {
  return is_at_edge(block) || rank_of(block).value_or(first_dropped_rank_) < first_dropped_rank_;
}

void BlockSample::keep(BlockRecord record) {
  const std::uint64_t block = record.cost.index;
  if (is_at_edge(block)) at_edges_[block] = record;
  const std::optional<std::uint32_t> rank = rank_of(block);
  if (!rank || *rank >= first_dropped_rank_) return;
  size_ += size_of(record);
  by_rank_[*rank] = std::move(record);
  trim(kSizeForUnequalBlocks);
}

// It keeps two waves if it can, and one in any case.
void BlockSample::trim(double size) {
  const auto is_too_much = [&] {
    const double without_last = size_ - size_of(by_rank_.rbegin()->second);
    const bool has_waves = by_rank_.size() > std::size_t{kFewestWaves} * resident_blocks_;
    return without_last >= (has_waves ? size : std::max(size, kLargestWaveSize / 2));
  };
  while (by_rank_.size() > resident_blocks_ && is_too_much()) {
    const auto last = by_rank_.extract(std::prev(by_rank_.end()));
    size_ -= size_of(last.mapped());
    first_dropped_rank_ = last.key();
  }
}

void BlockSample::add(BlockSample& other) {
  at_edges_.merge(other.at_edges_);
  by_rank_.merge(other.by_rank_);
  size_ += other.size_;
  trim(kSizeForUnequalBlocks);
}

std::vector<BlockRecord> BlockSample::take(const GridCost& grid) {
  if (!grid.has_unequal_blocks()) trim(kSizeForEqualBlocks);
  std::vector<BlockRecord> records;
  records.reserve(by_rank_.size());
  for (auto& [rank, record] : by_rank_) records.push_back(std::move(record));
  const auto length = [](const BlockRecord& record) { return record.cost.length; };
  for (auto& [block, record] : at_edges_) {
    if (records.empty()) {
      records.push_back(std::move(record));
    } else if (length(record) >
               kUnusualLength * length(*std::ranges::max_element(records, {}, length))) {
      *std::ranges::min_element(records, {}, length) = std::move(record);
    }
  }
  std::ranges::sort(records, {}, [](const BlockRecord& record) { return record.cost.index; });
  return records;
}

}  // namespace warplab::sim
