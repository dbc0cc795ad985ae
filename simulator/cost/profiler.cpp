#include "simulator/cost/profiler.hpp"

#include <algorithm>

#include "simulator/core/card.hpp"
#include "simulator/cost/constants.hpp"
#include "simulator/cost/traffic.hpp"

namespace warplab::sim {
namespace {

// A region this small stays in every multiprocessor's cache.
constexpr std::uint64_t kTableBytes = 16 << 10;

constexpr std::size_t kDetailedBlocks = 64;

// The lanes at a warp's end that have nothing more to do, whether the launch or a guard left them
// so.
unsigned tail_lanes(const Step& step) {
  if (step.mask == kAllLanes) return 0;
  Mask working = step.mask;
  for (const Path& path : step.warp->paths) {
    if (step.launch().program.ops[path.pc].kind != Kind::exit) working |= path.mask;
  }
  const bool is_prefix = std::has_single_bit(std::uint64_t{working} + 1);
  return kLanes - lane_count(is_prefix ? working : step.warp->lanes);
}

}  // namespace

void Profiler::on_launch(const Launch& launch) {
  launch_ = &launch;
  code_ = &code_costs_.try_emplace(launch.program.ops.data(), launch.program).first->second;
  visits_.assign(launch.program.ops.size(), {});
  accesses_.assign(launch.program.ops.size(), {});
  warps_.clear();
  blocks_.clear();
  costs_.clear();
  atomics_at_.clear();
  moved_.clear();
}

void Profiler::on_block_start(Block& block) {
  blocks_.resize(std::max<std::size_t>(blocks_.size(), block.place + 1));
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back().place + 1));
  BlockState& state = blocks_[block.place];
  state.cost = {.index = block.index};
  state.warps = block.warps.size();
  state.is_running = true;
  for (const Warp& warp : block.warps) {
    warps_[warp.place].clock = cost::kBlockStart;
    warps_[warp.place].has_loads_in_flight = false;
  }
}

void Profiler::on_block_end(const Block& block) { finish_block(block.place); }

void Profiler::finish_block(unsigned place) {
  BlockState& block = blocks_[place];
  block.is_running = false;
  for (std::size_t i = 0; i < block.warps; ++i) {
    const double end = warps_[place * block.warps + i].clock;
    block.cost.latency = std::max(block.cost.latency, end);
    block.cost.mean_warp_end += end / static_cast<double>(block.warps);
    if (block.cost.index < kDetailedBlocks) block.cost.warp_ends.push_back(static_cast<float>(end));
  }
  costs_.push_back(std::move(block.cost));
}

void Profiler::on_segment(const Step& step) {
  const std::uint32_t pc = step.pc();
  const SegmentCost& segment = code_->segments[pc];
  Visits& visits = visits_[pc];
  ++visits.count;
  visits.active_lanes += lane_count(step.mask);
  visits.tail_lanes += tail_lanes(step);

  WarpState& warp = warps_[step.warp->place];
  warp.clock += segment.latency;
  if (segment.loops_back) warp.has_loads_in_flight = false;
  auto& needs = blocks_[step.warp->block->place].cost.needs;
  needs[issue_unit] += segment.instructions * cost::kIssue;
  needs[integer_unit] += segment.integer_slots * cost::kIntegerUnit;
  needs[memory_pipe] += segment.pipe_ns;
}

void Profiler::on_barrier(const Block& block) {
  double latest = 0;
  for (const Warp& warp : block.warps) latest = std::max(latest, warps_[warp.place].clock);
  for (const Warp& warp : block.warps) {
    if (warp.alive != 0) warps_[warp.place].clock = latest;
    warps_[warp.place].has_loads_in_flight = false;
  }
}

