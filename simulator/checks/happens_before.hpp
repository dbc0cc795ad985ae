// Which earlier accesses a thread is guaranteed to come after, whatever order the card picks. The
// rules are those of "Memory Consistency Model" in NVIDIA's PTX manual.
//
// A block's clock ticks at every synchronisation. A barrier orders all that its block did before
// that tick, and __syncwarp does the same for its lanes. A fence gathers what its thread comes
// after, and a later atomic leaves that at its address. A thread that reads the address picks it
// up with a fence of its own. Each of those four steps must have a scope that holds both threads.
#pragma once

#include "simulator/checks/knowledge.hpp"
#include "simulator/checks/scope.hpp"
#include "simulator/engine/threads.hpp"

namespace warplab::sim {

enum class Order : std::uint8_t {
  none,
  by_custom,  // only the reader's fence is missing, as it is in NVIDIA's own examples
  guaranteed,
};

class HappensBefore {
 public:
  explicit HappensBefore(const Scope& scope) : scope_(scope) {}

  void start_launch();
  void start_block(const Block& block);
  void barrier(const Block& block, const Op& op);
  void warp_sync(const Warp& warp, Mask lanes);
  void fence(const Warp& warp, Mask lanes, const Op& op);

  // The two halves of the cluster's barrier.
  void arrive_in_cluster(const Step& step);
  void depart_in_cluster(const Step& step);

  // Returns a time that is later than all that the block has done.
  Time tick(const Block& block) { return ++blocks_[block.slot].now; }

  // For an access that is not plain. Returns whether it hands anything over.
  bool synchronise(const Warp& warp, unsigned lane, const Op& op, const void* address,
                   bool is_shared);

  // If so, no fence or atomic has handed anything over yet.
  bool has_no_facts(const Block& block) { return record_of(block).facts.is_empty(); }

  // The lanes that have stored nothing but flags since their last fence.
  Mask& fresh_lanes(const Warp& warp) { return state_of(warp).fresh; }

  ThreadId first_thread_of(const Warp& warp) const {
    return blocks_[warp.block->slot].first_thread + warp.index * kLanes;
  }
  std::uint64_t block_of(ThreadId thread) const {
    return scope_.sample.empty() ? thread >> kThreadBits : scope_.sample[thread >> kThreadBits];
  }

  Time now(const Block& block) const { return blocks_[block.slot].now; }
  Time start_of(const Block& block) const { return blocks_[block.slot].started; }
  Time launch_start() const { return launch_start_; }
  Time last_barrier(const Block& block) const { return blocks_[block.slot].last_barrier; }

  // Older stamps in the shared memory of the block's cluster no longer matter.
  Time oldest_in_shared(const Block& block) const {
    return scope_.cluster_size == 1 ? last_barrier(block) : start_of(block);
  }

  // The barrier that the block passed last, or null.
  const Op* last_barrier_op(const Block& block) const { return blocks_[block.slot].barrier_op; }

  // Whether what `thread` did at `time` comes before what the lane does now.
  Order precedes(ThreadId thread, Time time, const Warp& warp, unsigned lane);

  // The same, but blind to fences, which take a search.
  bool plainly_precedes(ThreadId thread, Time time, const Warp& warp, unsigned lane) const;

 private:
  struct ByScope {
    Knowledge block = 0;
    Knowledge device = 0;

    bool operator==(const ByScope&) const = default;
  };

  struct Known {
    Knowledge acquired = 0;
    Knowledge assumed = 0;  // by custom
    ByScope seen{};         // read, and waiting for a fence of that scope
    ByScope fenced{};       // gathered by the latest fence of at least that scope

    bool operator==(const Known&) const = default;
  };

  struct LaneState : Known {
    // Many lanes read the same, and then share one search of it.
    ByScope last_read{};
    const Op* last_reader = nullptr;
  };

  struct WarpState {
    Time last_full_sync = 0;
    Mask fresh = 0;
    std::vector<std::array<Time, kLanes>> synced;  // [lane][other], after syncs of some lanes
    std::vector<LaneState> lanes;                  // none until one of them knows anything
  };

  struct alignas(64) BlockState {
    Time now = 0;  // it never goes back, since later blocks reuse the slot's shared memory
    ThreadId first_thread = 0;
    ThreadId first_of_cluster = 0;
    Time started = 0;  // the same for all blocks of a cluster
    Time last_barrier = 0;
    const Op* barrier_op = nullptr;
    Known known{};  // by all its threads
    std::vector<WarpState> warps{};
  };

  // What has been left at one address.
  struct Left {
    Knowledge for_device = 0;
    std::unordered_map<ThreadId, Knowledge> for_block{};  // by its cluster's first thread
  };

  struct alignas(64) Record {
    Facts facts{};
    std::unordered_map<const void*, Left> left_at{};
  };

  WarpState& state_of(const Warp& warp) { return blocks_[warp.block->slot].warps[warp.index]; }
  const WarpState& state_of(const Warp& warp) const {
    return blocks_[warp.block->slot].warps[warp.index];
  }
  LaneState& state_of(const Warp& warp, unsigned lane);
  Record& record_of(const Block& block) { return records_[scope_.record_of(block.slot)]; }

  // Successive phases of a cluster's barrier leave what they hand over at different addresses.
  static const void* address_of_phase(const Cluster& cluster, unsigned phase) {
    return phase % 2 == 0 ? &cluster.phase : &cluster.live_threads;
  }

  static void merge(Facts& facts, Known& into, const Known& from);
  Knowledge gather_for_warp(const Warp& warp);
  Knowledge gather(const Warp& warp, unsigned lane, Knowledge of_warp);
  void read(const Warp& warp, unsigned lane, const Op& op, ByScope left);

  const Scope& scope_;
  Time launch_start_ = 1;
  std::vector<BlockState> blocks_;  // by slot
  std::vector<Record> records_;
};

}  // namespace warplab::sim
