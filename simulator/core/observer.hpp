// The one interface through which checkers and counters watch the interpreter.
#pragma once

#include <span>

#include "simulator/core/finding.hpp"
#include "simulator/core/threads.hpp"

namespace warplab::sim {

inline constexpr unsigned kWidestAccess = 32;

// The lanes of one load, store or atomic that fall in one region. All are inside it.
struct Access {
  const Step& step;
  Region& region;
  Mask mask;
  const std::array<std::uint64_t, kLanes>& offsets;
  const std::array<std::array<std::uint8_t, kWidestAccess>, kLanes>& stored;  // for a store
};

// A shuffle, vote or the like. Its lanes may have come to it at different places in the code.
struct Exchange {
  std::span<const Step> steps;
  std::array<Mask, kLanes> sources;  // the lanes that each lane's result is made from
};

// Events come before their effect, and in one order on every run.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_launch(const Launch& /*launch*/) {}
  virtual void on_block_start(Block& /*block*/) {}
  virtual void on_block_end(const Block& /*block*/) {}

  // A run of operations that ends in a branch, a barrier or the like. The step is at its first.
  virtual void on_segment(const Step& /*step*/) {}

  // Only for warps that are marked is_watched. The mask is not yet narrowed by the op's guard.
  virtual void on_instruction(const Step& /*step*/) {}

  virtual void on_access(const Access& /*access*/) {}
  virtual void on_exchange(const Exchange& /*exchange*/) {}
  virtual void on_fence(const Step& /*step*/) {}
  virtual void on_warp_sync(const Warp& /*warp*/, Mask /*lanes*/) {}
  virtual void on_barrier(const Block& /*block*/) {}

  // A memset, or a copy from the host if `from` is null.
  virtual void on_host_write(Region& /*to*/, std::uint64_t /*offset*/, std::uint64_t /*bytes*/,
                             Region* /*from*/, std::uint64_t /*from_offset*/) {}

  // Also after a fault. `findings` holds those of the observers before this one.
  virtual void on_launch_end(std::vector<Finding>& /*findings*/) {}

  void set_number(std::size_t number) { number_ = number; }

 protected:
  // This observer's notes on the region, made on first use.
  template <class T>
  T& shadow_of(Region& region) const {
    if (region.shadows.size() <= number_) region.shadows.resize(number_ + 1);
    std::unique_ptr<Shadow>& shadow = region.shadows[number_];
    if (!shadow) shadow = std::make_unique<T>(region);
    return static_cast<T&>(*shadow);
  }

 private:
  std::size_t number_ = 0;
};

using Observers = std::vector<Observer*>;

}  // namespace warplab::sim
