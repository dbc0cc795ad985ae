// Numbers the phases of one block's barrier objects, and of its barriers that only some warps use,
// so that the model knows which signals each wait is for. The number 0 stands for none.
#pragma once

#include <limits>
#include <map>
#include <utility>

#include "simulator/isa/barrier_object.hpp"
#include "simulator/isa/lanes.hpp"

namespace warplab::sim {

class Phases {
 public:
  // Each of these is called before the signal or the test takes effect.
  std::uint16_t signalled_at(const std::uint8_t* barrier_object) {
    Barrier& barrier = object_at(barrier_object);
    return barrier.present != 0 ? barrier.present : barrier.present = next();
  }
  std::uint16_t last_ended_at(const std::uint8_t* barrier_object) {
    return object_at(barrier_object).ended;
  }

  std::uint16_t joined_at(unsigned number, unsigned threads) {
    Barrier& barrier = numbered_[number];
    if (barrier.arrived == 0) barrier.present = next();
    barrier.arrived = barrier.arrived + kLanes >= threads ? 0 : barrier.arrived + kLanes;
    return barrier.present;
  }

 private:
  struct Barrier {
    std::uint16_t present = 0;
    std::uint16_t ended = 0;
    bool parity = false;   // of an object
    unsigned arrived = 0;  // threads, at a numbered one
  };

  std::uint16_t next() { return count_ < std::numeric_limits<std::uint16_t>::max() ? ++count_ : 0; }

  Barrier& object_at(const std::uint8_t* place) {
    Barrier& barrier = objects_[place];
    const bool parity = BarrierObject::at(place).parity != 0;
    if (std::exchange(barrier.parity, parity) != parity)
      barrier.ended = std::exchange(barrier.present, 0);
    return barrier;
  }

  std::map<const std::uint8_t*, Barrier> objects_;
  std::map<unsigned, Barrier> numbered_;
  std::uint16_t count_ = 0;
};

}  // namespace warplab::sim
