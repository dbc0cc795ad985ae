#include "simulator/model/profiler.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/model/requests.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kSliceBytes = 512;
constexpr std::uint64_t kMemoryPageBytes = 1024;

constexpr std::size_t kDetailedBlocks = 64;

// The lanes that have not left the kernel, and are not about to.
Masks working_lanes(const BatchStep& step) {
  Masks working = step.masks;
  for (const Path& path : step.batch->paths) {
    if (step.block().launch->program.ops[path.pc].kind != Kind::exit) working |= path.masks;
  }
  return working;
}

// The lanes at a warp's end that have nothing more to do, whether the launch or a guard left them
// so.
unsigned tail_lanes(const BatchStep& step, const Masks& working, unsigned warp) {
  const bool is_prefix = (working[warp] & (working[warp] + 1)) == 0;
  return kLanes - lane_count(is_prefix ? working[warp] : step.batch->lanes[warp]);
}

void count_constant(const BatchAccess& access, Counters& counters) {
  counters.constant_reads += lane_count(access.step.warps);
  if (access.pattern.lowest == access.pattern.highest) return;
  for (const unsigned warp : BitsOf{access.step.warps})
    counters.constant_replays += distinct_addresses(access, warp).count - 1;
}

}  // namespace

Profiler::Profiler(const Launch& launch, const Schedule& schedule, const CodeMap& code)
    : launch_(launch),
      code_(code),
      running_(schedule.count(launch)),
      blocks_(slots_of(launch, schedule)),
      counts_(schedule.cores),
      first_warp_ends_(std::min<std::uint64_t>(kDetailedBlocks, launch.grid.count())) {}

void Profiler::make_counts(unsigned core) {
  const std::uint64_t blocks = launch_.grid.count();
  counts_[core] = std::make_unique<LaunchCounts>(LaunchCounts{
      std::vector<LaunchCounts::Visits>(code_.ptx.size()),
      std::vector<Counters>(code_.ptx.size()),
      {blocks, running_},
      {blocks, running_, launch_.card.sms, launch_.blocks_per_sm, launch_.warps_per_block()}});
}

bool Profiler::on_block_start(Block& block) {
  std::unique_ptr<BlockState>& state = blocks_[block.slot];
  if (!state) state = std::make_unique<BlockState>();
  state->record.cost = {.index = block.index, .work = 1};
  state->is_running = true;
  state->warps = block.warps.size();
  if (!code_.blocks.empty() && counts_of(block.core).sample.wants(block.index)) {
    state->record.warps.resize(state->warps);
    state->phases = {};
  }
  for (std::size_t batch = 0; batch < block.batches.size(); ++batch) {
    state->batches[batch] = {};
    state->batches[batch].clocks.fill(launch_.card.block_start_cycles);
  }
  return true;
}

void Profiler::on_block_end(const Block& block) {
  finish_block(*blocks_[block.slot], counts_of(block.core));
}

void Profiler::finish_block(BlockState& block, LaunchCounts& counts) {
  block.is_running = false;
  BlockCost& cost = block.record.cost;
  for (std::size_t warp = 0; warp < block.warps; ++warp) {
    const double end = block.batches[warp / kBatchWarps].clocks[warp % kBatchWarps];
    cost.length = std::max(cost.length, end);
    cost.mean_warp_end += end;
    if (cost.index < first_warp_ends_.size()) first_warp_ends_[cost.index].push_back(end);
  }
  cost.mean_warp_end /= static_cast<double>(block.warps);
  counts.grid.add(cost);
  if (!block.record.warps.empty()) counts.sample.keep(std::exchange(block.record, {}));

  std::ranges::stable_sort(block.for_l2, {}, &LineRequest::line);
  LineRequest used;
  for (LineRequest request : block.for_l2) {
    if (std::exchange(used.line, request.line) != request.line) used.sectors = 0;
    request.is_repeat = request.written_bytes == 0 && (request.sectors & ~used.sectors) == 0;
    used.sectors |= request.sectors;
    request.step = static_cast<std::uint32_t>(std::uint64_t{request.step} * L2Sample::kLastStep /
                                              block.batches[request.batch].global_accesses);
    counts.for_l2.keep(request);
  }
  block.for_l2.clear();
}

