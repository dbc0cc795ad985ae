#include "simulator/checks/skipped_barrier_checker.hpp"

#include <algorithm>

namespace warplab::sim {

void SkippedBarrierChecker::on_block_start(Block& block) {
  warps_.resize(std::max<std::size_t>(warps_.size(), block.warps.back().place + 1));
  for (const Warp& warp : block.warps) warps_[warp.place].clear();
}

void SkippedBarrierChecker::on_segment(const Step& step) {
  if (step.op->kind != Kind::branch || step.op->target > step.pc()) return;
  std::vector<Laps>& loops = warps_[step.warp->place];
  auto laps =
      std::find_if(loops.begin(), loops.end(), [&](const Laps& l) { return l.latch == step.pc(); });
  if (laps == loops.end()) laps = loops.insert(laps, {step.op->target, step.pc()});
  laps->twice |= laps->once & step.mask;
  laps->once |= step.mask;
}

void SkippedBarrierChecker::on_barrier(const Block& block) {
  for (const Warp& warp : block.warps) {
    for (const Laps& laps : warps_[warp.place]) {
      if ((laps.twice & ~warp.alive) != 0 && !finding_) check(warp, laps);
    }
    warps_[warp.place].clear();
  }
}

// Some lanes of the warp went round the loop, and have ended. Does the barrier lie in that loop?
void SkippedBarrierChecker::check(const Warp& warp, const Laps& laps) {
  const Launch& launch = *warp.block->launch;
  for (const Warp& waiting : warp.block->warps) {
    for (const Path& path : waiting.paths) {
      if (path.state != Path::State::at_barrier || path.pc < laps.first || path.pc > laps.latch)
        continue;
      const unsigned thread = warp.index * kLanes + first_lane(laps.twice & ~warp.alive);
      finding_ = finding_at(
          launch.program, launch.program.ops[path.pc], "barrier-divergence",
          describe_thread(launch, warp.block->index, thread) +
              " goes round this loop without reaching the barrier, while other threads wait at it. "
              "Move the __syncthreads() out of the branch.");
      return;
    }
  }
}

void SkippedBarrierChecker::on_launch_end(std::vector<Finding>& findings) {
  if (finding_) findings.push_back(*std::exchange(finding_, std::nullopt));
}

}  // namespace warplab::sim
