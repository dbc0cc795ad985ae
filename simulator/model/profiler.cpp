// The counting. profiler_result.cpp turns the counts into a profile.
#include "simulator/model/profiler.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// A region this small counts as a table.
constexpr std::uint64_t kTableBytes = 16 << 10;

constexpr std::size_t kDetailedBlocks = 64;

// The lanes at a warp's end that have nothing more to do, whether the launch or a guard left them
// so.
unsigned tail_lanes(const BatchStep& step) {
  const Batch& batch = *step.batch;
  Masks working = step.masks;
  for (const Path& path : batch.paths) {
    if (batch.block->launch->program.ops[path.pc].kind != Kind::exit) working |= path.masks;
  }
  unsigned idle = 0;
  for (const unsigned warp : BitsOf{step.warps}) {
    const bool is_prefix = (working[warp] & (working[warp] + 1)) == 0;
    idle += kLanes - lane_count(is_prefix ? working[warp] : batch.lanes[warp]);
  }
  return idle;
}

inline void advance(std::array<double, kBatchWarps>& clocks, Mask warps, double amount) {
  if (warps == (1U << kBatchWarps) - 1) {
    for (double& clock : clocks) clock += amount;
  } else {
    for (const unsigned warp : BitsOf{warps}) clocks[warp] += amount;
  }
}

}  // namespace

Profiler::Profiler(const Launch& launch, const Schedule& schedule, const CodeCost& code)
    : launch_(launch),
      code_(code),
      running_(schedule.count(launch)),
      l1_sample_(launch, running_),
      wavefront_ns_(launch.card.wavefront_cycles * launch.card.cycle_ns()),
      blocks_(slots_of(launch, schedule)),
      totals_(schedule.cores),
      first_warp_ends_(std::min<std::uint64_t>(kDetailedBlocks, launch.grid.count())) {}

void Profiler::make_totals(unsigned core) {
  const std::size_t ops = code_.end_pc() - code_.first_pc();
  totals_[core] = std::make_unique<Totals>(Totals{
      std::vector<Visits>(ops), std::vector<Counters>(ops), {launch_.grid.count(), running_}});
}

bool Profiler::on_block_start(Block& block) {
  std::unique_ptr<BlockState>& state = blocks_[block.slot];
  if (!state) state = std::make_unique<BlockState>();
  state->cost = {.index = block.index};
  state->is_running = true;
  state->warps = block.warps.size();
  if (l1_sample_.has(block.index))
    state->for_l1 = {block.index, decltype(BlockTrace::warps)(state->warps)};
  for (std::size_t batch = 0; batch < block.batches.size(); ++batch) {
    state->batches[batch] = {};
    state->batches[batch].clocks.fill(launch_.card.block_start_cycles * launch_.card.cycle_ns());
  }
  return true;
}

void Profiler::on_block_end(const Block& block) {
  finish_block(*blocks_[block.slot], totals_of(block.core));
}

void Profiler::finish_block(BlockState& block, Totals& totals) {
  block.is_running = false;
  BlockCost& cost = block.cost;
  for (std::size_t warp = 0; warp < block.warps; ++warp) {
    const BatchState& batch = block.batches[warp / kBatchWarps];
    const double end = batch.clocks[warp % kBatchWarps];
    const double waits = batch.waits[warp % kBatchWarps];
    cost.latency = std::max(cost.latency, end);
    cost.global.waits = std::max(cost.global.waits, waits);
    cost.mean_warp_end += end;
    cost.global.mean_waits += waits;
    if (cost.index < first_warp_ends_.size()) first_warp_ends_[cost.index].emplace_back(end, waits);
  }
  cost.mean_warp_end /= static_cast<double>(block.warps);
  cost.global.mean_waits /= static_cast<double>(block.warps);
  totals.costs.add(cost);

  for (LineRequest request : block.for_l2) {
    request.step = static_cast<std::uint32_t>(std::uint64_t{request.step} * L2Sample::kLastStep /
                                              block.batches[request.batch].global_accesses);
    totals.for_l2.keep(request);
  }
  block.for_l2.clear();
  if (!block.for_l1.warps.empty()) totals.for_l1.push_back(std::exchange(block.for_l1, {}));
}

void Profiler::on_segment(const BatchStep& step) {
  const SegmentCost& segment = code_.segment(step.pc());
  const unsigned warps = lane_count(step.warps);
  const unsigned lanes = step.threads;
  Visits& visits = totals_of(step.block().core).visits[step.pc() - code_.first_pc()];
  visits.count += warps;
  visits.active_lanes += lanes;
  if (lanes != warps * kLanes) visits.tail_lanes += tail_lanes(step);

  BatchState& batch = state_of(step);
  if (segment.loops_back) batch.in_group &= ~step.warps;
  if (segment.instructions == 0 && segment.needs[tensor_pipe] == 0) return;
  advance(batch.clocks, step.warps, segment.latency);
  Needs& needs = blocks_[step.block().slot]->cost.needs;
  for (std::size_t unit = 0; unit <= l1_pipe; ++unit) needs[unit] += warps * segment.needs[unit];
}

