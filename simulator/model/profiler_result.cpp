// From the profiler's counts to a launch's profile.

#include <algorithm>
#include <map>

#include "simulator/model/bound.hpp"
#include "simulator/model/profiler.hpp"

namespace warplab::sim {
namespace {

// Fitted. A kernel that has not run lately waits for its code, its arguments and its page tables.
constexpr double kColdTrips = 4.7;

double flop_of(const Op& op) {
  const Instruction& instruction = op.instruction;
  if (op.is_auxiliary || !instruction.type.is_float() || instruction.type.bytes < 4) return 0;
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::fma || opcode == Opcode::mad) return 2;
  return opcode == Opcode::add || opcode == Opcode::sub || opcode == Opcode::mul ? 1 : 0;
}

bool uses_doubles(const Op& op) {
  const auto is_double = [](const Type& type) { return type.is_float() && type.is_wide(); };
  return op.kind == Kind::compute && !op.is_auxiliary && op.instruction.opcode != Opcode::mov &&
         (is_double(op.instruction.type) || is_double(op.instruction.source_type));
}

}  // namespace

void Profiler::Totals::add(Totals& other) {
  for (std::size_t i = 0; i < visits.size(); ++i) {
    visits[i].count += other.visits[i].count;
    visits[i].active_lanes += other.visits[i].active_lanes;
    visits[i].tail_lanes += other.visits[i].tail_lanes;
    accesses[i].add(other.accesses[i]);
    requests[i].all += other.requests[i].all;
    requests[i].starting_a_group += other.requests[i].starting_a_group;
  }
  costs.add(other.costs);
  for (std::size_t slice = 0; slice < kL2Slices; ++slice) atomics[slice] += other.atomics[slice];
  for_l2.add(other.for_l2);
  std::ranges::move(other.for_l1, std::back_inserter(for_l1));
}

void Profiler::gather_lines(LaunchProfile& profile, const Totals& totals, double scale) const {
  const Program& program = launch_.program;
  std::map<SourceLine, Counters> lines;
  for (std::uint32_t first = code_.first_pc(); first < code_.end_pc(); ++first) {
    const Visits& visits = totals.visits[first - code_.first_pc()];
    if (visits.count == 0) continue;
    const auto count = static_cast<double>(visits.count);
    const auto active = static_cast<double>(visits.active_lanes);
    const SegmentCost& segment = code_.segment(first);
    for (std::uint32_t pc = first; pc <= segment.end; ++pc) {
      const Op& op = program.ops[pc];
      if (op.is_auxiliary && !op.is_piece) continue;
      Counters counters = totals.accesses[pc - code_.first_pc()];
      counters.ptx_instructions = op.is_auxiliary ? 0 : count;
      counters.flop = active * flop_of(op);
      counters.double_instructions = uses_doubles(op) ? count : 0;
      counters.printf_calls = op.prints ? active : 0;
      counters.tensor_multiplications = count * op.product.multiplications();
      counters.texture_requests = op.kind == Kind::texture ? count : 0;
      counters.barriers = op.kind == Kind::barrier ? count : 0;
      lines[op.source].add(counters, scale);
    }
    // ptxas moves instructions between segments, so their lines need not be this one's.
    const auto tail = static_cast<double>(visits.tail_lanes);
    const Counters of_one{.instructions = count,
                          .active_lanes = active,
                          .divergent_lanes = kLanes * count - active - tail,
                          .tail_lanes = tail};
    for (const auto& [pc, instructions] : segment.origins) {
      if (instructions > 0) lines[program.ops[pc].source].add(of_one, scale * instructions);
    }
    if (segment.load_store_instructions > 0)
      lines[program.ops[first].source].load_store_instructions +=
          scale * count * segment.load_store_instructions;
    if (segment.spill_requests > 0)
      lines[program.ops[first].source].spill_requests += scale * count * segment.spill_requests;
  }
  for (const auto& [source, counters] : lines) {
    profile.lines.push_back({program.files[source.file], static_cast<int>(source.line), counters});
    profile.counters.add(counters);
  }
}

