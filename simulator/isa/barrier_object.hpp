// The 64 bits of an mbarrier object, as the simulator keeps them in shared memory.
#pragma once

#include <cstdint>
#include <cstring>

namespace warplab::sim {

struct BarrierObject {
  enum State : std::uint8_t { live = 1, invalidated = 3 };  // any other is not initialized

  // A phase ends when both `pending` and `bytes` are 0.
  std::uint64_t pending : 20;   // arrivals
  std::uint64_t expected : 20;  // arrivals of each phase
  std::int64_t bytes : 21;      // that were announced, less those that have come
  std::uint64_t state : 2;
  std::uint64_t parity : 1;  // of the phase that has not ended

  static BarrierObject at(const std::uint8_t* place) {
    BarrierObject object{};
    std::memcpy(&object, place, sizeof object);
    return object;
  }
};

static_assert(sizeof(BarrierObject) == sizeof(std::uint64_t));

}  // namespace warplab::sim
