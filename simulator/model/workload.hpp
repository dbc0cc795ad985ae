// All that a launch's time depends on: its machine code, the path of each warp of one SM through
// that code, and what the other blocks weigh. A cause of slowness is tried by changing a copy.
#pragma once

#include <memory>
#include <vector>

#include "simulator/card/card.hpp"
#include "simulator/model/grid_cost.hpp"
#include "simulator/model/machine_code.hpp"
#include "simulator/model/units.hpp"

namespace warplab::sim {

enum class Action : std::uint8_t {
  compute,
  load,  // from any memory but constant; also an atomic whose result is used
  store,
  copy,  // asynchronous, from global to shared memory
  load_constant,
  shuffle,
  read_index,
  sample_texture,
  barrier,
  commit_copies,
  await_copies,
  fence,
  block_fence,
  warpgroup_product,
  await_products,
  // Each of these takes a request, which may name a phase.
  bulk_load,
  bulk_store,
  signal,               // an arrival at a barrier object, or at a barrier of some of the warps
  signal_after_copies,  // the same, once the warp's cp.async copies are done
  await_phase,          // at such a barrier, this is an arrival too
};

// What an instruction's operands were computed from.
struct Dependence {
  bool on_own_index = false;  // threadIdx or blockIdx
  bool on_data = false;       // loaded from an address that depends on those
  bool address_on_data = false;
  bool on_itself = false;  // a load whose address comes from its own earlier result
};

// For one run of an instruction that uses global memory, on average over the whole grid.
struct MemoryUse {
  float missed_lines = 0;  // that come from device memory
  float joined_lines = 0;  // that another SM has just asked device memory for
  float dram_bytes = 0;    // both ways; scattered bytes count as more
};

struct TimedInstruction {
  std::uint32_t op = 0;  // that it was made from, as PtxIndex numbers them
  Action action = Action::compute;
  Unit pipe = issue_unit;  // if it needs none
  std::uint8_t stall_cycles = 1;
  std::uint8_t waits_for = 0;
  std::uint8_t result_scoreboard = kScoreboards;
  std::uint8_t operand_scoreboard = kScoreboards;
  std::uint8_t copies_left = 0;  // the groups that a wait for copies or products leaves in flight
  bool closes_group = false;     // of wgmma products
  bool yields = false;
  bool takes_request = false;
  bool is_for_shared = false;  // so it goes through the queue for shared memory
  bool is_local = false;       // a spill, or an access to a thread's own array
  bool is_division = false;    // or a part of one
  bool is_uniform = false;     // it has one result for the whole warp
  bool is_floating = false;
  bool is_double = false;
  bool is_atomic = false;
  bool prints = false;
  bool follows_exchange = false;    // a barrier or a shuffle comes before it in the code
  bool is_in_working_loop = false;  // its innermost loop does more than set-up
  Dependence depends{};
  float issue_cycles = 1;
  float pipe_cycles = 0;    // of one scheduler's part of the pipe
  float shared_cycles = 0;  // for a wgmma product to read its operands
  float serial_cycles = 0;  // of something that serves the whole GPU in turn
  MemoryUse memory{};

  // These change when a cause is taken away.
  float share = 1;  // of its runs that take place
  bool is_coalesced = false;
  bool has_no_conflicts = false;
};

// The sectors that one warp's access wants of one cache line.
struct LineUse {
  std::uint64_t line : 60;
  std::uint64_t sectors : 4;
};

// What one run of an instruction asks of memory.
struct Request {
  enum class Space : std::uint8_t { none, global, past_l1, local, shared, constant, bulk };

  // For a bulk copy, these two are the lines that arrive in the SM, and those that it asks L2 for.
  float cycles = 0;         // of L1, or of the constant cache
  float least_cycles = 0;   // if it had no conflicts and were coalesced
  std::uint16_t phase = 0;  // of a barrier, that it signals or awaits; a block numbers them from 1
  std::uint16_t bytes = 0;  // that its lanes want
  std::uint8_t lines = 0;   // in WarpPath::lines
  std::uint8_t turns = 0;   // that an atomic takes in L2
  Space space = Space::none;
  bool signals : 1 = false;
  bool is_of_table : 1 = false;   // one sector of a small buffer
  bool is_of_stored : 1 = false;  // the same warp has just stored to that address
};

// One warp's run of one basic block.
struct PathStep {
  std::uint32_t block = 0;
  std::uint8_t round = 0;  // how often the warp has run the block before, modulo 256
  std::uint8_t active_lanes = 0;
  std::uint8_t tail_lanes = 0;
};

struct WarpPath {
  std::vector<PathStep> steps{};
  std::vector<Request> requests{};  // one for each run of an instruction that takes one
  std::vector<LineUse> lines{};
};

struct SampledBlock {
  BlockCost cost{};  // of the part that was recorded
  std::vector<WarpPath> warps{};
  std::vector<unsigned> signals{};  // that each phase gets from these warps
};

struct Workload {
  Card card{};
  std::vector<TimedInstruction> code{};
  std::vector<std::uint32_t> block_starts{};  // in `code`, and its end
  std::shared_ptr<const std::vector<SampledBlock>> sample{};
  std::shared_ptr<const GridCost> grid{};
  Room room{};
  unsigned warps_per_block = 1;
  unsigned threads_per_block = 1;
  std::uint64_t l1_lines = 1;
  double sharing_sms = 1;  // L2 and device memory serve this many times the sampled SM's blocks
  bool is_cold = false;    // its code and arguments are in no cache

  // What the whole grid needs of things that serve all SMs. No launch is shorter than any of them.
  double memory_ns = 0;
  double atomics_ns = 0;  // in the busiest slice of L2
  double printing_ns = 0;

  // These change when a cause is taken away.
  unsigned loads_per_wait = 1;
  bool packs_divergent_lanes = false;
  bool packs_tail_lanes = false;
  bool frees_each_warp = false;  // as if it were a block by itself

  unsigned resident_blocks() const { return std::min(room.blocks, room.warps / warps_per_block); }
};

}  // namespace warplab::sim
