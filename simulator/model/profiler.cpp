// The counting. profiler_result.cpp turns the counts into a profile.
#include "simulator/model/profiler.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::sim {
namespace {

// A region this small counts as a table.
constexpr std::uint64_t kTableBytes = 16 << 10;

// The constant cache nearest to a warp.
constexpr std::uint64_t kConstantCacheBytes = 2 << 10;
constexpr std::uint64_t kConstantLineBytes = 64;

constexpr std::uint64_t kSliceBytes = 512;
constexpr std::uint64_t kMemoryPageBytes = 1024;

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

// On an H100, a bank conflict delays a warp that waits for it twice as long as it keeps L1 busy.
constexpr double kWavefrontDelay = 2;

// What a run of addresses costs L1 for reaching into one more line, on average, by Nsight Compute.
constexpr double kStraddleWavefronts = 0.25;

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
      l2_cycle_ns_(l2_cycle_ns(launch)),
      stored_line_ns_(
          (launch.card.l2_request_cycles + kSectorsPerLine * launch.card.stored_sector_cycles) *
          l2_cycle_ns_),
      blocks_(slots_of(launch, schedule)),
      totals_(schedule.cores),
      first_warp_ends_(std::min<std::uint64_t>(kDetailedBlocks, launch.grid.count())) {}

void Profiler::make_totals(unsigned core) {
  const std::size_t ops = code_.end_pc() - code_.first_pc();
  totals_[core] = std::make_unique<Totals>(Totals{std::vector<Visits>(ops),
                                                  std::vector<Counters>(ops),
                                                  std::vector<Requests>(ops),
                                                  {launch_.grid.count(), running_}});
}

bool Profiler::on_block_start(Block& block) {
  std::unique_ptr<BlockState>& state = blocks_[block.slot];
  if (!state) state = std::make_unique<BlockState>();
  state->cost = {.index = block.index};
  state->is_running = true;
  state->waits_at_last_barrier = 0;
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
    cost.first_warp_end = warp == 0 ? end : std::min(cost.first_warp_end, end);
    cost.global.mean_waits += waits;
    if (cost.index < first_warp_ends_.size()) first_warp_ends_[cost.index].emplace_back(end, waits);
  }
  cost.mean_warp_end /= static_cast<double>(block.warps);
  cost.global.mean_waits /= static_cast<double>(block.warps);
  cost.global.phases =
      cost.global.barriers + std::min(cost.global.waits - block.waits_at_last_barrier, 1.0);

  totals.costs.add(cost);

