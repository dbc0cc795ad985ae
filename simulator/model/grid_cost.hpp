// How the blocks of a launch compare with each other, in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace warplab::sim {

// Rough figures, in no unit. The sampled SM shows how much time they stand for.
struct BlockCost {
  std::uint64_t index = 0;
  double work = 0;    // that its warps give an SM, together
  double length = 0;  // until its last warp would end, with an SM to itself
  double mean_warp_end = 0;
};

struct GridCost {
  std::uint64_t blocks = 0;
  std::vector<BlockCost> costs{};    // of each block that ran or, in a large grid, of mean blocks
  std::vector<BlockCost> longest{};  // in a large grid: the longest block of each stretch
  BlockCost mean{};
  double longest_length = 0;

  bool has_unequal_blocks() const { return longest_length > 1.5 * mean.length; }
};

// Enough waves of resident blocks for the time to grow in proportion from there on.
inline constexpr std::uint64_t kPlayedWaves = 16;

// A grid of up to 65,536 blocks is kept block by block. A larger one is cut into a stretch for
// each played wave, and each stretch keeps its blocks' sum and its longest block.
class GridTally {
 public:
  // Only `running` of the grid's blocks will be added, and they stand for the rest.
  GridTally(std::uint64_t blocks, std::uint64_t running);

  void add(const BlockCost& cost);

  // The result does not depend on how the blocks were divided between the two.
  void add(const GridTally& other);

  std::uint64_t count() const { return count_; }

  // `wave` is the number of blocks that the GPU holds at once.
  GridCost finish(std::uint64_t wave);

 private:
  struct Stretch {
    BlockCost sum{};
    std::uint64_t count = 0;
    BlockCost longest{};

    void add(const BlockCost& more, std::uint64_t blocks, const BlockCost& their_longest);
    BlockCost mean() const;
  };

  std::uint64_t blocks_;
  std::uint64_t count_ = 0;
  bool keeps_each_;
  std::vector<BlockCost> each_;
  std::array<Stretch, kPlayedWaves> stretches_{};
};

}  // namespace warplab::sim
