#include "simulator/model/bottleneck.hpp"

#include <algorithm>
#include <functional>

#include "simulator/model/bound.hpp"
#include "simulator/model/metrics.hpp"

namespace warplab::sim {
namespace {

template <class Measure>
int worst_line(const CallTotals& call, const Measure& measure) {
  const auto worst = std::ranges::max_element(
      call.lines, {}, [&](const auto& line) { return std::invoke(measure, line.second); });
  return worst == call.lines.end() ? 0 : worst->first;
}

bool has_more_threads(const CallTotals& call, const CallTotals& reference) {
  return call.threads > 1.8 * reference.threads;
}

double resident_threads(const LaunchProfile& launch) {
  return std::min(launch.blocks, launch.resident_blocks) * launch.block_threads;
}

// The part of the memory system's time that goes to sectors which the lanes did not need.
double wasted_on_sectors(const CallTotals& call) {
  const auto& busy = call.longest.busy.shares;
  return call.microseconds *
         std::max({busy[l1_pipe], busy[miss_queue], busy[l2_cache], busy[l2_stores],
                   busy[device_memory]}) *
         wasted_sectors(call.all) / std::max(call.all.global_sectors(), 1.0);
}

// The part of the memory system's time that goes to values which did not fit in registers.
double spent_on_spills(const CallTotals& call) {
  const auto& busy = call.longest.busy.shares;
  return call.microseconds * std::max({busy[l1_pipe], busy[l2_cache], busy[l2_stores]}) *
         call.all.spill_requests / std::max(call.all.load_store_instructions, 1.0);
}

// Conversions to and from double share the special function unit's pipe.
double spent_on_doubles(const CallTotals& call) {
  const auto& busy = call.longest.busy.shares;
  return call.all.double_instructions > 0
             ? call.microseconds * std::max(busy[fp64_pipe], busy[special_pipe])
             : 0;
}

struct Loss {
  Cause cause;
  double microseconds;  // beyond what the same cause costs the reference
  std::optional<int> line = std::nullopt;
};

// Where two causes each explain the whole gap, the earlier one in this list is named.
std::vector<Loss> estimate_losses(const CallTotals& call, const CallTotals& reference,
                                  const Card& card) {
  const LaunchProfile& launch = call.longest;
  const bool fills_card = launch.blocks >= launch.resident_blocks;
  // The time that the call's further operations of one kind take of a unit, spread over the SMs.
  const auto extra = [&](auto count, double cycles_each) {
    return (std::invoke(count, call.all) - std::invoke(count, reference.all)) * cycles_each *
           card.cycle_ns() / card.sms / 1e3;
  };
  // The time lost if a share of it is idle, against the reference's share.
  const auto idling = [&](double share, double reference_share) {
    return call.microseconds * (1 - (1 - share) / std::max(1 - reference_share, 1e-9));
  };
  const auto worst = [&](auto measure) { return worst_line(call, measure); };

  std::vector<Loss> losses;
  if (call.all.printf_calls > 0) {
    // A call costs its instructions too, and they are many.
    const bool is_common = call.all.printf_calls > call.threads / 100;
    losses.push_back({Cause::printing,
                      is_common ? call.microseconds : printing_microseconds(launch),
                      worst(&Counters::printf_calls)});
  }
  if (call.all.global_store_bytes > 4 * reference.all.global_bytes()) {
    losses.push_back(
        {Cause::repeated_work,
         call.microseconds * (1 - reference.all.global_bytes() / call.all.global_bytes()),
         worst(&Counters::global_store_bytes)});
  }
  // Both are measured by the whole of the unit's time, which is lost only beyond the reference's.
  const auto beyond_reference = [&](auto spent) {
    return std::min(spent(call) - spent(reference), call.microseconds - reference.microseconds);
  };
  losses.push_back(
      {Cause::spills, beyond_reference(spent_on_spills), worst(&Counters::instructions)});
  losses.push_back(
      {Cause::doubles, beyond_reference(spent_on_doubles), worst(&Counters::double_instructions)});
  losses.push_back({Cause::constant_replays,
                    extra(&Counters::constant_replays, card.constant_address_cycles),
                    worst(&Counters::constant_replays)});
  if (is_bound_by_atomics(launch)) {
    losses.push_back({Cause::atomic_contention, launch.atomic_microseconds - reference.microseconds,
                      worst(&Counters::atomics)});
  }
  // Full warps do not help a grid that is too small to fill the card.
  if (fills_card)
    losses.push_back({Cause::tail_warps, idling(tail_share(call.all), tail_share(reference.all))});
  losses.push_back({Cause::uncoalesced, wasted_on_sectors(call) - wasted_on_sectors(reference),
                    worst(wasted_sectors)});
  if (call.dram_bytes > 1.3 * reference.dram_bytes &&
      call.all.global_bytes() > 1.3 * reference.all.global_bytes()) {
    losses.push_back({Cause::extra_passes,
                      (call.dram_bytes - reference.dram_bytes) / card.memory_bytes_per_ns() / 1e3,
                      worst(&Counters::global_load_bytes)});
  }
  if (!fills_card) {
    losses.push_back(
        {Cause::small_grid,
         call.microseconds * (1 - resident_threads(launch) / resident_threads(reference.longest))});
  }
  if (launch.block_threads < 128)
    losses.push_back({Cause::small_blocks, launch.start_microseconds - reference.microseconds});
  losses.push_back({Cause::divergence,
                    idling(divergent_share(call.all), divergent_share(reference.all)),
                    worst(&Counters::divergent_lanes)});
  losses.push_back({Cause::slow_warp,
                    idling(launch.idle_warp_share, reference.longest.idle_warp_share),
                    worst(&Counters::instructions)});
  if (launch.longest_block > 1.5) {
    losses.push_back(
        {Cause::imbalance, idling(launch.idle_card_share, reference.longest.idle_card_share)});
  }
  losses.push_back({Cause::bank_conflicts, extra(&Counters::bank_conflicts, card.wavefront_cycles),
                    worst(&Counters::bank_conflicts)});
  // With many more threads, a table is read more often only because the set-up runs more often.
  if (!has_more_threads(call, reference)) {
    losses.push_back({Cause::global_table,
                      extra(&Counters::table_load_requests, card.wavefront_cycles),
                      worst(&Counters::table_load_requests)});
  }
  return losses;
}

// When nothing is wrong with how the work is done, there is simply too much of it.
Bottleneck excess_work(const CallTotals& call, const CallTotals& reference) {
  // Loads of a small table belong to each thread's set-up.
  if (call.all.global_load_bytes > 3 * reference.all.global_load_bytes &&
      2 * call.all.table_load_requests < call.all.global_load_requests &&
      call.longest.busy.shares[l1_pipe] > 0.5)
    return {Cause::reloads, worst_line(call, &Counters::instructions)};
  if (has_more_threads(call, reference))
    return {Cause::thread_overhead, worst_line(call, &Counters::instructions)};
  if (2 * bytes_per_request(call.all) < bytes_per_request(reference.all) &&
      call.all.global_requests() > 0)
    return {Cause::narrow_access, worst_line(call, &Counters::global_load_requests)};
  return {Cause::instructions, worst_line(call, &Counters::instructions)};
}

}  // namespace

CallTotals::CallTotals(const Profile& profile) : microseconds(profile.microseconds) {
  for (const LaunchProfile& launch : profile.launches) {
    all.add(launch.counters);
    dram_bytes += launch.dram_bytes;
    threads += launch.blocks * launch.block_threads;
    for (const LineCounters& line : launch.lines) lines[line.line].add(line.counters);
    if (launch.microseconds >= longest.microseconds) longest = launch;
  }
}

Bottleneck find_bottleneck(const CallTotals& call, const CallTotals& reference, const Card& card) {
  const double gap = call.microseconds - reference.microseconds;
  Bottleneck largest = excess_work(call, reference);
  double most = std::max(gap / 3, 0.02 * call.microseconds);
  for (const Loss& loss : estimate_losses(call, reference, card)) {
    if (loss.microseconds <= most) continue;
    largest = {loss.cause, loss.line};
    most = loss.microseconds;
    if (most >= 0.9 * gap) break;
  }
  return largest;
}

}  // namespace warplab::sim
