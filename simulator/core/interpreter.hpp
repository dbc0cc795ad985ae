// Runs one warp for a while.
#pragma once

#include "simulator/core/observer.hpp"

namespace warplab::sim {

// The decoder lays out code so that a join comes after all that leads to it. So lanes that have
// parted meet again if the path that is furthest behind always runs first.
class Interpreter {
 public:
  // See Schedule for next_needed.
  Interpreter(Memory& memory, const Observers& observers, const std::uint32_t* next_needed)
      : memory_(memory), observers_(observers), next_needed_(next_needed) {}

  enum class Outcome { ran, spun, blocked };

  // Returns once the warp has had its turn, has ended, must wait, or spins on a flag.
  Outcome run(Warp& warp);

 private:
  void run_segment(Warp& warp, std::size_t path);
  void finish_segment(const Step& step, std::size_t index);
  void call(const Step& step, std::size_t index);

  Memory& memory_;
  const Observers& observers_;
  const std::uint32_t* next_needed_;
};

}  // namespace warplab::sim
