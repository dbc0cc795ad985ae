#include "simulator/model/causes.hpp"

#include <fmt/format.h>

#include <functional>

#include "simulator/model/metrics.hpp"
#include "simulator/model/take_away.hpp"

namespace warplab::sim {
namespace {

using Call = const CallTotals&;
using Gpu = const Card&;

std::string count(double value) {
  if (value >= 1e9) return fmt::format("{:.1f} billion", value / 1e9);
  if (value >= 1e6) return fmt::format("{:.1f} million", value / 1e6);
  return fmt::format("{:.0f}", value);
}

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

// An average over all accesses would hide one bad line among good ones.
template <class Measure>
const Counters& worst_line(Call call, const Measure& measure) {
  const auto worst = std::ranges::max_element(call.lines, {}, [&](const LineCounters& line) {
    return std::invoke(measure, line.counters);
  });
  return worst == call.lines.end() || std::invoke(measure, worst->counters) == 0 ? call.all
                                                                                 : worst->counters;
}

std::string describe_grid(Call call, Gpu /*card*/) {
  const LaunchProfile& launch = call.longest;
  return fmt::format(
      "the grid has {} block{} of {} threads, and the GPU can run {} such blocks at once",
      count(launch.blocks), launch.blocks == 1 ? "" : "s", launch.block_threads,
      count(launch.resident_blocks));
}

std::string describe_occupancy(Call call, Gpu card) {
  const LaunchProfile& launch = call.longest;
  const BlockLimits limits = card.block_limits(static_cast<unsigned>(launch.block_threads),
                                               launch.registers, launch.shared_bytes);
  const bool lacks_shared_memory = limits.shared_memory < limits.registers;
  return fmt::format("with {}, occupancy is {}",
                     lacks_shared_memory
                         ? fmt::format("{} bytes of shared memory a block", launch.shared_bytes)
                         : fmt::format("{} registers a thread", launch.registers),
                     percent(launch.achieved_occupancy));
}

std::string describe_instructions(Call call, Gpu /*card*/) {
  return fmt::format("the warps run {} instructions", count(call.all.instructions));
}

constexpr auto kRows = std::to_array<CauseRow>({
    {Cause::printing, take_away_printing,
     [](Call call, Gpu) {
       return fmt::format("threads call printf {} times", count(call.all.printf_calls));
     },
     "All threads share one buffer for what they print.",
     "remove the printf now that the output is right, or let only one thread call it."},
    {Cause::repeated_work, nullptr,
     [](Call call, Gpu) {
       return fmt::format("threads store {} bytes", count(call.all.global_store_bytes));
     },
     "The output is no larger, so its elements are written again and again.",
     "check each loop's start and step, so that only one thread takes each element."},
    {Cause::spills, take_away_spills,
     [](Call call, Gpu) {
       return fmt::format(
           "warps make {} requests to local memory for {}", count(call.all.local_requests),
           2 * call.all.spill_requests >= call.all.local_requests ? "spilled values"
                                                                  : "a thread's own array");
     },
     "A value is spilled to memory when the registers run out, and an array with a variable index "
     "is never in registers.",
     "loosen __launch_bounds__ or keep fewer values at once, and index arrays only in unrolled "
     "loops."},
    {Cause::doubles, take_away_doubles,
     [](Call call, Gpu) {
       return fmt::format("warps run {} instructions on doubles",
                          count(call.all.double_instructions));
     },
     "A GPU has fewer units for doubles than for floats, and fewer still to convert them.",
     "use float variables, and write constants as 0.5f and not as 0.5."},
    {Cause::constant_replays, take_away_constant_replays,
     [](Call call, Gpu) {
       return fmt::format(
           "a warp reads constant memory at {:.1f} addresses at once",
           std::max(addresses_per_constant_read(worst_line(call, &Counters::constant_replays)),
                    1.0));
     },
     "Constant memory serves one address at a time.",
     "let all lanes read the same constant, or keep such a table in shared memory."},
    {Cause::atomic_contention, take_away_atomic_contention,
     [](Call call, Gpu) { return fmt::format("threads make {} atomics", count(call.all.atomics)); },
     "Atomics on one address take turns, however many SMs the GPU has.",
     "combine values within the block first, so that fewer atomics reach one address."},
    {Cause::global_sum, take_away_global_sum,
     [](Call call, Gpu) {
       return fmt::format("threads store {} bytes to global memory",
                          count(call.all.global_store_bytes));
     },
     "A running sum in global memory is stored again in every round, and the next loads wait for "
     "that.",
     "keep the sum in a local variable, and store it once after the loop."},
    {Cause::tail_warps, take_away_tail_warps,
     [](Call call, Gpu) {
       return fmt::format("blocks of {} leave {} of the lanes with no thread to run",
                          call.longest.block_threads, percent(tail_share(call.all)));
     },
     "A warp takes as long with one lane as with 32. Rounding the block up will not help: the same "
     "lanes idle.",
     "arrange the work so that all 32 lanes of each warp have an item."},
    {Cause::uncoalesced, take_away_uncoalesced,
     [](Call call, Gpu) {
       const Counters& line = worst_line(call, wasted_sectors);
       return fmt::format(
           "a warp's access touches {:.1f} sectors of 32 bytes, and uses {} of them",
           sectors_per_request(line),
           percent(std::min(line.global_bytes() / std::max(32 * line.global_sectors(), 1.0), 1.0)));
     },
     "Memory moves whole sectors, so addresses that lie apart cost a transfer each.",
     "let the neighbouring lanes of a warp use neighbouring addresses in that access."},
    {Cause::bank_conflicts, take_away_bank_conflicts,
     [](Call call, Gpu) {
       return fmt::format("a warp's access to shared memory takes {:.1f} wavefronts",
                          wavefronts_per_request(worst_line(call, &Counters::bank_conflicts)));
     },
     "Lanes that want different words of one bank take turns, and each turn is a wavefront.",
     "let neighbouring lanes use neighbouring words of shared memory."},
    {Cause::small_grid, take_away_small_grid, describe_grid,
     "Occupancy is low, and only many warps in flight can hide the wait for memory.",
     "launch at least as many blocks as the GPU can run at once, with less work for each."},
    {Cause::imbalance, take_away_imbalance,
     [](Call call, Gpu) {
       return fmt::format("the SMs' block slots stand empty {} of the time",
                          percent(call.longest.idle_card_share));
     },
     "Work that is dealt out in advance ends when the unluckiest block does.",
     "split the work into more and shorter blocks, so that the GPU can even it out."},
    {Cause::last_wave, take_away_last_wave, describe_grid,
     "The blocks run in waves of that many, and a last wave with few blocks leaves SMs idle.",
     "choose a grid that is a multiple of that number, or use many more and shorter blocks."},
    {Cause::small_blocks, take_away_small_blocks,
     [](Call call, Gpu) {
       return fmt::format("the GPU starts {} blocks of {} threads", count(call.longest.blocks),
                          call.longest.block_threads);
     },
     "It can start only so many blocks a second, whatever their size.",
     "use 128 to 512 threads a block."},
    {Cause::divergence, take_away_divergence,
     [](Call call, Gpu) {
       return fmt::format("{} of the lanes wait while others of their warp work",
                          percent(divergent_share(call.all)));
     },
     "A warp runs each side of a branch in turn if any of its lanes takes it.",
     "change which thread takes which item, so that a warp's lanes take the same path."},
    {Cause::slow_warp, take_away_slow_warp,
     [](Call call, Gpu) {
       return fmt::format(
           "in blocks of {} threads, an average warp spends {} of the block's time finished, "
           "waiting for the slowest",
           call.longest.block_threads, percent(call.longest.idle_warp_share));
     },
     "An SM gets new blocks only when a block ends, and that takes its slowest warp.",
     "use smaller blocks, or share the slow warp's work among the others."},
    {Cause::division, take_away_division,
     [](Call call, Gpu) {
       return fmt::format(
           "divisions and remainders are {} of the instructions",
           percent(call.all.division_instructions / std::max(call.all.instructions, 1.0)));
     },
     "A GPU has no divider, so / or % by a variable takes some 20 instructions.",
     "divide by a constant, use a mask for a power of two, or multiply by a reciprocal."},
    {Cause::global_table, take_away_global_table,
     [](Call call, Gpu) {
       return fmt::format(
           "{} of the global loads fetch an entry of a small table",
           percent(call.all.table_load_requests / std::max(call.all.global_load_requests, 1.0)));
     },
     "Even from the cache, each takes the place of a load of real data.",
     "compute the entries, or keep the table in registers or constant memory."},
    {Cause::low_occupancy, take_away_low_occupancy, describe_occupancy,
     "Occupancy is the share of an SM's warp slots that are filled, and more warps hide more "
     "waiting.",
     "let each block use less of that, so that an SM has room for more blocks."},
    {Cause::extra_copies, nullptr,
     [](Call call, Gpu) {
       return fmt::format("{} copies between the host and the GPU take {:.0f} us",
                          count(call.transfers), call.transfer_microseconds);
     },
     "The link to the host is tens of times slower than the GPU's own memory.",
     "copy the input once, keep the data on the GPU between launches, and copy only the result "
     "back."},
    {Cause::host_calls, nullptr,
     [](Call call, Gpu) {
       return fmt::format("the host waits, allocates or frees {} times", count(call.host_calls));
     },
     "The GPU idles until the host gives it the next launch.",
     "allocate nothing here, and do not wait between launches: they run in order anyway."},
    {Cause::no_overlap, nullptr,
     [](Call call, Gpu) {
       return fmt::format(
           "the busiest of the SMs and the two copy engines stands idle for {:.0f} us while "
           "another works",
           call.overlap_microseconds);
     },
     "A copy in, a kernel and a copy out can all run at once, if they are in different streams.",
     "cut the data into chunks, give neighbouring chunks different streams, and wait only at the "
     "end."},
    {Cause::many_launches, nullptr,
     [](Call call, Gpu) {
       return fmt::format("the host makes {} calls of the runtime", count(call.commands));
     },
     "A launch or a copy takes the host some microseconds, and the GPU finishes a short one before "
     "the next "
     "arrives.",
     "do more in each launch, or record the launches once in a graph and replay it."},
    {Cause::extra_passes, nullptr,
     [](Call call, Gpu) {
       return fmt::format("{} bytes move to and from device memory", count(call.dram_bytes));
     },
     "Data that does not fit in the caches is fetched again by each pass over it.",
     "do more with each value while it is in a register, and store only the result."},
    {Cause::narrow_access, take_away_narrow_access,
     [](Call call, Gpu) {
       return fmt::format("a warp's access moves {:.0f} bytes", bytes_per_request(call.all));
     },
     "An access takes as many instructions, and as long a wait, for few bytes as for many.",
     "load and store 16 bytes a thread, as a uint4 or a float4."},
    {Cause::thread_overhead, take_away_thread_overhead,
     [](Call call, Gpu) {
       return fmt::format("{} threads run {:.0f} instructions each", count(call.threads),
                          32 * call.all.instructions / std::max(call.threads, 1.0));
     },
     "Every thread pays to start, to set up and to finish, however little it does between.",
     "give each thread more elements, and launch fewer threads."},
    {Cause::serial_loads, take_away_serial_loads,
     [](Call call, Gpu) {
       return fmt::format("each warp stops {} times to wait for a load",
                          count(call.longest.waits_for_loads));
     },
     "Loads that start together share one wait, but here a load starts only when the one before "
     "has arrived.",
     "start several loads before you use the first: let the loop count from 0 to a constant, and "
     "unroll it."},
    {Cause::loop_overhead, take_away_loop_overhead, describe_instructions,
     "Many of them only count a loop's rounds, or work out what each round needs.",
     "give the loop bounds that the compiler knows, so that it can unroll it."},
    {Cause::reloads, take_away_reloads,
     [](Call call, Gpu) {
       return fmt::format(
           "threads load {} bytes from global memory, and make {} requests to shared memory",
           count(call.all.global_load_bytes), count(call.all.shared_load_requests));
     },
     "Even loads that hit L1, or go to shared memory, cannot keep up with the arithmetic.",
     "use each loaded value for more results: in larger tiles, and more for each thread."},
    {Cause::barriers, take_away_barriers,
     [](Call call, Gpu) {
       return fmt::format("each warp meets its block at {:.0f} barriers",
                          32 * call.all.barriers / std::max(call.threads, 1.0));
     },
     "At a barrier, every warp waits for the slowest.",
     "do more between two barriers, and use shuffles for the steps within a warp."},
    {Cause::instructions, nullptr, describe_instructions,
     "No cause that the model tried explains most of the gap.",
     "look at the lines that take the time, and for a way to do their work in fewer instructions."},
});

static_assert(kRows.size() == kCauseNames.size() &&
              std::ranges::is_sorted(kRows, {}, &CauseRow::cause));

}  // namespace

std::span<const CauseRow> cause_rows() { return kRows; }

}  // namespace warplab::sim