  std::ranges::stable_sort(block.for_l2, {}, &LineRequest::line);
  LineRequest used;
  for (LineRequest request : block.for_l2) {
    if (std::exchange(used.line, request.line) != request.line) used.sectors = 0;
    request.is_repeat = request.written_bytes == 0 && (request.sectors & ~used.sectors) == 0;
    used.sectors |= request.sectors;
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
  if (segment.loops_back) {
    for (auto& [group, warps_in_it] : batch.groups) warps_in_it &= ~step.warps;
  }
  if (segment.awaits_copies) batch.copies.second &= ~step.warps;
  if (segment.instructions == 0 && segment.needs[tensor_pipe] == 0) return;
  advance(batch.clocks, step.warps, segment.latency);
  Needs& needs = blocks_[step.block().slot]->cost.needs;
  for (std::size_t unit = 0; unit <= l1_pipe; ++unit) needs[unit] += warps * segment.needs[unit];
  needs[l2_stores] += warps * segment.spilled_lines * stored_line_ns_;
}

void Profiler::on_barrier(const Block& block, const Op& /*barrier*/) {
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
    BlockState& state = *blocks_[block.slot];
    if (figures == &BatchState::waits)
      state.cost.global.barriers +=
          std::min(most - std::exchange(state.waits_at_last_barrier, most), 1.0);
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
    advance(state_of(step).clocks, step.warps,
            kWavefrontDelay * (taken - warps) * wavefront_ns_ / warps);
}

// The threads' arrays are interleaved word by word, so each index that a warp uses is a line. L1
// passes every store on to L2.
void Profiler::count_local(const BatchAccess& access, BlockState& block) const {
  const Card& card = launch_.card;
  const unsigned words = std::max(access.pattern.bytes / 4, 1U);
  for (const unsigned warp : BitsOf{access.step.warps}) {
    std::array<std::uint32_t, kLanes> indices;
    std::array<Mask, kLanes> sectors{};
    unsigned lines = 0;
    for (const unsigned lane : BitsOf{access.step.masks[warp]}) {
      const std::uint32_t index = access.low.of(warp)[lane];
      const auto line =
          std::find(indices.begin(), indices.begin() + lines, index) - indices.begin();
      if (line == lines) indices[lines++] = index;
      sectors[line] |= lane_bit(lane * kSectorsPerLine / kLanes);
    }
    const unsigned lookups = (lines + 3) / 4;
    block.cost.needs[l1_pipe] += words * lookups * wavefront_ns_;
    const double sector_cycles = lines == 1 && access.step.masks[warp] == kAllLanes
                                     ? card.stored_sector_cycles
                                     : card.partial_sector_cycles;
    for (unsigned line = 0; access.step.op->kind == Kind::store && line < lines; ++line)
      block.cost.needs[l2_stores] +=
          words * (card.l2_request_cycles + lane_count(sectors[line]) * sector_cycles) *
          l2_cycle_ns_;
  }
}

void Profiler::count_constant(const BatchAccess& access, Counters& counters,
                              BlockState& block) const {
  const unsigned reads = lane_count(access.step.warps);
  unsigned addresses = reads;
  unsigned lines = 0;
  if (access.pattern.lowest != access.pattern.highest) {
    for (const unsigned warp : BitsOf{access.step.warps}) {
      Distinct wanted = distinct_addresses(access, warp);
      addresses += wanted.count - 1;
      if (access.region.bytes <= kConstantCacheBytes) continue;
      const std::span own(wanted.values.data(), wanted.count);
      for (std::uint64_t& address : own) address /= kConstantLineBytes;
      std::ranges::sort(own);
      lines += std::unique(own.begin(), own.end()) - own.begin();
    }
  }
  counters.constant_reads += reads;
  counters.constant_replays += addresses - reads;
  // Without a load of its own, the constant is an operand of the instruction that uses it.
  if (code_.access(access.step.pc()).bytes == 0) return;
  const Card& card = launch_.card;
  const double miss_rate =
      1 - static_cast<double>(kConstantCacheBytes) / static_cast<double>(access.region.bytes);
  block.cost.needs[constant_cache] += std::max(addresses * card.constant_address_cycles,
                                               lines * miss_rate * card.constant_miss_cycles) *
                                      card.cycle_ns();
}

// Returns the warps that wait for their earlier loads before they make this one.
Mask Profiler::join_load_group(const BatchStep& step) const {
  const AccessCost& load = code_.access(step.pc());
  if (load.group == 0) return 0;
  BatchState& batch = state_of(step);
  auto& [group, warps_in_it] =
      load.spans_rounds ? batch.copies : batch.groups[load.group % batch.groups.size()];
  if (std::exchange(group, load.group) != load.group) warps_in_it = 0;
  const Mask starting = step.warps & ~warps_in_it;
  if (starting == 0) return 0;
  warps_in_it |= starting;
  const double before = batch.waits[first_lane(starting)];
  advance(batch.waits, starting, load.waits);
  return std::ceil(before + load.waits) > std::ceil(before) ? starting : 0;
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
  Totals& totals = totals_of(step.block().core);
  Requests& requests = totals.requests[step.pc() - code_.first_pc()];
  requests.all += lane_count(step.warps);
  requests.starting_a_group += lane_count(starting);
  L2Sample& l2_sample = totals.for_l2;
  const bool is_run = access.pattern.shape != AddressPattern::Shape::scattered;
  unsigned wavefronts = 0;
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
    const unsigned lines_before = lines;
    for_each_line(access, warp, [&](std::uint64_t line, Mask wanted) {
      ++lines;
      sectors += lane_count(wanted);
      const auto bits = static_cast<std::uint8_t>(wanted);
      if (trace != nullptr)
        trace->push_back({line, step.pc(), bits, kind, lines == lines_before + 1,
                          std::exchange(starts_group, false)});
      if (l2_sample.wants(line))
        block.for_l2.push_back({line, block.cost.index, ordinal, step.pc(), bits, 0, reads,
                                static_cast<std::uint8_t>(step.batch->first_warp / kBatchWarps)});
    });
    if (!is_run) wavefronts += global_wavefronts(access, warp, lines - lines_before);
    table_loads += is_table && op.kind == Kind::load && sectors == sectors_before + 1 ? 1 : 0;
  }
  const unsigned bytes = step.threads * op.access_bytes();
  for (LineRequest& request : std::span(block.for_l2).subspan(first_for_l2)) {
    request.is_scattered =
        access.pattern.highest - access.pattern.lowest > lines * kMemoryPageBytes;
    if (op.kind != Kind::load)
      request.written_bytes =
          static_cast<std::uint8_t>(std::min((bytes + sectors - 1) / sectors, kSectorBytes));
  }
  const unsigned warps = lane_count(step.warps);
  const unsigned filled_lines = std::min(std::max(bytes / kLineBytes, warps), lines);
  const double turns =
      is_run ? filled_lines + kStraddleWavefronts * (lines - filled_lines) : wavefronts;
  block.cost.needs[l1_pipe] += turns * wavefront_ns_;
  if (!is_run) advance(state_of(step).clocks, step.warps, (turns / warps - 1) * wavefront_ns_);
  if (op.kind == Kind::store) {
    const Card& card = launch_.card;
    block.cost.needs[l2_stores] +=
        l2_cycle_ns_ * (lines * card.l2_request_cycles +
                        sectors * (bytes >= sectors * kSectorBytes ? card.stored_sector_cycles
                                                                   : card.partial_sector_cycles));
  }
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
  for (const unsigned warp : BitsOf{step.warps}) {
    const unsigned lanes = lane_count(step.masks[warp]);
    const unsigned addresses = distinct_addresses(access, warp).count;
    counters.atomics += lanes;
    counters.atomic_collisions += lanes - addresses;
    const AccessCost& cost = code_.access(step.pc());
    if (access.region.space != Space::shared) {
      count_global_atomic(access, warp, cost.merges_lanes && addresses == 1, block);
      continue;
    }
    const unsigned turns = cost.merges_lanes
                               ? shared_wavefronts(access, warp, access.pattern.bytes).taken
                               : most_lanes_on_a_bank(access, warp);
    block.cost.needs[l1_pipe] +=
        turns *
        (cost.is_loop ? launch_.card.atomic_loop_cycles * launch_.card.cycle_ns() : wavefront_ns_);
  }
}

