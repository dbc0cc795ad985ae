// The cp.async copies into a block's shared memory that nothing has waited for yet.
#pragma once

#include <map>

#include "simulator/checks/knowledge.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

class CopiesInFlight {
 public:
  struct Copy {
    Region* region;
    std::uint32_t offset;
    std::uint32_t bytes;
    unsigned thread;  // of its block
    std::uint32_t group = 0;
    Time time = 0;  // from which on it counts as a store of that thread
  };
  using Copies = std::vector<Copy>;

  bool is_unused() const { return threads_.empty(); }

  void start(Copy copy);
  void commit(unsigned thread) { ++of(thread).groups; }

  // The barrier object's present phase now waits for the thread's copies.
  void hand_over(unsigned thread, const std::uint8_t* barrier, Time time);

  // Each of these returns the copies that have arrived.
  Copies wait(unsigned thread, std::uint64_t groups_left, Time time);
  Copies test(const std::uint8_t* barrier);
  Copies end_block();

 private:
  struct Thread {
    Copies copies;
    std::uint32_t groups = 0;
  };
  using Phase = std::pair<const std::uint8_t*, bool>;

  Thread& of(unsigned thread);

  std::vector<Thread> threads_;
  std::map<Phase, Copies> awaited_;
};

}  // namespace warplab::sim
