// What the warps of one SM did in the PTX. That SM stands for all of them.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "simulator/model/workload.hpp"

namespace warplab::sim {

struct WarpRecord {
  struct Visit {
    std::uint32_t segment = 0;
    std::uint8_t active_lanes = 0;
    std::uint8_t tail_lanes = 0;
  };
  struct Access {
    std::uint32_t op = 0;  // as in PtxIndex::Entry::access
    std::uint32_t visit = 0;
    std::uint32_t first_line = 0;
    Request request{};
  };

  std::vector<Visit> visits{};
  std::vector<Access> accesses{};
  std::vector<LineUse> lines{};
  std::array<std::uint64_t, 4> latest_stores{};  // their first addresses

  double instructions = 0;      // estimated, of what was recorded
  double all_instructions = 0;  // and of all that the warp ran
  bool is_full = false;         // so the rest is left out

  double size() const {
    return std::max(instructions, static_cast<double>(visits.size())) +
           static_cast<double>(lines.size());
  }
};

struct BlockRecord {
  BlockCost cost{};
  std::vector<WarpRecord> warps{};

  // Of the part that was recorded.
  BlockCost recorded_cost() const;
};

// The blocks that one SM would get: one from each stretch of the grid. If they are too much to
// keep, fewer stretches stay, spread evenly.
class BlockSample {
 public:
  // Only the first `running` blocks of the grid run.
  BlockSample(std::uint64_t blocks, std::uint64_t running, unsigned sms, unsigned resident_blocks,
              unsigned warps_per_block);

  bool wants(std::uint64_t block) const;
  double most_for_warp() const { return most_for_warp_; }
  void keep(BlockRecord record);

  // The result does not depend on how the blocks were divided between the two.
  void add(BlockSample& other);

  // In the order of the grid. Empty only if no block was kept.
  std::vector<BlockRecord> take(const GridCost& grid);

 private:
  // Lower ranks are kept first. A block that is not in the sample has none.
  std::optional<std::uint32_t> rank_of(std::uint64_t block) const;
  bool is_at_edge(std::uint64_t block) const { return block == 0 || block + 1 == running_; }
  void trim(double size);

  std::uint64_t running_;
  std::uint64_t stretches_;
  unsigned resident_blocks_;
  double most_for_warp_;
  std::map<std::uint32_t, BlockRecord> by_rank_;
  double size_ = 0;
  std::uint32_t first_dropped_rank_ = ~std::uint32_t{0};

  // The first and the last block often have work of their own, such as a final sum.
  std::map<std::uint64_t, BlockRecord> at_edges_;
};

}  // namespace warplab::sim