void Profiler::describe_first_blocks(LaunchProfile& profile, const CardRun& run,
                                     double wait_ns) const {
  for (std::size_t i = 0; i < first_warp_ends_.size(); ++i) {
    std::vector<double> ends;
    for (const auto& [clock, waits] : first_warp_ends_[i]) ends.push_back(clock + waits * wait_ns);
    const double start = run.spans[i].start;
    const double length = run.spans[i].end - start;
    const double stretch = length / *std::max_element(ends.begin(), ends.end());
    BlockTimes times{static_cast<double>(i), start / 1e3, {}, length / 1e3};
    for (const double end : ends) {
      times.warp_ends.push_back((start + stretch * end) / 1e3);
      times.idle -= stretch * end / static_cast<double>(ends.size()) / 1e3;
    }
    times.idle = std::max(times.idle, 0.0);
    profile.first_blocks.push_back(std::move(times));
  }
}

Profiler::Result Profiler::finish(L2Cache& l2) {
  const Card& card = launch_.card;
  LaunchProfile profile{.kernel = launch_.name,
                        .blocks = static_cast<double>(launch_.grid.count()),
                        .block_threads = static_cast<double>(launch_.block.count()),
                        .resident_blocks = static_cast<double>(launch_.resident_blocks()),
                        .is_from_machine_code = code_.is_from_machine_code};
  Totals& totals = totals_of(0);
  for (std::size_t core = 1; core < totals_.size(); ++core) {
    if (totals_[core]) totals.add(*totals_[core]);
  }
  for (const std::unique_ptr<BlockState>& block : blocks_) {
    if (!block || !block->is_running) continue;
    profile.is_cut_short = true;
    finish_block(*block, totals);
  }
  const bool is_whole_grid = totals.costs.count() == launch_.grid.count();
  const double scale = profile.blocks / static_cast<double>(totals.costs.count());
  gather_lines(profile, totals, scale);

  const BlockCost sum = totals.costs.sum();
  const L1Traffic l1 = replay_on_l1(std::move(totals.for_l1), launch_);
  const MemoryTraffic traffic =
      l2.replay(std::move(totals.for_l2), launch_.resident_blocks(),
                1 - l1.missed_sectors() / std::max(l1.loaded_sectors, 1.0), is_whole_grid);
  const MemoryCost memory(launch_, code_, sum.global, totals.requests, l1, traffic);
  GridCost::Timing timing =
      totals.costs.play(card, {launch_.room, launch_.warps_per_block()}, memory);
  const double cycle = card.cycle_ns() / 1e3;
  profile.atomic_microseconds =
      scale * static_cast<double>(*std::ranges::max_element(totals.atomics)) * cycle / 100;
  profile.microseconds = (card.further_launch_ns +
                          (l2.meets(&launch_.kernel) ? kColdTrips * card.memory_latency_ns : 0)) /
                             1e3 +
                         std::max({timing.run.nanoseconds / 1e3, profile.atomic_microseconds,
                                   printing_microseconds(profile)});
  profile.start_microseconds = profile.blocks / card.sms * card.block_start_cycles * cycle;
  profile.idle_card_share = timing.run.idle_share;
  profile.idle_warp_share = timing.idle_warp_share;
  profile.longest_block = timing.longest_block;
  profile.l1_hit_rate = memory.l1_hit_rate;
  profile.l2_hit_rate = memory.l2_hit_rate;
  profile.dram_bytes = scale * (traffic.read_bytes + traffic.written_bytes);
  const Needs needs = memory.charge(sum).needs;
  for (std::size_t unit = 0; unit < kUnits; ++unit) {
    // Only the SMs that have a block count: for L2 and the memory, their shares make up the whole.
    profile.busy.shares[unit] = scale * needs[unit] / 1e3 /
                                std::min<double>(card.sms, profile.blocks) / profile.microseconds;
  }
  name_bound(profile, card);
  if (is_whole_grid) describe_first_blocks(profile, timing.run, memory.wait_ns);
  return {std::move(profile), std::move(timing.run)};
}

}  // namespace warplab::sim