void Profiler::on_barrier(const Block& block) {
  auto& batches = blocks_[block.slot]->batches;
  for (const auto figures : {&BatchState::clocks, &BatchState::waits}) {
    double most = 0;
    for (std::size_t i = 0; i < block.batches.size(); ++i) {
      for (const double figure : batches[i].*figures) most = std::max(most, figure);
    }
    for (std::size_t i = 0; i < block.batches.size(); ++i) {
      for (const unsigned warp : BitsOf{block.batches[i].alive.warps()})
        (batches[i].*figures)[warp] = most;
    }
  }
}

void Profiler::on_access(const BatchAccess& access) {
  const BatchStep& step = access.step;
  Counters& counters = totals_of(step.block().core).accesses[step.pc() - code_.first_pc()];
  BlockState& block = *blocks_[step.block().slot];
  if (step.op->async == Async::copy)
    counters.async_copy_bytes += step.threads * step.op->access_bytes();
  if (step.op->kind == Kind::atomic) count_atomic(access, counters, block);
  if (access.region.space == Space::global) return count_global(access, counters, block);
  if (access.region.space != Space::shared && access.region.space != Space::local)
    return count_constant(access, counters, block);
  if (step.op->kind == Kind::atomic || code_.access(step.pc()).bytes == 0) return;
  access.region.space == Space::shared ? count_shared(access, counters, block)
                                       : count_local(access, block);
}

void Profiler::count_shared(const BatchAccess& access, Counters& counters,
                            BlockState& block) const {
  const BatchStep& step = access.step;
  const unsigned warps = lane_count(step.warps);
  const unsigned bytes = std::max<unsigned>(code_.access(step.pc()).bytes, access.pattern.bytes);
  const std::uint32_t analysis = access.pattern.analysis;
  auto& patterns = block.patterns[step.batch->first_warp / kBatchWarps];
  KnownPattern& known = patterns[analysis % patterns.size()];
  if (analysis == 0 || analysis != known.analysis || bytes != known.bytes) {
    // An offset can move narrow accesses into other words.
    known = {access.pattern.bytes >= 4 ? analysis : 0, bytes};
    for (const unsigned warp : BitsOf{step.warps}) {
      const Wavefronts own = shared_wavefronts(access, warp, bytes);
      known.wavefronts = {known.wavefronts.taken + own.taken, known.wavefronts.fewest + own.fewest};
    }
  }
  const auto [taken, fewest] = known.wavefronts;
  const bool is_load = step.op->kind == Kind::load;
  (is_load ? counters.shared_load_requests : counters.shared_store_requests) += warps;
  (is_load ? counters.shared_load_wavefronts : counters.shared_store_wavefronts) += taken;
  counters.bank_conflicts += taken - fewest;
  block.cost.needs[l1_pipe] += taken * wavefront_ns_;
  if (taken > warps)
    advance(state_of(step).clocks, step.warps, (taken - warps) * wavefront_ns_ / warps);
}

// The threads' arrays are interleaved word by word, so each index that a warp uses is a line.
void Profiler::count_local(const BatchAccess& access, BlockState& block) const {
  for (const unsigned warp : BitsOf{access.step.warps}) {
    std::array<std::uint32_t, kLanes> indices;
    auto* end = indices.begin();
    for (const unsigned lane : BitsOf{access.step.masks[warp]}) {
      const std::uint32_t index = access.low.of(warp)[lane];
      if (std::find(indices.begin(), end, index) == end) *end++ = index;
    }
    block.cost.needs[l1_pipe] += static_cast<double>(end - indices.begin()) *
                                 std::max(access.pattern.bytes / 4, 1U) * wavefront_ns_;
  }
}

void Profiler::count_constant(const BatchAccess& access, Counters& counters,
                              BlockState& block) const {
  const unsigned reads = lane_count(access.step.warps);
  unsigned addresses = reads;
  if (access.pattern.lowest != access.pattern.highest) {
    for (const unsigned warp : BitsOf{access.step.warps})
      addresses += distinct_addresses(access, warp).count - 1;
  }
  counters.constant_reads += reads;
  counters.constant_replays += addresses - reads;
  // Without a load of its own, the constant is an operand of the instruction that uses it.
  if (code_.access(access.step.pc()).bytes > 0)
    block.cost.needs[constant_cache] +=
        addresses * launch_.card.constant_address_cycles * launch_.card.cycle_ns();
}

// Returns the warps for which this load is the first of its group.
Mask Profiler::join_load_group(const BatchStep& step) const {
  const LoadGroup& group = code_.access(step.pc()).group;
  if (group.number == 0) return 0;
  BatchState& batch = state_of(step);
  if (std::exchange(batch.group, group.number) != group.number) batch.in_group = 0;
  const Mask starting = step.warps & ~batch.in_group;
  batch.in_group |= starting;
  if (starting != 0) advance(batch.waits, starting, group.share);
  return starting;
}

