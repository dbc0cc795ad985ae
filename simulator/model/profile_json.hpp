#pragma once

#include <nlohmann/json.hpp>

#include "simulator/model/profile.hpp"
#include "simulator/model/timeline.hpp"

namespace warplab::sim {

// Format 1 has its own keys for two of the counters.
inline std::string json_key(const CounterInfo& counter) {
  if (counter.value == &Counters::shared_load_wavefronts) return "shared_load_passes";
  if (counter.value == &Counters::shared_store_wavefronts) return "shared_store_passes";
  return std::string(counter.name);
}

inline void to_json(nlohmann::json& json, const Counters& counters) {
  for (const CounterInfo& counter : kCounters)
    json[json_key(counter)] = std::llround(counters.*counter.value);
}

// A stored result lacks the counters that were declared after it was written.
inline void from_json(const nlohmann::json& json, Counters& counters) {
  for (const CounterInfo& counter : kCounters)
    counters.*counter.value = json.value(json_key(counter), 0.0);
}

inline void to_json(nlohmann::json& json, const BusyShares& busy) {
  for (std::size_t unit = 0; unit < kUnits; ++unit)
    json[std::string(kUnitNames[unit][0])] = busy.shares[unit];
}

inline void from_json(const nlohmann::json& json, BusyShares& busy) {
  for (std::size_t unit = 0; unit < kUnits; ++unit)
    busy.shares[unit] = json.value(std::string(kUnitNames[unit][0]), 0.0);
}

inline void to_json(nlohmann::json& json, const Stalls& stalls) {
  for (std::size_t i = 0; i < kStallNames.size(); ++i)
    json[std::string(kStallNames[i].key)] = std::llround(stalls.cycles[i]);
}

inline void from_json(const nlohmann::json& json, Stalls& stalls) {
  for (std::size_t i = 0; i < kStallNames.size(); ++i)
    stalls.cycles[i] = json.value(std::string(kStallNames[i].key), 0.0);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LineCounters, file, line, counters, microseconds,
                                                stalls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Saving, cause, file, line, microseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockTimes, index, start, warp_ends, idle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    LaunchProfile, kernel, blocks, block_threads, resident_blocks, counters, lines, first_blocks,
    microseconds, start_microseconds, atomic_microseconds, idle_warp_share, idle_card_share,
    longest_block, is_cut_short, is_from_machine_code, busy, bound, error, l1_hit_rate, l2_hit_rate,
    dram_bytes, registers, shared_bytes, achieved_occupancy, waits_for_loads, stalls, savings,
    count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaneRun, working, instructions, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarpTrace, warp, lanes, runs, is_cut_short)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AccessSample, array, line, is_load, bytes, wavefronts, lanes,
                                   addresses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SmTimeline, number, blocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sketch, kernel, warps, global, shared, timelines, block_slots,
                                   sms, timelines_are_whole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelineEntry, name, engine, stream, start_ns, end_ns, obstacle,
                                   lost_ns, call, queued_ns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Profile, launches, microseconds, sketch, host_calls,
                                                host_microseconds, commands, launch_microseconds,
                                                transfers, transfer_microseconds,
                                                overlap_microseconds, timeline)

}  // namespace warplab::sim
