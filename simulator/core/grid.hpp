// Runs a launch: starts its blocks, and gives the resident ones their turns.
#pragma once

#include <functional>
#include <optional>

#include "simulator/core/observer.hpp"

namespace warplab::sim {

struct Schedule {
  // The next block to start. If this is empty, all start, in order.
  std::function<std::optional<std::uint64_t>()> next_block{};

  // Few, so that their state stays in the host's cache. More start if all of them spin.
  unsigned resident_blocks = 4;

  // A launch hangs if this many steps go by and no warp ends.
  std::uint64_t hang_steps = 100'000'000;

  // If set, only these operations run: for each, the first from it on that must.
  const std::uint32_t* next_needed = nullptr;
};

// Throws Fault or Unsupported.
void run_grid(const Launch& launch, const Schedule& schedule, Memory& memory,
              const Observers& observers);

}  // namespace warplab::sim
