// The state of a running launch: its blocks, their batches of warps, and the paths that lanes take.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "simulator/card/card.hpp"
#include "simulator/engine/address_pattern.hpp"
#include "simulator/engine/memory.hpp"
#include "simulator/engine/prefetcher.hpp"
#include "simulator/engine/shared_layout.hpp"
#include "simulator/isa/program.hpp"

namespace warplab::sim {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  Dim3 position_of(std::uint64_t index) const {
    if (index < x) return {static_cast<std::uint32_t>(index), 0, 0};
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
  unsigned blocks_per_sm = 1;
  const Region& parameters;
  const Card& card;
  std::uint64_t grid_workspace = 0;  // an address, if the launch is cooperative
  Room room{};
  unsigned shown_sms = card.sms;  // see Settings

  // Usually the warps that are earliest in the code run first and as far as they can, and blocks
  // that communicate keep in step. In the opposite order, the warps that are latest in the code run
  // first, a loop gives way after each round that sets a flag, and each block runs far ahead of the
  // next. Correct code gives the same results in both.
  bool is_in_opposite_order = false;

  // In blocks. Without one, each block is a cluster by itself.
  std::optional<Dim3> cluster{};
  SharedLayout shared{};

  unsigned cluster_size() const { return cluster ? static_cast<unsigned>(cluster->count()) : 1; }

  // Blocks are numbered cluster by cluster, and by their ranks within each.
  Dim3 position_of_block(std::uint64_t index) const {
    if (!cluster) return grid.position_of(index);
    const auto [x, y, z] = *cluster;
    const Dim3 outer = Dim3{grid.x / x, grid.y / y, grid.z / z}.position_of(index / cluster_size());
    const Dim3 inner = cluster->position_of(index % cluster_size());
    return {outer.x * x + inner.x, outer.y * y + inner.y, outer.z * z + inner.z};
  }

  std::uint64_t resident_blocks() const {
    return std::max<std::uint64_t>(std::uint64_t{card.sms} * blocks_per_sm / cluster_size(), 1) *
           cluster_size();
  }
  unsigned warps_per_block() const {
    return static_cast<unsigned>((block.count() + kLanes - 1) / kLanes);
  }
};

// One activation of a function. Its registers and its locals start at these offsets.
struct Frame {
  std::uint32_t function = 0;
  std::uint32_t first_home = 0;
  std::uint32_t first_local = 0;
  std::uint32_t return_to = 0;

  bool operator==(const Frame&) const = default;
};

// Lanes of a batch that are at the same operation.
struct Path {
  enum class State : std::uint8_t { ready, spinning, at_barrier, at_collective, awaiting };

  Masks masks{};
  std::uint32_t pc = 0;
  State state = State::ready;
  bool is_resuming = false;  // observers have seen it enter its segment
  std::uint8_t barrier = 0;  // at which it waits
  Frame frame{};
  std::vector<Frame> callers{};
};

// Registers and the memory behind them. Growing moves no values.
class RegisterFile {
 public:
  void grow_to(std::size_t count, unsigned warps);
  Register* data() { return registers_.data(); }
  Register& operator[](std::size_t index) { return registers_[index]; }

 private:
  std::vector<Register> registers_;
  std::vector<std::vector<Row>> storage_;
};

struct Block;

struct Batch {
  Block* block = nullptr;
  unsigned first_warp = 0;  // of the block's
  unsigned warps = 0;
  Masks lanes{};  // that exist
  Masks alive{};
  Masks arrived_in_cluster{};  // at its barrier, in the present phase
  std::vector<Path> paths;

  RegisterFile own;               // see BatchRow
  RegisterFile frames;            // those of the running functions, one after another
  std::unique_ptr<Region> local;  // the threads' stacks, one after another
  PatternCache patterns;
  Prefetcher prefetcher;

  std::uint64_t instructions = 0;
  unsigned polls = 0;          // reads of a flag or a lock since it last gave way
  unsigned idle_polls = 0;     // the latest ones, of one address, that changed nothing
  bool has_signalled = false;  // it has set a flag or a counter since it last gave way
  std::uint64_t last_polled = 0;
  std::optional<std::size_t> suspended;  // the path that waits to run an ordered operation
  Mask watched_warps = 0;                // set by an observer that needs on_instruction for them
};

struct Warp {
  Block* block = nullptr;
  Batch* batch = nullptr;
  unsigned index = 0;  // in its block

