// Counts what every block of one launch does, and models the launch's time.
#pragma once

#include "simulator/engine/grid.hpp"
#include "simulator/model/code_cost.hpp"
#include "simulator/model/grid_cost.hpp"
#include "simulator/model/profile.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {

// If only some blocks run, they stand for the rest.
class Profiler final : public Observer {
 public:
  Profiler(const Launch& launch, const Schedule& schedule, const CodeCost& code);

  bool on_block_start(Block& block) override;
  void on_block_end(const Block& block) override;
  void on_segment(const BatchStep& step) override;
  void on_access(const BatchAccess& access) override;
  void on_barrier(const Block& block, const Op& barrier) override;

  struct Result {
    LaunchProfile profile;
    CardRun run;
  };

  // Once, after at least one block has started. Blocks that have not ended count as far as they
  // got.
  Result finish(L2Cache& l2);

 private:
  using WarpFigures = std::array<double, kBatchWarps>;

  struct BatchState {
    WarpFigures clocks{};  // as if every load hit L1
    WarpFigures waits{};   // for a group of loads
    // The latest groups of this round of the loop, and the warps that have met each. ptxas sorts
    // loads into groups, so in the PTX those of several may take turns.
    std::array<std::pair<std::uint32_t, Mask>, 8> groups{};
    std::pair<std::uint32_t, Mask> copies{};  // likewise, the one that spans rounds
    std::uint32_t global_accesses = 0;
  };

  // What a pattern of shared addresses took when it was last met. An offset changes nothing.
  struct KnownPattern {
    std::uint32_t analysis = 0;
    unsigned bytes = 0;
    Wavefronts wavefronts{};
  };

  struct alignas(64) BlockState {
    BlockCost cost;
    bool is_running = false;
    std::size_t warps = 0;
    double waits_at_last_barrier = 0;
    std::array<BatchState, 32 / kBatchWarps> batches;
    std::array<std::array<KnownPattern, 8>, 32 / kBatchWarps> patterns;
    std::vector<LineRequest> for_l2;
    BlockTrace for_l1;  // has no warps unless the block is in the sample
  };

  struct Visits {
    std::uint64_t count = 0;
    std::uint64_t active_lanes = 0;
    std::uint64_t tail_lanes = 0;
  };

  // Each 512 bytes belong to one slice of L2, which does its atomics in turn.
  static constexpr std::size_t kL2Slices = 96;

  // What one core's blocks did. All are whole numbers, so the cores' add up exactly.
  struct alignas(64) Totals {
    std::vector<Visits> visits;      // by segment, from the code's first on
    std::vector<Counters> accesses;  // likewise, by operation
    std::vector<Requests> requests;  // to global memory, likewise
    GridCost costs;
    std::array<std::uint64_t, kL2Slices> atomics{};  // in hundredths of a cycle
    L2Sample for_l2{};
    std::vector<BlockTrace> for_l1{};

    void add(Totals& other);
  };

  [[gnu::noinline]] void make_totals(unsigned core);
  Totals& totals_of(unsigned core) {
    if (!totals_[core]) make_totals(core);
    return *totals_[core];
  }
  BatchState& state_of(const BatchStep& step) const {
    return blocks_[step.block().slot]->batches[step.batch->first_warp / kBatchWarps];
  }
  void count_global(const BatchAccess& access, Counters& counters, BlockState& block);
  void count_shared(const BatchAccess& access, Counters& counters, BlockState& block) const;
  void count_constant(const BatchAccess& access, Counters& counters, BlockState& block) const;
  void count_atomic(const BatchAccess& access, Counters& counters, BlockState& block);
  void count_global_atomic(const BatchAccess& access, unsigned warp, bool is_merged,
                           BlockState& block);

  Mask join_load_group(const BatchStep& step) const;
  void count_local(const BatchAccess& access, BlockState& block) const;

  void finish_block(BlockState& block, Totals& totals);

  void gather_lines(LaunchProfile& profile, const Totals& totals, double scale) const;
  void describe_first_blocks(LaunchProfile& profile, const CardRun& run, double wait_ns) const;

  const Launch& launch_;
  const CodeCost& code_;
  std::uint64_t running_;
  L1Sample l1_sample_;
  double wavefront_ns_;
  double l2_cycle_ns_;
  double stored_line_ns_;                                                // of L2, for a whole one
  std::vector<std::unique_ptr<BlockState>> blocks_;                      // by slot
  std::vector<std::unique_ptr<Totals>> totals_;                          // by core
  std::vector<std::vector<std::pair<double, double>>> first_warp_ends_;  // clock and waits
};

}  // namespace warplab::sim
