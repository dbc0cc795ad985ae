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

}  // namespace

std::vector<std::uint64_t> sample_to_check(std::uint64_t blocks) {
  std::vector<std::uint64_t> sample{0};
  for (std::uint64_t block = 1; block + 1 < blocks; block *= 2) sample.push_back(block);
  if (blocks > 1) sample.push_back(blocks - 1);
  return sample;
}

void Checkers::start_launch(const Launch& launch, Scope scope) {
  scope_ = std::move(scope);
  scope_.blocks_communicate = launch.kernel.communicates;
  scope_.cluster_size = launch.cluster_size();
  suspicions_ = suspect_masks(launch);
  // A block outside the sample may be the link that orders two inside it.
  sees_all_hand_overs_ = scope_.sample.empty() || !launch.kernel.communicates;
  allowances_.resize(scope_.slots);
  barriers_.start_launch();
  races_.start_launch();
  locks_.start_launch();
  clusters_.start_launch();
  products_.start_launch();
  overlaps_.start_launch(launch);
  undefined_.start_launch();
}

std::vector<Finding> Checkers::finish_launch() {
  journal_.forget();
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

void Checkers::undo_launch() {
  journal_.undo();
  finish_launch();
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
  races_.on_block_start(block);
  products_.on_block_start(block);
  overlaps_.on_block_start(block);
  undefined_.on_block_start(block);
  return true;
}

void Checkers::on_block_end(const Block& block) {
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

void Checkers::on_access(const BatchAccess& access) {
  if (!follows(access.step.block())) return;
  const bool is_global = access.region.space == Space::global;
  for (const unsigned warp : BitsOf{access.step.warps}) {
    const Access of_warp(access, warp);
    if (is_global && scope_.is_concurrent && access.step.op->kind != Kind::load)
      journal_.keep(of_warp, undefined_.marks_of(access.region));
    if (access.region.space == Space::shared)
      clusters_.on_access(of_warp.step, of_warp.mask, access.region);
    if (!is_global || sees_all_hand_overs_) races_.on_access(of_warp);
    locks_.on_access(of_warp);
    overlaps_.on_access(of_warp);
    undefined_.on_access(of_warp);
  }
  const bool is_scattered = is_global && access.pattern.shape == AddressPattern::Shape::scattered;
  if (!scope_.sample.empty())
    charge(access.step.block(), is_scattered ? access.step.threads : lane_count(access.step.warps));
}

void Checkers::on_bulk_access(const BulkAccess& access) {
  Block& block = *access.step.warp->block;
  if (!follows(block)) return;
  const bool is_shared = access.region.space == Space::shared;
  if (!is_shared && scope_.is_concurrent && access.kind != Kind::load)
    journal_.keep(access, undefined_.marks_of(access.region));
  if (is_shared) clusters_.on_access(access.step, lane_bit(access.lane), access.region);
  if (is_shared || sees_all_hand_overs_) races_.on_bulk_access(access);
  undefined_.on_bulk_access(access);
  if (!scope_.sample.empty()) charge(block, 1 + access.bytes() / kBytesOfBulkAccess);
}

void Checkers::on_atomic_done(const BatchAccess& access) {
  if (!follows(access.step.block())) return;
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
  if (!follows(step.block())) return;
  for (const unsigned warp : BitsOf{step.warps}) {
    races_.on_fence(step.of_warp(warp));
    if (step.op->async == Async::none) locks_.on_fence(step.of_warp(warp));
  }
}

void Checkers::on_warp_sync(const Warp& warp, Mask lanes) {
  if (follows(*warp.block)) races_.order().warp_sync(warp, lanes);
}

void Checkers::on_barrier(const Block& block, const Op& barrier) {
  if (!follows(block)) return;
  barriers_.on_barrier(block);
  races_.order().barrier(block, barrier);
  locks_.on_barrier(block);
}

}  // namespace warplab::sim