void Profiler::on_segment(const BatchStep& step) {
  const SegmentCode& segment = code_.segment_at(step.pc());
  const unsigned warps = lane_count(step.warps);
  auto& visits = counts_of(step.block().core).visits[step.pc() - code_.ptx.first_pc()];
  visits.count += warps;
  visits.active_lanes += step.threads;
  if (step.threads != warps * kLanes) {
    const Masks working = working_lanes(step);
    for (const unsigned warp : BitsOf{step.warps})
      visits.tail_lanes += tail_lanes(step, working, warp);
  }

  BlockRecord& record = blocks_[step.block().slot]->record;
  if (!record.warps.empty()) record_visit(step, record);
  if (segment.instructions == 0) return;
  record.cost.work += warps * segment.instructions;
  auto& clocks = state_of(step).clocks;
  if (step.warps == (1U << kBatchWarps) - 1) {
    for (double& clock : clocks) clock += segment.cycles;
  } else {
    for (const unsigned warp : BitsOf{step.warps}) clocks[warp] += segment.cycles;
  }
}

void Profiler::record_visit(const BatchStep& step, BlockRecord& record) {
  const double instructions = code_.segment_at(step.pc()).instructions;
  const double most = counts_of(step.block().core).sample.most_for_warp();
  const Masks working = working_lanes(step);
  for (const unsigned warp : BitsOf{step.warps}) {
    WarpRecord& own = record.warps[step.batch->first_warp + warp];
    own.all_instructions += instructions;
    own.is_full = own.size() >= most;
    if (own.is_full) continue;
    own.instructions += instructions;
    own.visits.push_back({step.pc() - code_.ptx.first_pc(),
                          static_cast<std::uint8_t>(lane_count(step.masks[warp])),
                          static_cast<std::uint8_t>(tail_lanes(step, working, warp))});
  }
}

void Profiler::on_barrier(const Block& block, const Op& /*barrier*/) {
  auto& batches = blocks_[block.slot]->batches;
  double latest = 0;
  for (std::size_t i = 0; i < block.batches.size(); ++i)
    latest = std::max(latest, std::ranges::max(batches[i].clocks));
  for (std::size_t i = 0; i < block.batches.size(); ++i) {
    for (const unsigned warp : BitsOf{block.batches[i].alive.warps()})
      batches[i].clocks[warp] = latest;
  }
}

bool Profiler::takes_at_once(const LoadGroup& loads) {
  const Block& own = loads.step.block();
  BlockState& block = *blocks_[own.slot];
  if (loads.region.space != Space::shared || !block.record.warps.empty()) return false;
  std::vector<Counters>& counters = counts_of(own.core).accesses;
  for (const Op* op : loads.ops) {
    const auto pc = static_cast<std::uint32_t>(op - launch_.program.ops.data());
    if (code_.access_at(pc).bytes != 0)
      count_shared(loads.access_of(*op), pc, counters[pc - code_.ptx.first_pc()], block);
  }
  return true;
}

void Profiler::on_access(const BatchAccess& access) {
  const BatchStep& step = access.step;
  Counters& counters = counts_of(step.block().core).accesses[step.pc() - code_.ptx.first_pc()];
  BlockState& block = *blocks_[step.block().slot];
  const Space space = access.region.space;
  if (step.op->needs_barrier_object) return record_barrier_object(access);
  if (step.op->async == Async::copy)
    counters.async_copy_bytes += step.threads * step.op->access_bytes();
  if (step.op->kind == Kind::atomic) count_atomic(access, counters);
  const bool has_instruction = code_.access_at(step.pc()).bytes != 0;
  if (space == Space::global) {
    count_global(access, counters, block);
  } else if (space != Space::shared && space != Space::local) {
    count_constant(access, counters);
  } else if (space == Space::shared && step.op->kind != Kind::atomic && has_instruction) {
    count_shared(access, step.pc(), counters, block);
  }
  if (block.record.warps.empty() || !has_instruction) return;
  for (const unsigned warp : BitsOf{step.warps}) {
    WarpRecord& own = block.record.warps[step.batch->first_warp + warp];
    if (!own.is_full) record_access(access, warp, code_, own);
  }
}

void Profiler::record(const Step& step, const Request& request) {
  std::vector<WarpRecord>& warps = blocks_[step.warp->block->slot]->record.warps;
  if (warps.empty() || warps[step.warp->index].is_full) return;
  WarpRecord& own = warps[step.warp->index];
  own.accesses.push_back({code_.ptx[step.pc() - code_.ptx.first_pc()].access,
                          static_cast<std::uint32_t>(own.visits.size() - 1),
                          static_cast<std::uint32_t>(own.lines.size()), request});
}