void Profiler::on_access(const Access& access) {
  const Op& op = *access.step.op;
  Counters& counters = accesses_[access.step.pc()];
  WarpState& warp = warps_[access.step.warp->place];
  BlockState& block = blocks_[access.step.warp->block->place];
  if (op.kind == Kind::atomic) return count_atomic(access, counters, warp, block);
  if (access.region.space == Space::global) return count_global(access, counters, warp, block);

  if (access.region.space == Space::shared) {
    const Passes passes = shared_passes(access);
    ++(op.kind == Kind::load ? counters.shared_load_requests : counters.shared_store_requests);
    (op.kind == Kind::load ? counters.shared_load_passes : counters.shared_store_passes) +=
        passes.taken;
    counters.bank_conflicts += passes.taken - passes.fewest;
    block.cost.needs[memory_pipe] += passes.taken * cost::kPass;
    warp.clock += (passes.taken - 1) * cost::kArithmeticLatency / 2;
  } else if (access.region.space == Space::local) {
    block.cost.needs[memory_pipe] += std::max(op.access_bytes() / 4, 1U) * cost::kPass;
  } else {
    const unsigned addresses = distinct_units(access, access.mask, 0).count;
    ++counters.constant_reads;
    counters.constant_replays += addresses - 1;
    if (code_->ops[access.step.pc()].instructions > 0)
      block.cost.needs[constant_cache] += addresses * cost::kConstantAddress;
  }
}

void Profiler::count_global(const Access& access, Counters& counters, WarpState& warp,
                            BlockState& block) {
  const Op& op = *access.step.op;
  const bool is_load = op.kind == Kind::load;
  const Distinct sectors = distinct_units(access, access.mask, 5);
  ++(is_load ? counters.global_load_requests : counters.global_store_requests);
  (is_load ? counters.global_load_sectors : counters.global_store_sectors) += sectors.count;
  (is_load ? counters.global_load_bytes : counters.global_store_bytes) +=
      lane_count(access.mask) * op.access_bytes();

  // The cache serves one line of four sectors at a time.
  unsigned lines = 1;
  for (unsigned i = 1; i < sectors.count; ++i)
    lines += sectors.values[i] / 4 != sectors.values[i - 1] / 4 ? 1 : 0;
  block.cost.needs[memory_pipe] += lines * cost::kPass;
  warp.has_stored = warp.has_stored || !is_load;
  if (access.region.bytes <= kTableBytes) {
    if (is_load && sectors.count == 1) ++counters.table_load_requests;
    warp.last_load_was_table = is_load;
    return;
  }

  bool misses = false;
  double bytes = 0;
  for (unsigned i = 0; i < sectors.count; ++i) {
    const std::uint64_t sector = 2 * sectors.values[i] + (is_load ? 0 : 1);
    misses |= is_load && warp.seen.is_new(sector, block.cost.index);
    if (block.seen.is_new(sector, block.cost.index)) bytes += kSectorBytes;
  }
  if (bytes > 0) {
    block.cost.needs[device_memory] += bytes;
    Moved& moved = moved_[{&access.region, op.kind}];
    moved = {moved.bytes + bytes, static_cast<double>(access.region.bytes)};
  }
  const bool follows_table = std::exchange(warp.last_load_was_table, false);
  if (!misses) return;
  // ptxas starts independent loads together, so they wait for memory once.
  const OpCost& cost = code_->ops[access.step.pc()];
  if (!warp.has_loads_in_flight || (cost.address_is_loaded && !follows_table) ||
      (warp.has_stored && cost.waits_for_stores)) {
    warp.clock += cost::kMemoryLatency - cost::kCacheLatency;
  }
  warp.has_loads_in_flight = true;
  warp.has_stored = false;
}

void Profiler::count_atomic(const Access& access, Counters& counters, WarpState& warp,
                            BlockState& block) {
  const Op& op = *access.step.op;
  const unsigned lanes = lane_count(access.mask);
  const Distinct addresses = distinct_units(access, access.mask, 0);
  counters.atomics += lanes;
  counters.atomic_collisions += lanes - addresses.count;
  // ptxas merges a warp's integer atomics on one address.
  const bool is_merged = addresses.count == 1 && !op.is_compare_and_swap && !op.is_exchange &&
                         launch_->program.names[op.name].find(".f") == std::string::npos;
  const double each = is_merged ? 1 : static_cast<double>(lanes) / addresses.count;
  if (access.region.space == Space::shared) {
    block.cost.needs[memory_pipe] += each * shared_passes(access).taken * cost::kPass;
    return;
  }
  block.cost.needs[memory_pipe] += distinct_units(access, access.mask, 5).count * cost::kPass;
  if (access.region.bytes <= kTableBytes || addresses.count == 1) {
    for (unsigned i = 0; i < addresses.count; ++i) atomics_at_[addresses.values[i]] += each;
  }
  if (code_->ops[access.step.pc()].is_awaited)
    warp.clock += cost::kMemoryLatency - cost::kCacheLatency;
}

