#include "grader/grading/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/source_code.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/bottleneck.hpp"
#include "simulator/model/metrics.hpp"

namespace warplab {
namespace {

std::string count(double value) {
  if (value >= 1e9) return fmt::format("{:.1f} billion", value / 1e9);
  if (value >= 1e6) return fmt::format("{:.1f} million", value / 1e6);
  return fmt::format("{:.0f}", value);
}

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

struct Wording {
  std::string fact;  // the figure that shows the cause, as a clause about one call
  std::string_view why;
  std::string_view advice;  // unless the exercise's lab.yaml has its own
};

Wording wording_of(sim::Cause cause, const sim::CallTotals& call) {
  const sim::Counters& all = call.all;
  const sim::LaunchProfile& launch = call.longest;
  switch (cause) {
    case sim::Cause::printing:
      return {fmt::format("threads call printf {} times", count(all.printf_calls)),
              "All threads share one buffer for what they print.",
              "remove the printf now that the output is right, or let only one thread call it."};
    case sim::Cause::repeated_work:
      return {fmt::format("threads store {} bytes", count(all.global_store_bytes)),
              "The output is no larger, so its elements are written again and again.",
              "check each loop's start and step, so that only one thread takes each element."};
    case sim::Cause::spills:
      return {fmt::format("warps make {} requests to memory for spilled values",
                          count(all.spill_requests)),
              "A value is spilled when it does not fit in the registers that a thread may use.",
              "loosen or remove __launch_bounds__, or keep fewer values in each thread at once."};
    case sim::Cause::doubles:
      return {fmt::format("warps run {} instructions on doubles", count(all.double_instructions)),
              "A GPU has fewer units for doubles than for floats, and fewer still to convert them.",
              "use float variables, and write constants as 0.5f and not as 0.5."};
    case sim::Cause::constant_replays:
      return {fmt::format("a warp reads constant memory at {:.1f} addresses at once",
                          std::max(addresses_per_constant_read(all), 1.0)),
              "Constant memory serves one address at a time.",
              "let all lanes read the same constant, or keep such a table in shared memory."};
    case sim::Cause::atomic_contention:
      return {fmt::format("threads make {} atomics, and those in global memory take {}",
                          count(all.atomics), format_duration(launch.atomic_microseconds)),
              "Atomics on one address take turns, however many SMs the card has.",
              "combine values within the block first, so that fewer atomics reach one address."};
    case sim::Cause::tail_warps:
      return {fmt::format("blocks of {} leave {} of the lanes with no thread to run",
                          launch.block_threads, percent(tail_share(all))),
              "A warp takes as long with one lane as with 32. Rounding the block up will not help: "
              "the same lanes idle.",
              "arrange the work so that all 32 lanes of each warp have an item."};
    case sim::Cause::uncoalesced:
      return {
          fmt::format(
              "a warp's access touches {:.1f} sectors of 32 bytes on average, and uses {} of them",
              sectors_per_request(all),
              percent(
                  std::min(all.global_bytes() / std::max(32 * all.global_sectors(), 1.0), 1.0))),
          "Memory moves whole sectors, so addresses that lie apart cost a transfer each.",
          "give neighbouring threads neighbouring elements, and step by the size of the grid."};
    case sim::Cause::small_grid:
      return {
          fmt::format(
              "the grid has {} block{} of {} threads, and the GPU can run {} such blocks at once",
              count(launch.blocks), launch.blocks == 1 ? "" : "s", launch.block_threads,
              count(launch.resident_blocks)),
          "Occupancy is low, and only many warps in flight can hide the wait for memory.",
          "launch a thousand blocks or more when there is work for them."};
    case sim::Cause::small_blocks:
      return {fmt::format("the card starts {} blocks of {} threads", count(launch.blocks),
                          launch.block_threads),
              "It can start only so many blocks a second, whatever their size.",
              "use 128 to 512 threads a block."};
    case sim::Cause::divergence:
      return {fmt::format("{} of the lanes wait while others of their warp work",
                          percent(divergent_share(all))),
              "A warp runs each side of a branch in turn if any of its lanes takes it.",
              "change which thread takes which item, so that a warp's lanes take the same path."};
    case sim::Cause::slow_warp:
      return {fmt::format("in blocks of {} threads, an average warp spends {} of the block's time "
                          "finished, waiting for the slowest",
                          launch.block_threads, percent(launch.idle_warp_share)),
              "An SM gets new blocks only when a block ends, and that takes its slowest warp.",
              "use smaller blocks, or share the slow warp's work among the others."};
    case sim::Cause::imbalance:
      return {fmt::format("the SMs' block slots stand empty {} of the time",
                          percent(launch.idle_card_share)),
              "Work that is dealt out in advance ends when the unluckiest block does.",
              "split the work into more and shorter blocks, so that the card can even it out."};
    case sim::Cause::bank_conflicts:
      return {
          fmt::format("a warp's access to shared memory takes {:.1f} wavefronts on average",
                      wavefronts_per_request(all)),
          "Lanes that want different words of one bank take turns, and each turn is a wavefront.",
          "let neighbouring lanes use neighbouring words of shared memory."};
    case sim::Cause::global_table:
      return {
          fmt::format("{} of the global loads fetch an entry of a small table",
                      percent(all.table_load_requests / std::max(all.global_load_requests, 1.0))),
          "Even from the cache, each takes the place of a load of real data.",
          "compute the entries, or keep the table in registers or constant memory."};
    case sim::Cause::extra_passes:
      return {fmt::format("{} bytes move to and from device memory", count(call.dram_bytes)),
              "Data that does not fit in the caches is fetched again by each pass over it.",
              "do more with each value while it is in a register, and store only the result."};
    case sim::Cause::reloads:
      return {fmt::format(
                  "threads load {} bytes from global memory, and make {} requests to shared memory",
                  count(all.global_load_bytes), count(all.shared_load_requests)),
              "Even loads that hit L1, or go to shared memory, cannot keep up with the arithmetic.",
              "use each loaded value for more results: in larger tiles, and more for each thread."};
    case sim::Cause::thread_overhead:
      return {
          fmt::format("{} threads run {:.0f} instructions each", count(call.threads),
                      32 * all.instructions / std::max(call.threads, 1.0)),
          "Every thread pays to start, to set up and to finish, however little it does between.",
          "give each thread more elements, and launch fewer threads."};
    case sim::Cause::narrow_access:
      return {fmt::format("a warp's access moves {:.0f} bytes", bytes_per_request(all)),
              "The wait for memory is as long for few bytes as for many.",
              "load and store 16 bytes a thread, as a uint4 or a float4."};
    case sim::Cause::instructions:
      return {fmt::format("the warps run {} instructions", count(all.instructions)),
              "Loop overhead, indexing and checks count like any other instruction.",
              "cut that line's work: fixed loop bounds, no % or / by a variable, fewer checks."};
  }
  return {};
}

// Whether the call's further instructions are enough to account for most of its further time.
bool has_instructions_to_match(const sim::CallTotals& call, const sim::CallTotals& reference) {
  const double more_instructions =
      call.all.instructions / std::max(reference.all.instructions, 1.0) - 1;
  return more_instructions >= (call.microseconds / reference.microseconds - 1) / 2;
}

}  // namespace

Explanation explain_gap(const Exercise& exercise, const Comparison& profiles,
                        std::string_view source, const sim::Card& card) {
  const sim::CallTotals yours(profiles.yours);
  const sim::CallTotals reference(profiles.reference);
  const auto [cause, line] = sim::find_bottleneck(yours, reference, card);
  Wording wording = wording_of(cause, yours);
  if (cause == sim::Cause::instructions && !has_instructions_to_match(yours, reference)) {
    wording.why =
        "That is too few more to explain the gap, and the grader found no other cause. This line "
        "runs the most instructions, but the time may be lost elsewhere.";
    wording.advice =
        "look in the profile for a figure that differs from the reference's, such as occupancy. "
        "Look too for loads that wait one after another, as in a loop whose length is not fixed.";
  }
  return {std::string(name_of(cause)), line ? *line : launch_line(source, yours.longest.kernel),
          fmt::format("{}. In the reference, {}. {}", wording.fact,
                      wording_of(cause, reference).fact, wording.why),
          exercise.advice_on(name_of(cause), wording.advice)};
}

Explanation praise(const Comparison& profiles, const sim::Card& card) {
  const sim::CallTotals naive(profiles.naive);
  const sim::Cause cause =
      sim::find_bottleneck(naive, sim::CallTotals(profiles.reference), card).cause;
  return {.text =
              fmt::format("In the naive version, {}. In yours, {}.", wording_of(cause, naive).fact,
                          wording_of(cause, sim::CallTotals(profiles.yours)).fact)};
}

}  // namespace warplab
