// All the checkers as one observer.
#pragma once

#include "simulator/checks/cluster_checker.hpp"
#include "simulator/checks/journal.hpp"
#include "simulator/checks/lock_checker.hpp"
#include "simulator/checks/overlap_checker.hpp"
#include "simulator/checks/product_checker.hpp"
#include "simulator/checks/race_checker.hpp"
#include "simulator/checks/race_screen.hpp"
#include "simulator/checks/skipped_barrier_checker.hpp"
#include "simulator/checks/undefined_checker.hpp"

namespace warplab::sim {

// The blocks that stand for a grid that is too large to check whole. The last has the largest
// indices, and a block whose number is a power of two meets block 0 if an index wraps round.
std::vector<std::uint64_t> sample_to_check(std::uint64_t blocks);

class Checkers final : public Observer {
 public:
  explicit Checkers(Memory& memory) : screen_(scope_, memory), journal_(memory) {}

  // Whether what the race screen has suspected so far can only be checked on one core.
  bool needs_one_core(const Launch& launch) const;

  void start_run(const Launch& launch, Scope scope);

  // These end a run, also after a fault. finish_launch throws NeedsRerun if the screen has new
  // suspects. Whenever that is thrown, undo_run must follow.
  std::vector<Finding> finish_launch();
  void undo_run();

  // After undo_run, if the next run is not to be screened.
  void stop_screening() { screen_.finish_launch(); }

  // Of the last run: whether it met Scope::most_suspected_bytes.
  bool has_left_memory_out() const { return races_.has_left_memory_out(); }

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
  bool needs_single_steps(const LoadGroup& loads) override;
  bool takes_at_once(const LoadGroup& loads) override;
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
  void check_for_races(const BatchAccess& access);
  std::vector<Finding> take_findings();

  Scope scope_;
  std::vector<Finding> suspicions_;  // from the code alone
  bool sees_all_hand_overs_ = true;
  bool needs_race_checker_ = true;        // and the others that ask it for the order of threads
  std::vector<std::int64_t> allowances_;  // by cluster
  SkippedBarrierChecker barriers_{scope_};
  RaceScreen screen_;
  RaceChecker races_{scope_};
  LockChecker locks_{scope_, races_.order()};
  ClusterChecker clusters_{scope_, races_.order()};
  ProductChecker products_{scope_};
  OverlapChecker overlaps_{scope_};
  UndefinedChecker undefined_{scope_};
  Journal journal_;
};

}  // namespace warplab::sim
