// A program that times a kernel launches it hundreds of times, and one counted run stands for all.
#pragma once

#include <unordered_map>

#include "simulator/model/engines.hpp"
#include "simulator/simulator.hpp"

namespace warplab::sim {

class Repeats {
 public:
  // Of the launches of one kernel with one shape and the same arguments.
  struct Known {
    std::string call{};
    std::uint64_t launches = 0;
    int footprints_left = 2;  // to learn whether it can be skipped; a footprint slows a launch
    Cost cost{Engine::sms};   // of the last one that was counted
    double global_bytes = 0;  // that it moves
    bool is_settled = false;  // so that further ones would cost the same
  };

  Known& of(const Kernel& kernel, const Shape& shape, const void* const* arguments);

  // Whether the program has made such a launch before, and has run for too long to count it again.
  bool can_spare(const Known& known) const;

  // Whether it has run for too long even to check a launch that it repeats.
  bool can_afford_checks() const;

  void count(const Outcome& outcome, const Card& card, Known& known);

 private:
  std::unordered_map<std::string, Known> known_;
  std::uint64_t instructions_ = 0;
};

}  // namespace warplab::sim
