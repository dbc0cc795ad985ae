#include "simulator/model/workload_building.hpp"

#include <cmath>

#include "simulator/model/instruction_timing.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

// At an H100's rate for 4,096 calls. It is a lower bound: with 65,536, each took 14 times as long.
constexpr double kPrintfNs = 290;

// Shared memory takes its part first.
std::uint64_t l1_lines(const Launch& launch) {
  const Card& card = launch.card;
  const std::uint64_t shared = launch.dynamic_shared_bytes +
                               (card.shared_kib_reserved_per_block << 10) +
                               launch.program.fixed_shared_bytes(launch.kernel);
  return ((card.l1_and_shared_kib << 10) - shared * launch.blocks_per_sm) / kLineBytes;
}

double weighted(double bytes, double scattered_bytes, const Card& card) {
  return bytes + scattered_bytes * (1 / card.scattered_efficiency - 1);
}

// The share of the threads' stacks that L2 has no room for.
double share_of_stacks_in_memory(const Launch& launch, const std::vector<InstructionUse>& usage) {
  std::uint64_t lines = 0;
  for (const InstructionUse& use : usage) {
    if (use.space == Request::Space::local) lines = std::max(lines, use.highest_line + 1);
  }
  const auto bytes = static_cast<double>(lines * kLineBytes * launch.warps_per_block() *
                                         std::min(launch.resident_blocks(), launch.grid.count()));
  return std::max(1 - launch.card.l2_usable_share * (launch.card.l2_mib << 20) / (bytes + 1), 0.0);
}

void count_signals(SampledBlock& block) {
  for (const WarpPath& path : block.warps) {
    for (const Request& request : path.requests) {
      if (request.phase == 0) continue;
      if (request.phase >= block.signals.size()) block.signals.resize(request.phase + 1);
      block.signals[request.phase] += request.signals ? 1 : 0;
    }
  }
}

}  // namespace

BuiltWorkload build_workload(const Launch& launch, const CodeMap& code, LaunchCounts& counts,
                             double printf_calls) {
  const Card& card = launch.card;
  const auto blocks = static_cast<double>(launch.grid.count());
  const double scale = blocks / static_cast<double>(counts.grid.count());

  const auto grid = std::make_shared<const GridCost>(counts.grid.finish(launch.resident_blocks()));
  WarpFollower follower(code, card);
  std::vector<SampledBlock> sample;
  for (const BlockRecord& record : counts.sample.take(*grid)) {
    SampledBlock& block = sample.emplace_back(SampledBlock{record.recorded_cost()});
    for (const WarpRecord& warp : record.warps) block.warps.push_back(follower.follow(warp));
    count_signals(block);
  }
  const auto busiest_slice = static_cast<double>(std::ranges::max(counts.atomic_cycles)) / 100;
  Workload work{.card = card,
                .code = time_instructions(code, card),
                .block_starts = {0},
                .sample = std::make_shared<const std::vector<SampledBlock>>(std::move(sample)),
                .grid = grid,
                .room = launch.room,
                .warps_per_block = launch.warps_per_block(),
                .threads_per_block = static_cast<unsigned>(launch.block.count()),
                .l1_lines = l1_lines(launch),
                .sharing_sms = blocks / std::ceil(blocks / card.sms),
                .atomics_ns = scale * busiest_slice * card.cycle_ns(),
                .printing_ns = printf_calls * kPrintfNs};
  for (const BasicBlock& block : code.blocks) {
    work.block_starts.push_back(work.block_starts.back() +
                                static_cast<std::uint32_t>(block.instructions.size()));
  }

  BuiltWorkload built{work, usage_of(work), follower.followed()};
  // While this SM has one turn at an atomic or a printf, each other SM has one too.
  for (std::size_t i = 0; i < work.code.size(); ++i) {
    const InstructionUse& use = built.usage[i];
    TimedInstruction& instruction = built.work.code[i];
    double cycles = 0;
    if (instruction.is_atomic && use.is_global())
      cycles = busiest_slice * use.lines / use.runs / static_cast<double>(counts.atomic_lines);
    if (instruction.prints && use.runs > 0) {
      cycles = kPrintfNs / card.cycle_ns() *
               (kLanes - (use.divergent_lanes + use.tail_lanes) / use.runs);
    }
    instruction.serial_cycles = static_cast<float>(cycles * work.sharing_sms);
  }
  return built;
}

// A load pays for the lines that it misses, and the stores share all other bytes. If there are too
// few stores for that, those bytes are what earlier launches wrote, and the loads share them.
void charge_device_memory(BuiltWorkload& built, const Launch& launch, const CodeMap& code,
                          const MemoryTraffic& traffic, const LaunchCounts& counts) {
  const Card& card = launch.card;
  const auto written_lines = static_cast<double>(counts.written_lines);
  built.work.memory_ns = (traffic.read_bytes + traffic.written_bytes) / card.memory_bytes_per_ns() *
                         static_cast<double>(launch.grid.count()) /
                         static_cast<double>(counts.grid.count());
  const double all_bytes =
      weighted(traffic.read_bytes + traffic.written_bytes, traffic.scattered_bytes, card);
  const double loaded_bytes = weighted(traffic.loaded_bytes, traffic.scattered_loaded_bytes, card);
  const double for_stores = std::min(all_bytes - loaded_bytes,
                                     written_lines * weighted(2 * kLineBytes, kLineBytes, card));
  const double surcharge = (all_bytes - for_stores) / std::max(loaded_bytes, 1.0);
  const double stack_share = share_of_stacks_in_memory(launch, built.usage);

  for (std::size_t i = 0; i < built.usage.size(); ++i) {
    const InstructionUse& use = built.usage[i];
    TimedInstruction& instruction = built.work.code[i];
    const bool writes = instruction.action == Action::store ||
                        instruction.action == Action::bulk_store || instruction.is_atomic;
    const double lines = use.lines / std::max(use.requests, 1.0);
    MemoryUse& memory = instruction.memory;
    if (use.space == Request::Space::local) {
      memory.missed_lines = static_cast<float>(writes ? 0 : lines * stack_share);
      memory.dram_bytes = static_cast<float>(lines * stack_share * kLineBytes);
    }
    if (!use.is_global() && use.space != Request::Space::bulk) continue;
    if (const auto found = traffic.loads.find(code.ptx[instruction.op].access);
        found != traffic.loads.end() && found->second.asked > 0) {
      const MemoryTraffic::Load& load = found->second;
      const double scale = lines / load.asked;
      memory = {
          static_cast<float>(scale * load.missed), static_cast<float>(scale * load.joined),
          static_cast<float>(scale * surcharge * weighted(load.bytes, load.scattered_bytes, card))};
    }
    if (writes) memory.dram_bytes += static_cast<float>(lines * for_stores / written_lines);
  }
}

}  // namespace warplab::sim