  unsigned in_batch() const { return index % kBatchWarps; }
  Mask lanes() const { return batch->lanes[in_batch()]; }
  Mask alive() const { return batch->alive[in_batch()]; }
};

class Observer;
using Observers = std::vector<Observer*>;

struct Cluster;

struct Block {
  Cluster* cluster = nullptr;
  unsigned rank = 0;  // in its cluster
  const Launch* launch = nullptr;
  Register* constants = nullptr;
  std::uint64_t index = 0;
  unsigned slot = 0;  // among the resident blocks; reused by later ones
  unsigned core = 0;  // of the host, that runs it now
  Observers observers;
  bool is_checked = false;  // set by an observer that may come to watch its warps

  unsigned live_threads = 0;
  std::array<unsigned, 16> arrived{};  // threads at each barrier
  std::vector<Batch> batches;
  std::vector<Warp> warps;
  std::vector<std::unique_ptr<Region>>
      shared;  // by Program::shared_variables; null if unused or another name
};

// Blocks that can reach each other's shared memory. They start together, and one core runs them
// all.
struct Cluster {
  std::vector<std::unique_ptr<Block>> blocks;  // by rank
  unsigned live_threads = 0;
  unsigned phase = 0;          // how often its barrier has opened
  unsigned expired_waits = 0;  // since a wait for a barrier object last succeeded

  // A warp instruction is one step, or several if it uses memory.
  std::uint64_t instructions = 0;
  std::uint64_t instructions_at_last_end = 0;  // of a warp
  bool has_spun = false;  // in its last turn, it gave way while it polled one address

  Block& first() const { return *blocks.front(); }
  void move_to(unsigned core) {
    for (const std::unique_ptr<Block>& block : blocks) block->core = core;
  }
};

// One operation, about to be run by some lanes of one warp.
struct Step {
  const Op* op;
  Warp* warp;
  Mask mask;
  Frame frame;
  Banks banks;

  const Row& row(RegisterRef ref) const { return banks.find(ref)->of(warp->in_batch()); }

  std::uint64_t value(RegisterRef ref, unsigned lane) const {
    return (ref.is_wide ? std::uint64_t{row(ref.high())[lane]} << 32 : 0) | row(ref)[lane];
  }
  void set(RegisterRef ref, unsigned lane, std::uint64_t value) const {
    Register* const to = banks.find(ref);
    for (unsigned half = 0; half < (ref.is_wide ? 2U : 1U); ++half) {
      to[half].spread(warp->batch->warps);
      to[half].rows[warp->in_batch()][lane] = static_cast<std::uint32_t>(value >> 32 * half);
    }
  }

  // Those of the lanes for which the op's guard holds.
  Mask enabled() const {
    if (!op->is_guarded) return mask;
    const Mask set = nonzero_lanes(row(op->guard));
    return mask & (op->guard_is_negated ? ~set : set);
  }

  const Launch& launch() const { return *warp->block->launch; }
  std::uint32_t pc() const { return static_cast<std::uint32_t>(op - launch().program.ops.data()); }
};

// The same for some lanes of a batch.
struct BatchStep : Issue {
  const Op* op;
  Batch* batch;
  Frame frame;
  Mask warps;  // that have a lane
  unsigned threads;

  // There must be a lane.
  void narrow_to(const Masks& lanes) {
    masks = lanes;
    warps = lanes.warps();
    threads = lanes.threads();
    first_warp = first_lane(warps);
    last_warp = last_lane(warps);
  }

  Block& block() const { return *batch->block; }
  Step of_warp(unsigned warp) const {
    return {op, &block().warps[batch->first_warp + warp], masks[warp], frame, banks};
  }
  Step of_first_warp() const { return of_warp(first_warp); }
  std::uint32_t pc() const {
    return static_cast<std::uint32_t>(op - block().launch->program.ops.data());
  }
};

inline BatchStep step_of(Batch& batch, const Path& path) {
  BatchStep step;
  step.banks = {
      {batch.frames.data() + path.frame.first_home, batch.block->constants, batch.own.data()}};
  step.first_local = path.frame.first_local;
  step.clock = batch.instructions;
  step.op = &batch.block->launch->program.ops[path.pc];
  step.batch = &batch;
  step.frame = path.frame;
  step.narrow_to(path.masks);
  return step;
}

// Those of the path's lanes that are in `lanes` leave it for one of their own, which is returned.
inline Path& split_off(Batch& batch, std::size_t path, const Masks& lanes) {
  batch.paths.push_back(Path(batch.paths[path]));
  batch.paths[path].masks = batch.paths[path].masks.without(lanes);
  batch.paths.back().masks = batch.paths.back().masks.without(batch.paths[path].masks);
  return batch.paths.back();
}

}  // namespace warplab::sim
