// Counts what every block of one launch does, and records the blocks of one SM in full.
#pragma once

#include "simulator/engine/grid.hpp"
#include "simulator/model/code_map.hpp"
#include "simulator/model/launch_counts.hpp"
#include "simulator/model/phases.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {

// If only some blocks run, they stand for the rest.
class Profiler final : public Observer {
 public:
  Profiler(const Launch& launch, const Schedule& schedule, const CodeMap& code);

  bool on_block_start(Block& block) override;
  void on_block_end(const Block& block) override;
  void on_segment(const BatchStep& step) override;
  bool takes_at_once(const LoadGroup& loads) override;
  void on_access(const BatchAccess& access) override;
  void on_bulk_access(const BulkAccess& access) override;
  void on_partial_barrier(const Step& step, unsigned number, unsigned threads) override;
  void on_barrier(const Block& block, const Op& barrier) override;

  struct Result {
    LaunchCounts counts;
    bool is_cut_short = false;
    std::vector<std::vector<double>> first_warp_ends{};  // of the first blocks, as their `length`
  };

  // Once, after at least one block has started. Blocks that have not ended count as far as they
  // got.
  Result finish();

 private:
  struct BatchState {
    std::array<double, kBatchWarps> clocks{};  // as BlockCost::length
    std::uint32_t global_accesses = 0;
  };

  // What a pattern of shared addresses took when it was last met. An offset changes nothing.
  struct KnownPattern {
    std::uint32_t analysis = 0;
    unsigned bytes = 0;
    Wavefronts wavefronts{};
  };

  struct alignas(64) BlockState {
    BlockRecord record;  // has no warps unless the block is in the sample
    bool is_running = false;
    std::size_t warps = 0;
    std::array<BatchState, 32 / kBatchWarps> batches;
    std::array<std::array<KnownPattern, 8>, 32 / kBatchWarps> patterns;
    std::vector<LineRequest> for_l2;
    Phases phases;
  };

  [[gnu::noinline]] void make_counts(unsigned core);
  LaunchCounts& counts_of(unsigned core) {
    if (!counts_[core]) make_counts(core);
    return *counts_[core];
  }
  BatchState& state_of(const BatchStep& step) const {
    return blocks_[step.block().slot]->batches[step.batch->first_warp / kBatchWarps];
  }
  void count_global(const BatchAccess& access, Counters& counters, BlockState& block);
  void count_shared(const BatchAccess& access, std::uint32_t pc, Counters& counters,
                    BlockState& block) const;
  void count_atomic(const BatchAccess& access, Counters& counters);
  void count_global(const BulkAccess& access, Counters& counters, BlockState& block);
  void record(const Step& step, const Request& request);
  void record_barrier_object(const BatchAccess& access);
  void record_visit(const BatchStep& step, BlockRecord& record);
  void finish_block(BlockState& block, LaunchCounts& counts);

  const Launch& launch_;
  const CodeMap& code_;
  std::uint64_t running_;
  std::vector<std::unique_ptr<BlockState>> blocks_;    // by slot
  std::vector<std::unique_ptr<LaunchCounts>> counts_;  // by core
  std::vector<std::vector<double>> first_warp_ends_;
};

}  // namespace warplab::sim
