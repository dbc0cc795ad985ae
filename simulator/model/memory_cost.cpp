#include "simulator/model/memory_cost.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

// An SM's own link to L2 carries this many times its part of what L2 can serve.
constexpr double kLinkToL2 = 2;

// Latencies vary, so a wait grows by this share each time that the lines of a group double, and
// each time that the warps at a barrier do. Both are fitted.
constexpr double kSlowerLine = 0.02;
constexpr double kSlowerWarp = 0.10;

double share_of(double part, double whole, double otherwise) {
  return whole > 0 ? std::min(part / whole, 1.0) : otherwise;
}

double busy_sms(const Launch& launch) {
  return static_cast<double>(std::min<std::uint64_t>(launch.card.sms, launch.grid.count()));
}

template <class Load>
Load figures_of(const std::map<std::uint32_t, Load>& loads, std::uint32_t pc) {
  const auto found = loads.find(pc);
  return found == loads.end() ? Load() : found->second;
}

struct Wait {
  double count = 0;   // of the group's runs
  double chance = 0;  // that one waits for L2
  double lines = 0;   // that it then waits for
  double missed = 0;  // the share of those that miss L2
  double joined = 0;
};

Wait wait_of(const LoadGroup& group, const CodeCost& code, const std::vector<Requests>& requests,
             const L1Traffic& l1, const MemoryTraffic& traffic) {
  Wait wait;
  double waiting = 0;
  for (const auto& [pc, runs] : group.loads) {
    const Requests& made = requests[pc - code.first_pc()];
    const double count = runs * static_cast<double>(made.all);
    const L1Traffic::Load in_l1 = figures_of(l1.loads, pc);
    const MemoryTraffic::Load in_l2 = figures_of(traffic.loads, pc);
    const double lines = count * (in_l1.requests > 0 ? in_l1.awaited_lines / in_l1.requests : 1);
    wait.count = group.spans_rounds ? wait.count + runs * static_cast<double>(made.starting_a_group)
                                    : std::max(wait.count, count);
    waiting += count * share_of(in_l1.waiting_requests, in_l1.requests, 1);
    wait.lines += lines;
    wait.missed += lines * share_of(in_l2.missed, in_l2.asked, 0);
    wait.joined += lines * share_of(in_l2.joined, in_l2.asked, 0);
  }
  if (waiting == 0 || wait.count == 0) return {};
  wait.missed /= wait.lines;
  wait.joined /= wait.lines;
  wait.chance = std::min(waiting / wait.count, 1.0);
  wait.lines /= wait.chance * wait.count;
  return wait;
}

}  // namespace

double l2_cycle_ns(const Launch& launch) {
  return launch.card.cycle_ns() * std::max(busy_sms(launch) / launch.card.sms, 1 / kLinkToL2);
}

MemoryCost::MemoryCost(const Launch& launch, const CodeCost& code, const GlobalUse& asked,
                       const std::vector<Requests>& requests, const L1Traffic& l1,
                       const MemoryTraffic& traffic) {
  const Card& card = launch.card;
  // Whatever comes from memory has missed L1, though the sampled SMs may not have seen it.
  const double l1_miss_rate = std::max(share_of(l1.missed_sectors(), l1.loaded_sectors, 1),
                                       share_of(traffic.missed_sectors, asked.loaded_sectors, 0));
  const double l2_miss_rate =
      share_of(traffic.missed_sectors, l1_miss_rate * asked.loaded_sectors, 1);
  l1_hit_rate = 1 - l1_miss_rate;
  l2_hit_rate = 1 - l2_miss_rate;

  const double warps = launch.warps_per_block();
  const double waits = std::max(asked.mean_waits * warps, 1e-9);
  for (const LoadGroup& group : code.groups()) {
    const Wait wait = wait_of(group, code, requests, l1, traffic);
    if (wait.count == 0) continue;
    const double late = 1 - std::pow(1 - std::min(wait.missed + wait.joined, 1.0), wait.lines);
    const double latency = std::lerp(card.l2_latency_ns, card.memory_latency_ns, late);
    const double share = wait.count * wait.chance / waits;
    wait_ns += share *
               std::max(latency * (1 + kSlowerLine * std::log2(wait.lines)) - group.hidden_ns, 0.0);
    // Loads that start early enough have all arrived when they are needed.
    const double hidden = std::clamp(2 * group.hidden_ns / latency - 1, 0.0, 1.0);
    stalling -= share * hidden;
    barrier_ns += share * (1 - hidden) * latency * kSlowerWarp *
                  std::log2(std::max(warps * share_of(asked.mean_waits, asked.waits, 1), 1.0));
  }

  const double sector_cycles = kSectorBytes / card.l2_bytes_per_sm_cycle;
  double l2_cycles = 0;
  for (unsigned sectors = 1; sectors <= kSectorsPerLine; ++sectors)
    l2_cycles += l1.lines_by_missed_sectors[sectors] *
                 std::max(card.l2_request_cycles, sectors * sector_cycles);
  of_loaded_sector[l2_cache] = l1_miss_rate * l2_cycle_ns(launch) *
                               (l2_cycles > 0 ? l2_cycles / l1.missed_sectors() : sector_cycles);
  of_loaded_sector[miss_queue] =
      l1_miss_rate * share_of(l1.missed_lines(), l1.missed_sectors(), 1.0 / kSectorsPerLine) *
      std::lerp(card.l2_latency_ns, card.memory_latency_ns, l2_miss_rate) / card.misses_in_flight;
  const double bytes = traffic.read_bytes + traffic.written_bytes +
                       traffic.scattered_bytes * (1 / card.scattered_efficiency - 1);
  of_loaded_sector[device_memory] = of_stored_sector[device_memory] =
      bytes * busy_sms(launch) / card.memory_bytes_per_ns() /
      std::max(asked.loaded_sectors + asked.stored_sectors, 1.0);
}

BlockCost MemoryCost::charge(BlockCost block) const {
  const GlobalUse& use = block.global;
  block.waiting = use.waits * wait_ns + use.barriers * barrier_ns;

  // Warps that meet, or end, after each wait all wait at once, and then all queue for the SM at
  // once.
  const double own_queue =
      std::max(
          *std::max_element(block.needs.begin(), block.needs.begin() + miss_queue) - block.latency,
          0.0) *
      share_of(use.phases, use.waits, 0) * std::max(stalling, 0.0);
  const double usual_delay = use.mean_waits * wait_ns + use.barriers * barrier_ns + own_queue;
  block.mean_warp_end += usual_delay;
  block.first_warp_end += usual_delay;
  block.latency += block.waiting + own_queue;
  for (std::size_t unit = 0; unit < kUnits; ++unit)
    block.needs[unit] +=
        use.loaded_sectors * of_loaded_sector[unit] + use.stored_sectors * of_stored_sector[unit];
  return block;
}

}  // namespace warplab::sim
