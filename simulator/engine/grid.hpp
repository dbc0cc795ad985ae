// Runs a launch's blocks on the host's cores, in such a way that their number changes no result.
#pragma once

#include <functional>

#include "simulator/engine/crew.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

struct Schedule {
  unsigned cores = 1;

  // A block hangs if it takes this many instructions and none of its warps ends.
  std::uint64_t hang_instructions = 100'000'000;

  // The launch stops once it has taken more instructions than this.
  std::uint64_t budget = ~std::uint64_t{0};

  // No later block runs.
  std::uint64_t most_blocks = ~std::uint64_t{0};

  // These run on the calling thread, one after another. Sorted, and whole clusters.
  std::vector<std::uint64_t> pinned{};

  // Called often, on the calling thread, with the number of blocks that have started.
  std::function<void(std::uint64_t)> on_progress{};

  std::uint64_t count(const Launch& launch) const {
    return std::min(launch.grid.count(), most_blocks);
  }
};

struct OverBudget {};

struct GridRun {
  const Launch& launch;
  const Schedule& schedule;
  Memory& memory;
  const Observers& observers;
  Crew& crew;
};

// How many blocks can be resident at once: Block::slot stays below this.
unsigned slots_of(const Launch& launch, const Schedule& schedule);

// Returns the instructions that it took. Throws Fault, OverBudget, or what an observer throws.
std::uint64_t run_grid(const GridRun& run);

// For a kernel that communicates. run_grid calls it.
std::uint64_t run_in_rounds(const GridRun& run);

}  // namespace warplab::sim