// Signals from the cluster's other blocks are taken to come no later than the block's own.
void Profiler::record_barrier_object(const BatchAccess& access) {
  const Op& op = *access.step.op;
  BlockState& block = *blocks_[access.step.block().slot];
  const bool is_part_of_copy =
      op.instruction.opcode != Opcode::mbarrier && op.async != Async::hand_over;
  if (block.record.warps.empty() || is_part_of_copy ||
      access.region.rank != access.step.block().rank)
    return;
  const bool signals = op.kind == Kind::atomic;
  for (const unsigned warp : BitsOf{access.step.warps}) {
    const std::uint8_t* const object =
        access.region.data + access.offset(warp, first_lane(access.step.masks[warp]));
    record(access.step.of_warp(warp), {.phase = signals ? block.phases.signalled_at(object)
                                                        : block.phases.last_ended_at(object),
                                       .signals = signals});
  }
}

void Profiler::on_partial_barrier(const Step& step, unsigned number, unsigned threads) {
  BlockState& block = *blocks_[step.warp->block->slot];
  if (!block.record.warps.empty())
    record(step, {.phase = block.phases.joined_at(number, threads), .signals = true});
}

void Profiler::on_bulk_access(const BulkAccess& access) {
  const Step& step = access.step;
  const Op& op = *step.op;
  if (op.kind != Kind::bulk_copy) return;
  const Block& own = *step.warp->block;
  BlockState& block = *blocks_[own.slot];
  Counters& counters = counts_of(own.core).accesses[step.pc() - code_.ptx.first_pc()];
  if (access.region.space != Space::shared) return count_global(access, counters, block);
  const auto bytes = static_cast<double>(access.bytes());
  if (access.kind != Kind::load) counters.async_copy_bytes += bytes;
  if (block.record.warps.empty() || access.region.rank != own.rank) return;
  const auto lines = static_cast<float>(bytes / kLineBytes);
  const unsigned receivers =
      op.bulk.is_multicast
          ? lane_count(static_cast<std::uint16_t>(step.value(op.in[multicast_ranks], access.lane)))
          : 1;
  record(step, {.cycles = lines * static_cast<float>(receivers),
                .least_cycles = lines,
                .phase = op.bulk.reads_near_end ? std::uint16_t{0}
                                                : block.phases.signalled_at(access.barrier),
                .space = Request::Space::bulk,
                .signals = true});
}

// A bulk copy counts as the requests of warps that move 16 bytes in each lane.
void Profiler::count_global(const BulkAccess& access, Counters& counters, BlockState& block) {
  const Step& step = access.step;
  LaunchCounts& counts = counts_of(step.warp->block->core);
  const bool reads = access.kind == Kind::load;
  const unsigned batch = step.warp->index / kBatchWarps;
  const std::uint32_t ordinal = block.batches[batch].global_accesses++;
  double sectors = 0;
  for (const auto& [offset, bytes] : access.stretches) {
    const std::uint64_t last = (access.region.address + offset + bytes - 1) / kSectorBytes;
    for (std::uint64_t sector = (access.region.address + offset) / kSectorBytes; sector <= last;) {
      const std::uint64_t line = sector / kSectorsPerLine;
      const std::uint64_t count = std::min((line + 1) * kSectorsPerLine, last + 1) - sector;
      if (counts.for_l2.wants(line)) {
        block.for_l2.push_back(
            {line, block.record.cost.index, ordinal, step.pc() - code_.ptx.first_pc(),
             static_cast<std::uint8_t>(((1U << count) - 1) << sector % kSectorsPerLine),
             static_cast<std::uint8_t>(reads ? 0 : kSectorBytes), access.kind != Kind::store,
             static_cast<std::uint8_t>(batch)});
      }
      counts.written_lines += reads ? 0 : 1;
      sectors += static_cast<double>(count);
      sector += count;
    }
  }
  const auto bytes = static_cast<double>(access.bytes());
  block.record.cost.work += sectors;
  (reads ? counters.global_load_requests : counters.global_store_requests) +=
      std::ceil(bytes / (16 * kLanes));
  (reads ? counters.global_load_sectors : counters.global_store_sectors) += sectors;
  (reads ? counters.global_load_bytes : counters.global_store_bytes) += bytes;
}