void Profiler::gather_lines(LaunchProfile& profile, double scale) {
  const Program& program = launch_->program;
  std::map<SourceLine, Counters> lines;
  for (std::uint32_t first = 0; first < visits_.size(); ++first) {
    const Visits& visits = visits_[first];
    for (std::uint32_t pc = first; visits.count > 0 && pc <= code_->segments[first].end; ++pc) {
      const Op& op = program.ops[pc];
      if (op.is_auxiliary) continue;
      const double weight = code_->ops[pc].instructions;
      Counters counters = accesses_[pc];
      counters.ptx_instructions = visits.count;
      counters.instructions = weight * visits.count;
      counters.active_lanes = weight * visits.active_lanes;
      counters.tail_lanes = weight * visits.tail_lanes;
      counters.divergent_lanes =
          weight * (kLanes * visits.count - visits.active_lanes - visits.tail_lanes);
      counters.barriers = op.kind == Kind::barrier ? visits.count : 0;
      lines[op.source].add(counters, scale);
    }
  }
  for (const auto& [source, counters] : lines) {
    profile.lines.push_back({program.files[source.file], static_cast<int>(source.line), counters});
    profile.counters.add(counters);
  }
}

void Profiler::model_time(LaunchProfile& profile, double scale) {
  // What several blocks read, such as a stencil's halo, comes from memory once and then from L2.
  double asked = 0;
  double moved = 0;
  for (const auto& [region, traffic] : moved_) {
    asked += scale * traffic.bytes;
    moved += std::min(scale * traffic.bytes, traffic.most);
  }
  double total = 0;
  double working = 0;
  for (BlockCost& cost : costs_) {
    if (asked > 0) cost.needs[device_memory] *= moved / asked;
    total += cost.latency;
    working += cost.mean_warp_end;
    profile.longest_block = std::max(profile.longest_block, cost.latency);
  }
  profile.longest_block /= total / static_cast<double>(costs_.size());
  profile.idle_warp_share = 1 - working / total;

  const bool is_whole = costs_.size() == launch_->grid.count();
  if (is_whole)
    std::sort(costs_.begin(), costs_.end(),
              [](const BlockCost& a, const BlockCost& b) { return a.index < b.index; });
  card_run_ = run_on_model(costs_, launch_->grid.count(), launch_->blocks_per_multiprocessor);
  const CardRun& run = card_run_;
  for (const auto& [address, count] : atomics_at_) {
    // An address that the sample met once is one block's own.
    if (count > 1)
      profile.atomic_microseconds =
          std::max(profile.atomic_microseconds, scale * count * cost::kAtomic / 1e3);
  }
  profile.microseconds = std::max(run.nanoseconds / 1e3, profile.atomic_microseconds);
  profile.start_microseconds = profile.blocks / card::kMultiprocessors * cost::kBlockStart / 1e3;
  profile.idle_card_share = run.idle_share;

  for (std::size_t i = 0; is_whole && i < std::min(costs_.size(), kDetailedBlocks); ++i) {
    const double start = run.spans[i].start;
    const double end = run.spans[i].end;
    const double stretch = (end - start) / costs_[i].latency;
    BlockTimes times{static_cast<double>(i),
                     start / 1e3,
                     {},
                     (end - start - stretch * costs_[i].mean_warp_end) / 1e3};
    for (const float warp_end : costs_[i].warp_ends)
      times.warp_ends.push_back((start + stretch * warp_end) / 1e3);
    profile.first_blocks.push_back(std::move(times));
  }
}

void Profiler::on_launch_end(std::vector<Finding>& /*findings*/) {
  LaunchProfile profile{.kernel = launch_->name,
                        .blocks = static_cast<double>(launch_->grid.count()),
                        .block_threads = static_cast<double>(launch_->block.count()),
                        .resident_blocks = static_cast<double>(card::kMultiprocessors *
                                                               launch_->blocks_per_multiprocessor)};
  for (unsigned place = 0; place < blocks_.size(); ++place) {
    if (!blocks_[place].is_running) continue;
    profile.is_cut_short = true;
    finish_block(place);
  }
  if (costs_.empty()) return;
  const double scale = profile.blocks / static_cast<double>(costs_.size());
  gather_lines(profile, scale);
  model_time(profile, scale);
  deliver_(std::move(profile));
}

}  // namespace warplab::sim