[[gnu::flatten]] void Profiler::count_global(const BatchAccess& access, Counters& counters,
                                             BlockState& block) {
  const BatchStep& step = access.step;
  const Op& op = *step.op;
  const bool reads = op.kind != Kind::store;
  const bool is_table = access.region.bytes <= kTableBytes;
  const L1Request::Kind kind = op.out.empty()                   ? L1Request::Kind::store
                               : op.ordering == Ordering::plain ? L1Request::Kind::load
                                                                : L1Request::Kind::past_l1;
  const Mask starting = join_load_group(step);
  const std::uint32_t ordinal = state_of(step).global_accesses++;
  L2Sample& l2_sample = totals_of(step.block().core).for_l2;
  const std::size_t first_for_l2 = block.for_l2.size();
  unsigned lines = 0;
  unsigned sectors = 0;
  unsigned table_loads = 0;
  for (const unsigned warp : BitsOf{step.warps}) {
    std::vector<L1Request>* trace =
        block.for_l1.warps.empty() ? nullptr : &block.for_l1.warps[step.batch->first_warp + warp];
    if (trace != nullptr && trace->size() >= l1_sample_.most_requests()) trace = nullptr;
    bool starts_group = has_lane(starting, warp);
    const unsigned sectors_before = sectors;
    for_each_line(access, warp, [&](std::uint64_t line, Mask wanted) {
      ++lines;
      sectors += lane_count(wanted);
      const auto bits = static_cast<std::uint8_t>(wanted);
      if (trace != nullptr)
        trace->push_back({line, step.pc(), bits, kind, std::exchange(starts_group, false)});
      if (l2_sample.wants(line))
        block.for_l2.push_back({line, block.cost.index, ordinal, bits, 0, reads,
                                static_cast<std::uint8_t>(step.batch->first_warp / kBatchWarps)});
    });
    table_loads += is_table && op.kind == Kind::load && sectors == sectors_before + 1 ? 1 : 0;
  }
  const unsigned bytes = step.threads * op.access_bytes();
  for (std::size_t i = first_for_l2; op.kind != Kind::load && i < block.for_l2.size(); ++i)
    block.for_l2[i].written_bytes =
        static_cast<std::uint8_t>(std::min((bytes + sectors - 1) / sectors, kSectorBytes));
  // L1 serves a line at a time, but a run of addresses that straddles two costs less than both.
  const unsigned filled_lines = std::max(bytes / kLineBytes, lane_count(step.warps));
  const bool is_run = access.pattern.shape != AddressPattern::Shape::scattered;
  block.cost.needs[l1_pipe] +=
      (is_run ? (lines + std::min(filled_lines, lines)) / 2.0 : lines) * wavefront_ns_;
  (op.out.empty() ? block.cost.global.stored_sectors : block.cost.global.loaded_sectors) += sectors;
  if (op.kind == Kind::atomic) return;
  (reads ? counters.global_load_requests : counters.global_store_requests) +=
      lane_count(step.warps);
  (reads ? counters.global_load_sectors : counters.global_store_sectors) += sectors;
  (reads ? counters.global_load_bytes : counters.global_store_bytes) += bytes;
  counters.table_load_requests += table_loads;
}

void Profiler::count_atomic(const BatchAccess& access, Counters& counters, BlockState& block) {
  const BatchStep& step = access.step;
  const Op& op = *step.op;
  for (const unsigned warp : BitsOf{step.warps}) {
    const unsigned lanes = lane_count(step.masks[warp]);
    const unsigned addresses = distinct_addresses(access, warp).count;
    counters.atomics += lanes;
    counters.atomic_collisions += lanes - addresses;
    // ptxas merges a warp's integer atomics on one address.
    const bool is_merged = addresses == 1 && !op.is_compare_and_swap && !op.is_exchange &&
                           !op.instruction.type.is_float();
    if (access.region.space == Space::shared) {
      const unsigned turns = is_merged || code_.access(step.pc()).merges_lanes
                                 ? shared_wavefronts(access, warp, access.pattern.bytes).taken
                                 : most_lanes_on_a_bank(access, warp);
      block.cost.needs[l1_pipe] += turns * wavefront_ns_;
      continue;
    }
    // A slice takes a sector's different words at once, and equal ones in turn.
    const unsigned turns = is_merged ? 1 : (lanes + addresses / 2) / addresses;
    for_each_line(access, warp, [&](std::uint64_t line, Mask sectors) {
      totals_of(step.block().core).atomics[(hash_of_line(line) >> 32) % kL2Slices] +=
          std::uint64_t{turns} * lane_count(sectors);
    });
  }
}

}  // namespace warplab::sim
