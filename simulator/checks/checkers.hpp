// All the checkers as one observer. It hands them a batch's events warp by warp.
#pragma once

#include "simulator/checks/cluster_checker.hpp"
#include "simulator/checks/journal.hpp"
#include "simulator/checks/lock_checker.hpp"
#include "simulator/checks/overlap_checker.hpp"
#include "simulator/checks/product_checker.hpp"
#include "simulator/checks/race_checker.hpp"
#include "simulator/checks/skipped_barrier_checker.hpp"
#include "simulator/checks/undefined_checker.hpp"

namespace warplab::sim {

// The blocks that stand for a grid that is too large to check whole. The last has the largest
// indices, and a block whose number is a power of two meets block 0 if an index wraps round.
std::vector<std::uint64_t> sample_to_check(std::uint64_t blocks);

class Checkers final : public Observer {
 public:
  void start_launch(const Launch& launch, Scope scope);

  // One of these two ends a launch, also after a fault. Only a concurrent one can be undone.
  std::vector<Finding> finish_launch();
  void undo_launch();

  // A memset, or a copy from the host if `from` is null.
  void note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes, Region* from,
                       std::uint64_t from_offset) {
    undefined_.on_host_write(to, offset, bytes, from, from_offset);
  }

  // Blocks are about to run unchecked, so any global memory may be written from now on.
  void assume_global_memory_written() { undefined_.assume_global_memory_written(); }

  bool on_block_start(Block& block) override;
  void on_block_end(const Block& block) override;
  void on_segment(const BatchStep& step) override;
  void on_instruction(const BatchStep& step) override;
  void on_access(const BatchAccess& access) override;
  void on_bulk_access(const BulkAccess& access) override;
  void on_atomic_done(const BatchAccess& access) override;
  void on_exchange(const Exchange& exchange) override;
  void on_fence(const BatchStep& step) override;
  void on_warp_sync(const Warp& warp, Mask lanes) override;
  void on_barrier(const Block& block, const Op& barrier) override;

 private:
  bool follows(const Block& block) const {
    return scope_.sample.empty() || allowances_[scope_.cluster_of(block.slot)] > 0;
  }
  void charge(Block& block, std::uint64_t accesses);

  Scope scope_;
  std::vector<Finding> suspicions_;  // from the code alone
  bool sees_all_hand_overs_ = true;
  std::vector<std::int64_t> allowances_;  // by cluster
  SkippedBarrierChecker barriers_{scope_};
  RaceChecker races_{scope_};
  LockChecker locks_{scope_, races_.order()};
  ClusterChecker clusters_{scope_, races_.order()};
  ProductChecker products_{scope_};
  OverlapChecker overlaps_{scope_};
  UndefinedChecker undefined_{scope_};
  Journal journal_;
};

}  // namespace warplab::sim
