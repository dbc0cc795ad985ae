#pragma once

#include "simulator/checks/happens_before.hpp"
#include "simulator/checks/stamp.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// One lane's part of an access, as far as it concerns one word or byte.
struct Visit {
  const Access& access;
  unsigned lane;
  Stamp stamp;
  std::uint64_t offset;
  unsigned bytes;
};

// A warning if the two are ordered by custom.
Finding describe_race(const Stamp& earlier, const Visit& visit, Order order,
                      const HappensBefore& threads);

}  // namespace warplab::sim
