// The one interface through which checkers and counters watch the interpreter.
#pragma once

#include <span>

#include "simulator/engine/finding.hpp"
#include "simulator/engine/threads.hpp"

namespace warplab::sim {

using Offsets = std::array<std::uint64_t, kLanes>;

// A region's data, moved by a bias. Only adding an address's low half leads back into the region.
inline const std::uint8_t* displaced(const std::uint8_t* data, std::uint64_t bias) {
  return std::bit_cast<const std::uint8_t*>(std::bit_cast<std::uintptr_t>(data) + bias);
}

// The lanes of one load, store or atomic that fall in one region. All are inside it.
struct BatchAccess {
  const BatchStep& step;
  Region& region;
  const AddressPattern& pattern;
  const Register& low;  // half of the addresses
  std::uint64_t bias;   // makes that an offset in the region, or in the thread's stack

  std::uint64_t offset(unsigned warp, unsigned lane) const {
    return low.of(warp)[lane] + bias + (warp * kLanes + lane) * region.stack_bytes;
  }
  Offsets offsets(unsigned warp) const {
    Offsets all;
    for (unsigned lane = 0; lane < kLanes; ++lane) all[lane] = offset(warp, lane);
    return all;
  }
};

// One warp's part of it.
struct Access {
  Access(const BatchAccess& whole, unsigned warp)
      : whole(whole),
        step(whole.step.of_warp(warp)),
        region(whole.region),
        mask(step.mask),
        offsets(whole.offsets(warp)) {}

  const BatchAccess& whole;
  Step step;
  Region& region;
  Mask mask;
  Offsets offsets;
};

struct Stretch {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// The loads of a stretch of machine code that go through one address register. The step is at the
// stretch's first operation, and the bias lacks each load's own offset.
struct LoadGroup : BatchAccess {
  std::span<const Op* const> ops;
  Stretch extent;  // from the lowest byte that any of them reads to the highest

  BatchAccess access_of(const Op& load) const {
    return {step, region, pattern, low, bias + load.immediate};
  }
};

// What a bulk copy or a wgmma product does in one region. A product makes such accesses for the
// first lane of each of its warps.
struct BulkAccess {
  const Step& step;
  unsigned lane;
  Kind kind;  // a load, a store or an atomic
  Region& region;
  std::span<const Stretch> stretches;
  const std::uint8_t* barrier = nullptr;  // the object that is told when the copy is done

  std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (const Stretch& stretch : stretches) sum += stretch.bytes;
    return sum;
  }
};

// One warp's shuffle, vote or the like. Its lanes may have come to it at different operations.
struct Exchange {
  std::span<const Step> steps;
  std::array<Mask, kLanes> sources;  // the lanes that each lane's result is made from
};

// Blocks run on several cores at once, but each on one at a time. So an observer keeps its state by
// Block::slot, and its totals by Block::core. Events come before their effect.
class Observer {
 public:
  virtual ~Observer() = default;

  // Returns whether the observer wants this block's events.
  virtual bool on_block_start(Block& block) = 0;
  virtual void on_block_end(const Block& /*block*/) {}

  // A run of operations that ends in a branch, a barrier or the like. The step is at its first.
  virtual void on_segment(const BatchStep& /*step*/) {}

  // Only for batches that have watched_warps. The lanes are not yet narrowed by the op's guard.
  virtual void on_instruction(const BatchStep& /*step*/) {}

  // These two are for loads that are about to run as machine code. An observer can have them
  // interpreted instead, if it may need on_instruction after one of them. If none does, an observer
  // can take a group at once, and then gets no on_access for its loads.
  virtual bool needs_single_steps(const LoadGroup& /*loads*/) { return false; }
  virtual bool takes_at_once(const LoadGroup& /*loads*/) { return false; }

  virtual void on_access(const BatchAccess& /*access*/) {}
  virtual void on_bulk_access(const BulkAccess& /*access*/) {}

  // After its effect, for an atomic whose result is used.
  virtual void on_atomic_done(const BatchAccess& /*access*/) {}

  // Left out if whole warps take part and none is watched.
  virtual void on_exchange(const Exchange& /*exchange*/) {}

  virtual void on_fence(const BatchStep& /*step*/) {}
  virtual void on_warp_sync(const Warp& /*warp*/, Mask /*lanes*/) {}
  // For a barrier that only that many threads use, and for each warp as it arrives.
  virtual void on_partial_barrier(const Step& /*step*/, unsigned /*number*/, unsigned /*threads*/) {
  }
  virtual void on_barrier(const Block& /*block*/, const Op& /*barrier*/) {}
};

}  // namespace warplab::sim
