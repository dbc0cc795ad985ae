#include "simulator/model/take_away.hpp"

#include <cmath>

#include "simulator/model/traffic.hpp"
#include "simulator/model/trials.hpp"

namespace warplab::sim {
namespace {

using Timed = const TimedInstruction&;
using Use = const InstructionUse&;

// Remedies that give a thread more to do are tried with this many elements, loads or rounds at
// once.
constexpr unsigned kBatch = 4;
constexpr float kOncePerBatch = 1.0F / kBatch;

constexpr unsigned kMostUnrolledRounds = 64;
constexpr unsigned kWidestAccessBytes = 16;
constexpr unsigned kUsualBlockThreads = 256;

void leave_out(TimedInstruction& instruction, Use /*use*/) { instruction.share = 0; }
void run_once_per_batch(TimedInstruction& instruction, Use /*use*/) {
  instruction.share = kOncePerBatch;
}
void leave_as_it_is(TimedInstruction& /*instruction*/, Use /*use*/) {}
void resolve_conflicts(TimedInstruction& instruction, Use /*use*/) {
  instruction.has_no_conflicts = true;
}

double runs_of(Timed /*instruction*/, Use use) { return use.runs; }
double barrier_arrivals(Timed instruction, Use use) {
  return instruction.action == Action::barrier ? use.runs : 0;
}
bool is_mostly(double part, Use use) { return 2 * part > use.requests; }
bool loads_global(Timed instruction, Use use) {
  return use.is_global() && instruction.action != Action::store && !instruction.is_atomic;
}

// Index arithmetic, comparisons, branches and the reading of arguments.
bool is_bookkeeping(Timed instruction) {
  return !instruction.depends.on_data &&
         (instruction.action == Action::read_index || instruction.action == Action::load_constant ||
          (instruction.action == Action::compute && !instruction.is_floating));
}

// A store, or a load whose bytes come from device memory and not from a cache.
bool streams(Timed instruction, Use use) {
  return use.is_global() && (instruction.action == Action::store ||
                             instruction.memory.dram_bytes * use.requests > use.bytes / 2);
}

std::uint64_t blocks_in_wave(const Workload& work) {
  return std::uint64_t{work.card.sms} * work.resident_blocks();
}

// Too few blocks to give every SM one, or half of those that it holds.
bool has_small_grid(const Workload& work) {
  return work.grid->blocks < work.card.sms || 2 * work.grid->blocks <= blocks_in_wave(work);
}

void fill_gpu(Trial& trial) {
  trial.blames_launch = trial.fills_gpu = true;
  for (TimedInstruction& instruction : trial.work.code)
    instruction.serial_cycles *= static_cast<float>(trial.work.card.sms / trial.work.sharing_sms);
  trial.work.sharing_sms = trial.work.card.sms;
}

// As if `factor` blocks were one.
void merge_blocks(Workload& work, double factor) {
  work.card.block_start_cycles /= factor;
  if (work.room.blocks == work.card.blocks_per_sm) work.room.blocks = work.room.warps;
}

}  // namespace

void take_away_printing(Trial& trial) {
  if (trial.work.printing_ns == 0) return;
  trial.work.printing_ns = 0;
  // The threads that print need not be in the sample.
  for (std::uint32_t i = 0; i < trial.work.code.size(); ++i) {
    if (!trial.work.code[i].prints) continue;
    trial.blame.emplace_back(i, 1 + trial.usage[i].runs);
    trial.work.code[i].share = 0;
  }
}

void take_away_spills(Trial& trial) {
  if (trial.work.printing_ns > 0) return;  // printf's arguments go through local memory
  trial.change([](Timed instruction, Use use) { return instruction.is_local ? use.runs : 0; },
               [](TimedInstruction& instruction, Use) {
                 instruction.share = 0;
                 instruction.memory = {};
               });
}

void take_away_doubles(Trial& trial) {
  const auto float_cycles =
      static_cast<float>(kLanes * kSchedulersPerSm / trial.work.card.fp32_lanes);
  trial.change(
      [](Timed instruction, Use use) {
        return instruction.is_double ? use.runs * instruction.pipe_cycles : 0;
      },
      [&](TimedInstruction& instruction, Use) {
        // What is not arithmetic is a conversion.
        if (instruction.pipe != fp64_pipe) instruction.share = 0;
        instruction.pipe = fp32_pipe;
        instruction.pipe_cycles = float_cycles;
        instruction.issue_cycles = 1;
        instruction.stall_cycles = (instruction.stall_cycles + 1) / 2;
      });
}

void take_away_constant_replays(Trial& trial) {
  trial.change(
      [](Timed, Use use) {
        return use.space == Request::Space::constant ? use.cycles - use.least_cycles : 0;
      },
      resolve_conflicts);
}

// Each warp, or each block in shared memory, combines its values first.
void take_away_atomic_contention(Trial& trial) {
  trial.work.atomics_ns = 0;
  trial.change([](Timed instruction,
                  Use use) { return instruction.is_atomic ? use.cycles + use.sectors : 0; },
               [](TimedInstruction& instruction, Use use) {
                 instruction.has_no_conflicts = true;
                 instruction.serial_cycles = 0;
                 if (use.is_global()) instruction.share = 1.0F / kLanes;
               });
}

// With the stores gone, the compiler can also start the loop's loads together.
void take_away_global_sum(Trial& trial) {
  const auto repeats = [](Timed, Use use) {
    return is_mostly(use.of_stored, use) ? use.of_stored : 0;
  };
  if (trial.total(repeats) < kBatch * trial.sampled_warps()) return;
  trial.change(repeats, leave_out);
  trial.work.loads_per_wait = kBatch;
}

void take_away_tail_warps(Trial& trial) {
  const double idle =
      trial.total([](Timed, Use use) { return use.tail_lanes; }) / (kLanes * trial.total(runs_of));
  // Full warps do not help a grid that is too small to fill the GPU.
  if (idle < 0.05 || has_small_grid(trial.work)) return;
  trial.blames_launch = trial.work.packs_tail_lanes = true;
  merge_blocks(trial.work, 1 / (1 - idle));
}

void take_away_uncoalesced(Trial& trial) {
  trial.change(
      [](Timed instruction, Use use) {
        // A shifted start costs each request one sector, which is no fault.
        const double wasted = use.sectors - use.bytes / kSectorBytes - use.requests;
        const bool is_spread =
            wasted > use.bytes / kSectorBytes / 2 || use.cycles > 3 * use.least_cycles;
        return use.is_global() && !instruction.is_atomic && is_spread
                   ? (instruction.action == Action::store ? 2 : 1) * (wasted + use.lines)
                   : 0;
      },
      [](TimedInstruction& instruction, Use use) {
        const auto wanted = static_cast<float>(use.bytes / use.requests);
        MemoryUse& memory = instruction.memory;
        instruction.is_coalesced = true;
        memory.dram_bytes = std::min(memory.dram_bytes, wanted);
        memory.missed_lines =
            std::min(memory.missed_lines, memory.dram_bytes / std::min<float>(wanted, kLineBytes));
        memory.joined_lines = 0;
      });
}

void take_away_bank_conflicts(Trial& trial) {
  trial.change(
      [](Timed instruction, Use use) {
        return use.space == Request::Space::shared && !instruction.is_atomic
                   ? use.cycles - use.least_cycles
                   : 0;
      },
      resolve_conflicts);
}

void take_away_small_grid(Trial& trial) {
  if (has_small_grid(trial.work)) fill_gpu(trial);
}

void take_away_imbalance(Trial& trial) {
  if (!has_small_grid(trial.work) && trial.work.grid->has_unequal_blocks()) fill_gpu(trial);
}

void take_away_last_wave(Trial& trial) {
  const Workload& work = trial.work;
  const double waves =
      static_cast<double>(work.grid->blocks) / static_cast<double>(blocks_in_wave(work));
  if (!has_small_grid(work) && !work.grid->has_unequal_blocks() && waves < 0.9 * std::ceil(waves))
    fill_gpu(trial);
}

void take_away_small_blocks(Trial& trial) {
  Workload& work = trial.work;
  if (2 * work.threads_per_block >= kUsualBlockThreads || has_small_grid(work)) return;
  trial.blames_launch = true;
  merge_blocks(work, static_cast<double>(kUsualBlockThreads) / (work.warps_per_block * kLanes));
}

void take_away_divergence(Trial& trial) {
  const auto idle = [](Timed, Use use) { return use.divergent_lanes; };
  if (trial.total(idle) < 0.1 * kLanes * trial.total(runs_of)) return;
  trial.change(idle, leave_as_it_is);
  trial.work.packs_divergent_lanes = true;
}

void take_away_slow_warp(Trial& trial) {
  Workload& work = trial.work;
  if (work.grid->mean.mean_warp_end > 0.6 * work.grid->mean.length) return;
  work.frees_each_warp = true;
  work.room.blocks = work.room.warps;
  trial.change(runs_of, leave_as_it_is);
}

// A multiplication and a shift stay, which are about a tenth of the instructions.
void take_away_division(Trial& trial) {
  trial.change([](Timed instruction, Use use) { return instruction.is_division ? use.runs : 0; },
               [](TimedInstruction& instruction, Use) { instruction.share = 0.1F; });
}

// The compiler can know the entries only in an unrolled loop. A loop that does nothing but go
// through the table is set-up.
void take_away_global_table(Trial& trial) {
  const double warps = trial.sampled_warps();
  const auto of_table = [&](Timed instruction, Use use) {
    const bool is_set_up = use.runs > 2 * warps && !instruction.is_in_working_loop;
    return is_mostly(use.of_table, use) && !is_set_up ? use.of_table : 0;
  };
  if (trial.total(of_table) < kBatch * warps) return;
  take_away_loop_overhead(trial);
  trial.blame.clear();
  trial.change(of_table, leave_out);
}

// A block with less shared memory can fill the SM. Fewer registers can at best double its warps.
void take_away_low_occupancy(Trial& trial) {
  Workload& work = trial.work;
  const unsigned before = work.resident_blocks();
  if (work.grid->blocks <= blocks_in_wave(work)) return;
  const bool lacks_shared_memory = work.room.blocks == before;
  work.room = {work.card.blocks_per_sm,
               lacks_shared_memory ? work.room.warps
                                   : std::min(2 * work.room.warps, work.card.warps_per_sm)};
  trial.blames_launch = 2 * work.resident_blocks() >= 3 * before;
}

// One access of 16 bytes takes the place of several, with their indices, checks and waits.
void take_away_narrow_access(Trial& trial) {
  const auto narrow_bytes = [](Timed instruction, Use use) {
    const double of_lane = use.bytes / std::max(use.requests * kLanes, 1.0);
    return streams(instruction, use) && !instruction.is_atomic && of_lane >= 0.5 && of_lane <= 2 &&
                   use.sectors < use.bytes / kSectorBytes + 1.5 * use.requests
               ? use.bytes
               : 0;
  };
  const double bytes = trial.total(narrow_bytes);
  if (2 * bytes < trial.total([](Timed, Use use) { return use.is_global() ? use.bytes : 0; }))
    return;
  const double requests = trial.total([&](Timed instruction, Use use) {
    return narrow_bytes(instruction, use) > 0 ? use.requests : 0;
  });
  if (requests == 0) return;
  const double factor = std::round(kWidestAccessBytes * kLanes * requests / bytes);
  for (TimedInstruction& instruction : trial.work.code) {
    if (is_bookkeeping(instruction)) instruction.share = static_cast<float>(1 / factor);
  }
  trial.change(narrow_bytes, [&](TimedInstruction& instruction, Use) {
    instruction.share = static_cast<float>(1 / factor);
  });
  trial.work.card.block_start_cycles /= factor;
}

// Set-up is what is the same for every element. What a block's threads do together counts too if it
// comes before they load their elements, or if it only adds those up.
void take_away_thread_overhead(Trial& trial) {
  Workload& work = trial.work;
  const double warps = trial.sampled_warps();
  double loaded = 0;
  double loaded_late = 0;
  double stored = 0;
  bool has_loop = false;  // with accesses that differ from thread to thread
  for (std::size_t i = 0; i < work.code.size(); ++i) {
    Timed one = work.code[i];
    Use use = trial.usage[i];
    if (!use.is_global() || is_mostly(use.of_table, use)) continue;
    const bool is_in_loop = one.depends.on_own_index && use.runs > 2 * warps;
    if (is_in_loop && streams(one, use)) return;  // each thread has many elements already
    has_loop |= is_in_loop;
    (loads_global(one, use) ? loaded : stored) += use.bytes;
    loaded_late += loads_global(one, use) && one.follows_exchange ? use.bytes : 0;
  }
  if (work.grid->blocks < kBatch * blocks_in_wave(work)) return;
  const bool prepares_together = !has_loop && 2 * loaded_late > loaded;
  const bool adds_up = !has_loop && !prepares_together && stored * kLanes < loaded;

  // A block that meets at many barriers could meet as often over more elements.
  if (!has_loop && trial.total(barrier_arrivals) > 2 * kBatch * warps) {
    trial.change(
        [](Timed one, Use use) { return one.follows_exchange && !use.is_global() ? use.runs : 0; },
        run_once_per_batch);
  }
  trial.change(
      [&](Timed one, Use use) {
        const bool is_same_for_all =
            !one.depends.on_own_index && !one.depends.on_data && !one.is_in_working_loop &&
            (one.action == Action::compute || one.action == Action::load_constant ||
             (use.is_global() && use.runs > 2 * warps));
        const bool is_together = one.follows_exchange ? adds_up : prepares_together;
        return is_same_for_all || is_together || one.action == Action::read_index ? use.runs : 0;
      },
      [](TimedInstruction& instruction, Use) {
        instruction.share = kOncePerBatch * kOncePerBatch;
      });
  work.card.block_start_cycles /= kBatch;
  if (adds_up) work.loads_per_wait = 2;
}

void take_away_serial_loads(Trial& trial) {
  if (trial.before.sm.long_waits < 3 * trial.sampled_warps()) return;
  trial.work.loads_per_wait = kBatch;
  trial.change(
      [](Timed instruction, Use use) {
        return loads_global(instruction, use) && !instruction.depends.on_itself
                   ? use.requests * (1 + instruction.memory.dram_bytes / kLineBytes)
                   : 0;
      },
      leave_as_it_is);
}

// A short loop with fixed bounds is unrolled, and loses what it computes from its counter alone.
void take_away_loop_overhead(Trial& trial) {
  const double warps = trial.sampled_warps();
  const auto overhead = [&](Timed instruction, Use use) {
    return instruction.is_in_working_loop && use.runs <= kMostUnrolledRounds * warps &&
                   is_bookkeeping(instruction) && !instruction.depends.on_own_index &&
                   !instruction.is_division
               ? use.runs
               : 0;
  };
  if (trial.total(overhead) > 0.05 * trial.total(runs_of)) trial.change(overhead, leave_out);
}

// A thread that computes several results from each value that it loads makes fewer loads.
void take_away_reloads(Trial& trial) {
  const auto shared_bytes = [&](Action action) {
    return trial.total([&](Timed one, Use use) {
      return one.action == action && (use.space == Request::Space::shared || action == Action::copy)
                 ? use.bytes
                 : 0;
    });
  };
  const bool rereads_shared = shared_bytes(Action::load) >
                              kBatch * (shared_bytes(Action::store) + shared_bytes(Action::copy));
  const double loaded =
      trial.total([](Timed one, Use use) { return loads_global(one, use) ? use.bytes : 0; });
  const double fetched = trial.total([](Timed one, Use use) {
    return loads_global(one, use) ? use.requests * one.memory.dram_bytes : 0;
  });
  trial.change(
      [&](Timed instruction, Use use) {
        if (use.space == Request::Space::shared)
          return rereads_shared && instruction.action == Action::load && !instruction.is_atomic
                     ? use.cycles
                     : 0;
        // Loads from scattered addresses cannot be shared between results.
        const bool is_regular =
            !instruction.depends.address_on_data && !is_mostly(use.of_table, use);
        return loaded > kBatch * fetched && loads_global(instruction, use) && is_regular
                   ? use.cycles
                   : 0;
      },
      run_once_per_batch);
}

// Some barriers are needed, so this keeps one in four.
void take_away_barriers(Trial& trial) {
  if (trial.total(barrier_arrivals) < kBatch * trial.sampled_warps()) return;
  trial.change(barrier_arrivals, run_once_per_batch);
}

}  // namespace warplab::sim
