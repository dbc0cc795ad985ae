#include "simulator/checks/checkers.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// A block of a sample is followed for this many warp accesses, since one block may cover all the
// data. A scattered access to global memory counts once for each lane.
constexpr std::int64_t kAccessesOfSampledBlock = 2048;

// The first block is followed for longer, so that a large block's loop is seen to go round.
constexpr std::int64_t kAccessesOfFirstBlock = 16384;

// A bulk access counts once for each so many bytes.
constexpr std::uint64_t kBytesOfBulkAccess = 4096;

std::vector<Finding> suspect_masks(const Launch& launch) {
  std::vector<Finding> warnings;
  for (const std::uint32_t pc : launch.kernel.guessed_masks) {
    const Op& op = launch.program.ops[pc];
    if (op.source.is_library) continue;
    warnings.push_back(finding_at(launch.program, op, FindingKind::warp_mask,
                                  "this shuffle's mask is from __activemask(), which names the "
                                  "lanes that happen to run together. "
                                  "On a GPU that can be fewer than take this branch. Get the mask "
                                  "from __ballot_sync before the branch."));
    warnings.back().is_warning = true;
  }
  return warnings;
}

// A thread of the host may be waiting for such an access, or may answer it.
bool may_signal_to_host(const Op& op, const Launch& launch, const Region& region) {
  return region.is_host_visible &&
         (op.ordering == Ordering::is_volatile || launch.kernel.has_system_scope);
}

}  // namespace

std::vector<std::uint64_t> sample_to_check(std::uint64_t blocks) {
  std::vector<std::uint64_t> sample{0};
  for (std::uint64_t block = 1; block + 1 < blocks; block *= 2) sample.push_back(block);
  if (blocks > 1) sample.push_back(blocks - 1);
  return sample;
}

bool Checkers::needs_one_core(const Launch& launch) const {
  return screen_.suspects_global_memory() ||
         (launch.kernel.communicates && screen_.suspects_shared_memory(launch));
}

void Checkers::start_run(const Launch& launch, Scope scope) {
  scope_ = std::move(scope);
  scope_.blocks_communicate = launch.kernel.communicates;
  scope_.cluster_size = launch.cluster_size();
  suspicions_ = suspect_masks(launch);
  // A block outside the sample may be the link that orders two inside it.
  sees_all_hand_overs_ = scope_.sample.empty() || !launch.kernel.communicates;
  needs_race_checker_ = !scope_.is_screened || screen_.suspects_global_memory() ||
                        screen_.suspects_shared_memory(launch);
  allowances_.resize(scope_.slots);
  if (scope_.is_screened) screen_.start_run(launch);
  barriers_.start_launch();
  races_.start_launch();
  locks_.start_launch();
  clusters_.start_launch();
  products_.start_launch();
  overlaps_.start_launch(launch);
  undefined_.start_launch();
}

std::vector<Finding> Checkers::finish_launch() {
  if (screen_.finish_run()) throw NeedsRerun{};
  screen_.finish_launch();
  journal_.forget();
  return take_findings();
}

std::vector<Finding> Checkers::take_findings() {
  std::vector<Finding> findings = std::move(suspicions_);
  barriers_.finish_launch(findings);
  races_.finish_launch(findings);
  locks_.finish_launch(findings);
  clusters_.finish_launch(findings);
  products_.finish_launch(findings);
  overlaps_.finish_launch(findings);
  undefined_.finish_launch(findings);
  return findings;
}

void Checkers::undo_run() {
  screen_.finish_run();
  journal_.undo();
  take_findings();
}

bool Checkers::on_block_start(Block& block) {
  if (!scope_.sample.empty()) {
    if (!std::binary_search(scope_.sample.begin(), scope_.sample.end(), block.index)) return false;
    allowances_[scope_.cluster_of(block.slot)] =
        scope_.cluster_size *
        (block.index < scope_.cluster_size ? kAccessesOfFirstBlock : kAccessesOfSampledBlock);
  }
  block.is_checked = true;
  barriers_.on_block_start(block);
  if (scope_.is_screened) screen_.on_block_start(block);
  if (needs_race_checker_) races_.on_block_start(block);
  products_.on_block_start(block);
  overlaps_.on_block_start(block);
  undefined_.on_block_start(block);
  return true;
}

void Checkers::on_block_end(const Block& block) {
  if (scope_.is_screened) {
    // With few waves of blocks, most of the work is done by now.
    const Launch& launch = *block.launch;
    const std::uint64_t clusters = launch.grid.count() / scope_.cluster_size;
    if (block.index == 0 && block.cluster->instructions > scope_.most_instructions / clusters &&
        (!launch.kernel.communicates || launch.grid.count() > 2 * launch.resident_blocks()))
      throw NeedsRerun{NeedsRerun::With::sample};
    screen_.on_block_end(block);
  }
  if (!needs_race_checker_) return;
  races_.on_block_end(block);
  clusters_.on_block_end(block, follows(block));
  if (!follows(block)) return locks_.forget(block);
  locks_.on_block_end(block);
}

void Checkers::on_segment(const BatchStep& step) {
  if (!follows(step.block())) return;
  barriers_.on_segment(step);
  products_.on_segment(step);
}

void Checkers::on_instruction(const BatchStep& step) {
  for (const unsigned warp : BitsOf{step.warps & step.batch->watched_warps})
    undefined_.on_instruction(step.of_warp(warp));
}