// A slice takes a sector's different words at once, and equal ones in turn. A float has to wait for
// the sum before it.
void Profiler::count_global_atomic(const BatchAccess& access, unsigned warp, bool is_merged,
                                   BlockState& block) {
  const Card& card = launch_.card;
  const Mask mask = access.step.masks[warp];
  std::array<std::uint64_t, kLanes> all;
  auto* end = all.begin();
  for (const unsigned lane : BitsOf{is_merged ? lane_bit(first_lane(mask)) : mask})
    *end++ = access.region.address + access.offset(warp, lane);
  if (!std::is_sorted(all.begin(), end)) std::sort(all.begin(), end);
  const double repeat_cycles =
      access.step.op->instruction.type.is_float() ? card.float_atomic_cycles : card.atomic_cycles;
  auto& slices = totals_of(access.step.block().core).atomics;
  for (auto* next = all.begin(); next != end;) {
    const std::uint64_t sector = *next / kSectorBytes;
    std::ptrdiff_t turns = 0;
    while (next != end && *next / kSectorBytes == sector) {
      auto* const equal = std::exchange(next, std::upper_bound(next, end, *next));
      turns = std::max(turns, next - equal);
    }
    const std::uint64_t piece = sector * kSectorBytes / kSliceBytes;
    slices[(piece + (hash_of_line(piece / kL2Slices) >> 32)) % kL2Slices] +=
        std::llround(100 * (card.atomic_cycles + static_cast<double>(turns - 1) * repeat_cycles));
    block.cost.needs[l2_stores] +=
        static_cast<double>(turns) * card.atomic_request_cycles * l2_cycle_ns_;
  }
}

}  // namespace warplab::sim