inline void Profiler::count_shared(const BatchAccess& access, std::uint32_t pc, Counters& counters,
                                   BlockState& block) const {
  const BatchStep& step = access.step;
  const unsigned warps = lane_count(step.warps);
  const unsigned bytes = std::max<unsigned>(code_.access_at(pc).bytes, access.pattern.bytes);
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
  const bool is_load = launch_.program.ops[pc].kind == Kind::load;
  (is_load ? counters.shared_load_requests : counters.shared_store_requests) += warps;
  (is_load ? counters.shared_load_wavefronts : counters.shared_store_wavefronts) += taken;
  counters.bank_conflicts += taken - fewest;
}

[[gnu::flatten]] void Profiler::count_global(const BatchAccess& access, Counters& counters,
                                             BlockState& block) {
  const BatchStep& step = access.step;
  const Op& op = *step.op;
  const bool reads = op.kind != Kind::store;
  const bool is_table = access.region.bytes <= kTableBytes;
  const std::uint32_t ordinal = state_of(step).global_accesses++;
  const std::uint32_t number = code_.ptx[step.pc() - code_.ptx.first_pc()].access;
  LaunchCounts& counts = counts_of(step.block().core);
  const std::size_t first_for_l2 = block.for_l2.size();
  unsigned lines = 0;
  unsigned sectors = 0;
  unsigned table_loads = 0;
  for (const unsigned warp : BitsOf{step.warps}) {
    const unsigned sectors_before = sectors;
    for_each_line(access, warp, [&](std::uint64_t line, Mask wanted) {
      ++lines;
      sectors += lane_count(wanted);
      if (!counts.for_l2.wants(line)) return;
      block.for_l2.push_back({line, block.record.cost.index, ordinal, number,
                              static_cast<std::uint8_t>(wanted), 0, reads,
                              static_cast<std::uint8_t>(step.batch->first_warp / kBatchWarps)});
    });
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
  block.record.cost.work += sectors;
  counts.written_lines += op.kind == Kind::load ? 0 : lines;
  if (op.kind == Kind::atomic) {
    counts.atomic_lines += lines;
    return;
  }
  (reads ? counters.global_load_requests : counters.global_store_requests) +=
      lane_count(step.warps);
  (reads ? counters.global_load_sectors : counters.global_store_sectors) += sectors;
  (reads ? counters.global_load_bytes : counters.global_store_bytes) += bytes;
  counters.table_load_requests += table_loads;
}

void Profiler::count_atomic(const BatchAccess& access, Counters& counters) {
  const BatchStep& step = access.step;
  const Card& card = launch_.card;
  const bool is_float = step.op->instruction.type.is_float();
  auto& hundredths = counts_of(step.block().core).atomic_cycles;
  for (const unsigned warp : BitsOf{step.warps}) {
    const unsigned lanes = lane_count(step.masks[warp]);
    const unsigned addresses = distinct_addresses(access, warp).count;
    counters.atomics += lanes;
    counters.atomic_collisions += lanes - addresses;
    if (access.region.space == Space::shared) continue;
    const bool is_merged = code_.access_at(step.pc()).merges_lanes && addresses == 1;
    for_each_atomic_sector(access, warp, is_merged, [&](std::uint64_t sector, unsigned turns) {
      const std::uint64_t piece = sector * kSectorBytes / kSliceBytes;
      hundredths[(piece + (hash_of_line(piece / kL2Slices) >> 32)) % kL2Slices] += std::llround(
          100 * (card.atomic_cycles +
                 (turns - 1) * (is_float ? card.float_atomic_cycles : card.atomic_cycles)));
      if (is_float)
        hundredths[kL2Slices + sector % kFloatChains] +=
            std::llround(100 * turns * card.float_atomic_cycles);
    });
  }
}

Profiler::Result Profiler::finish() {
  LaunchCounts& counts = counts_of(0);
  for (std::size_t core = 1; core < counts_.size(); ++core) {
    if (counts_[core]) counts.add(*counts_[core]);
  }
  bool is_cut_short = false;
  for (const std::unique_ptr<BlockState>& block : blocks_) {
    if (!block || !block->is_running) continue;
    is_cut_short = true;
    finish_block(*block, counts);
  }
  return {std::move(counts), is_cut_short, std::move(first_warp_ends_)};
}

}  // namespace warplab::sim
