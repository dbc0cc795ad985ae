// A program that times a kernel launches it hundreds of times, and one checked run stands for all.
#pragma once

#include <unordered_set>

#include "simulator/simulator.hpp"

namespace warplab::sim {

class Repeats {
 public:
  // Whether the program has run for long, and has already made a launch of this kernel with this
  // shape and these arguments.
  bool can_spare(const Kernel& kernel, const Shape& shape, const void* const* arguments);

  void count(const Outcome& outcome) { instructions_ += outcome.instructions; }

 private:
  std::unordered_set<std::string> seen_;
  std::uint64_t instructions_ = 0;
};

}  // namespace warplab::sim
