#pragma once

#include "simulator/checks/happens_before.hpp"
#include "simulator/checks/stamp.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// One lane's part of an access, as far as it concerns one word or byte.
struct Visit {
  const Step& step;
  const Region& region;
  const Access* access;  // null for a bulk access
  unsigned lane;
  Stamp stamp;
  std::uint64_t offset;
  unsigned bytes;
};

// "thread 3 of block 0 reads tile[5]"
std::string describe_visit(const Visit& visit);

// The thread is as a stamp names it.
std::string describe_thread(const Launch& launch, const HappensBefore& threads, ThreadId thread);

// A warning if the two are ordered by custom.
Finding describe_race(const Stamp& earlier, const Visit& visit, Order order,
                      const HappensBefore& threads);

}  // namespace warplab::sim
