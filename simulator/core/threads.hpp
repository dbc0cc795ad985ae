// The state of a running launch: its blocks, their warps, and the paths that a warp's lanes take.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "simulator/core/memory.hpp"
#include "simulator/core/program.hpp"

namespace warplab::sim {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  Dim3 position_of(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }
};

struct Launch {
  const Program& program;
  const Function& kernel;
  std::string name;  // as the user wrote it
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes = 0;
  unsigned blocks_per_multiprocessor = 1;
  const Region& parameters;
};

// One activation of a function. Its registers and its locals start at these offsets.
struct Frame {
  std::uint32_t function = 0;
  std::uint32_t first_row = kTransferRows;
  std::uint32_t first_local = 0;
  std::uint32_t return_to = 0;

  bool operator==(const Frame&) const = default;
};

// Lanes of a warp that are at the same place.
struct Path {
  enum class State : std::uint8_t { ready, spinning, at_barrier, at_collective };

  std::uint32_t pc = 0;
  Mask mask = 0;
  State state = State::ready;
  Frame frame{};
  std::vector<Frame> callers{};
};

struct Block;

struct Warp {
  Block* block = nullptr;
  unsigned index = 0;  // in its block
  unsigned place = 0;  // among all resident warps; reused by later blocks
  Mask lanes = 0;      // that exist
  Mask alive = 0;
  std::array<Row, 3> thread_index{};
  std::vector<Row> registers;
  std::vector<Path> paths;
  std::unique_ptr<Region> local;  // the lanes' stacks, one after another
  unsigned idle_polls = 0;        // reads of a flag or a lock since it last changed anything
  std::uint64_t steps = 0;
  bool is_watched = false;  // set by an observer that needs on_instruction for it
};

struct Block {
  const Launch* launch = nullptr;
  std::uint64_t index = 0;
  Dim3 position;
  unsigned place = 0;  // among the resident blocks; reused by later ones
  unsigned live_threads = 0;
  std::array<unsigned, 16> arrived{};  // threads at each barrier
  std::vector<Warp> warps;
  std::vector<std::unique_ptr<Region>> shared;  // by Program::shared_variables; null if unused
};

// One operation, about to be run by some lanes of a warp.
struct Step {
  const Op* op;
  Warp* warp;
  Mask mask;
  Frame frame;
  std::array<Row*, 3> banks;

  Row* rows(Slot slot) const { return banks[static_cast<std::size_t>(slot.bank)] + slot.row; }

  std::uint64_t value(Slot slot, unsigned lane) const {
    const Row* at = rows(slot);
    return slot.is_wide ? std::uint64_t{at[1][lane]} << 32 | at[0][lane] : at[0][lane];
  }
  void set(Slot slot, unsigned lane, std::uint64_t value) const {
    Row* at = rows(slot);
    at[0][lane] = static_cast<std::uint32_t>(value);
    if (slot.is_wide) at[1][lane] = static_cast<std::uint32_t>(value >> 32);
  }

  // Those of the lanes for which the op's guard holds.
  Mask enabled(Mask lanes) const {
    if (!op->is_guarded) return lanes;
    const Mask set = nonzero_lanes(*rows(op->guard));
    return lanes & (op->guard_is_negated ? ~set : set);
  }

  const Launch& launch() const { return *warp->block->launch; }
  std::uint32_t pc() const { return static_cast<std::uint32_t>(op - launch().program.ops.data()); }
};

inline Step step_of(Warp& warp, const Path& path) {
  const Program& program = warp.block->launch->program;
  // Nothing writes to the constants: the decoder makes no output of them.
  Row* constants = const_cast<Row*>(program.constants.data());
  return {&program.ops[path.pc],
          &warp,
          path.mask,
          path.frame,
          {warp.registers.data() + path.frame.first_row, constants, warp.registers.data()}};
}

}  // namespace warplab::sim