bool Checkers::needs_single_steps(const LoadGroup& loads) {
  const WrittenBits* const written = undefined_.written_bits_of(loads.region);
  return written != nullptr && follows(loads.step.block()) && !written->has_all(loads);
}

bool Checkers::takes_at_once(const LoadGroup& loads) {
  const Block& block = loads.step.block();
  return !follows(block) || (scope_.is_screened && !needs_race_checker_ && overlaps_.is_idle() &&
                             screen_.needs_no_tags(block, loads.region, reads));
}

void Checkers::check_for_races(const BatchAccess& access) {
  const BatchStep& step = access.step;
  Region& region = access.region;
  const bool is_shared = region.space == Space::shared;
  if (is_shared) {
    for (const unsigned warp : BitsOf{region.rank == step.block().rank ? 0 : step.warps})
      clusters_.on_access(step.of_warp(warp), step.masks[warp], region);
  } else if (region.space != Space::global || !sees_all_hand_overs_) {
    return;
  }
  const bool is_cleared = scope_.is_screened && !(is_shared ? screen_.was_suspected(region)
                                                            : screen_.has_suspected_pages(region));
  // The pieces of an asynchronous copy's instructions also concern other regions.
  if (is_cleared || (!step.op->is_piece && races_.is_done_with(region, *step.block().launch)))
    return races_.on_cleared_access(access);
  for (const unsigned warp : BitsOf{step.warps}) {
    const Access of_warp(access, warp);
    Mask checked = of_warp.mask;
    for (const unsigned lane : BitsOf{scope_.is_screened && !is_shared ? checked : 0}) {
      if (!screen_.was_suspected(region, of_warp.offsets[lane])) checked &= ~lane_bit(lane);
    }
    races_.on_access(of_warp, checked);
  }
}

void Checkers::on_access(const BatchAccess& access) {
  if (!follows(access.step.block())) return;
  const bool is_global = access.region.space == Space::global;
  if (scope_.is_screened) {
    if (may_signal_to_host(*access.step.op, *access.step.block().launch, access.region))
      throw CannotBeUndone{};
    if (is_global && access.step.op->kind != Kind::load)
      journal_.keep(access, undefined_.written_bits_of(access.region));
    screen_.on_access(access);
  }
  if (needs_race_checker_) {
    check_for_races(access);
    locks_.on_access(access);
  }
  overlaps_.on_access(access);
  undefined_.on_access(access);
  const bool is_scattered = is_global && access.pattern.shape == AddressPattern::Shape::scattered;
  if (!scope_.sample.empty())
    charge(access.step.block(), is_scattered ? access.step.threads : lane_count(access.step.warps));
}

void Checkers::on_bulk_access(const BulkAccess& access) {
  Block& block = *access.step.warp->block;
  if (!follows(block)) return;
  const bool is_shared = access.region.space == Space::shared;
  if (scope_.is_screened) {
    if (may_signal_to_host(*access.step.op, *block.launch, access.region)) throw CannotBeUndone{};
    if (!is_shared && access.kind != Kind::load)
      journal_.keep(access, undefined_.written_bits_of(access.region));
    screen_.on_bulk_access(access);
  }
  if (is_shared) clusters_.on_access(access.step, lane_bit(access.lane), access.region);
  if (is_shared ||
      (scope_.is_screened ? screen_.has_suspected_pages(access.region) : sees_all_hand_overs_))
    races_.on_bulk_access(access);
  undefined_.on_bulk_access(access);
  if (!scope_.sample.empty()) charge(block, 1 + access.bytes() / kBytesOfBulkAccess);
}

void Checkers::on_atomic_done(const BatchAccess& access) {
  const Op& op = *access.step.op;
  if (!follows(access.step.block()) || !needs_race_checker_ ||
      (!op.is_exchange && !op.is_compare_and_swap))
    return;
  for (const unsigned warp : BitsOf{access.step.warps}) locks_.on_atomic_done(Access(access, warp));
}

void Checkers::charge(Block& block, std::uint64_t accesses) {
  allowances_[scope_.cluster_of(block.slot)] -= static_cast<std::int64_t>(accesses);
  if (follows(block)) return;
  for (const std::unique_ptr<Block>& each : block.cluster->blocks) {
    each->is_checked = false;
    for (Batch& batch : each->batches) batch.watched_warps = 0;
  }
}

void Checkers::on_exchange(const Exchange& exchange) {
  if (follows(*exchange.steps[0].warp->block)) undefined_.on_exchange(exchange);
}

void Checkers::on_fence(const BatchStep& step) {
  if (scope_.is_screened) screen_.on_fence(step);
  if (!follows(step.block()) || !needs_race_checker_) return;
  for (const unsigned warp : BitsOf{step.warps}) {
    races_.on_fence(step.of_warp(warp));
    if (step.op->async == Async::none) locks_.on_fence(step.of_warp(warp));
  }
}

void Checkers::on_warp_sync(const Warp& warp, Mask lanes) {
  if (scope_.is_screened) screen_.on_warp_sync(warp, lanes);
  if (follows(*warp.block) && needs_race_checker_) races_.order().warp_sync(warp, lanes);
}

void Checkers::on_barrier(const Block& block, const Op& barrier) {
  if (!follows(block)) return;
  barriers_.on_barrier(block);
  if (scope_.is_screened) screen_.on_barrier(block);
  if (!needs_race_checker_) return;
  races_.order().barrier(block, barrier);
  locks_.on_barrier(block);
}

}  // namespace warplab::sim
