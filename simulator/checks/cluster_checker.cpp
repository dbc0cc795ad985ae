#include "simulator/checks/cluster_checker.hpp"

#include <fmt/format.h>

#include "simulator/checks/race_wording.hpp"

namespace warplab::sim {

void ClusterChecker::note_visit(const Step& step, Mask lanes, const Region& region) {
  const Block& block = *step.warp->block;
  const Visit visit{order_.now(block), step.op, &region};
  const ThreadId first = order_.first_thread_of(*step.warp);
  if (block.cluster->phase == 0) {
    report(step.launch(), first + first_lane(lanes), visit,
           "which may not have started yet. Call cluster.sync() before the first such access.",
           false);
  }
  for (const unsigned lane : BitsOf{lanes}) {
    visitors_[block.slot - block.rank + region.rank].insert_or_assign(
        {step.op->needs_barrier_object, first + lane}, visit);
  }
}

// A block's shared memory lasts until its last thread ends.
bool ClusterChecker::precedes_end(ThreadId thread, Time time, const Block& block) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    for (const Warp& warp : block.warps) {
      if (has_lane(warp.lanes(), lane) && order_.precedes(thread, time, warp, lane) != Order::none)
        return true;
    }
  }
  return false;
}

void ClusterChecker::on_block_end(const Block& block, bool was_followed) {
  if (scope_.cluster_size == 1) return;
  for (const auto& [who, visit] : std::exchange(visitors_[block.slot], {})) {
    const auto [is_signal, thread] = who;
    if (!was_followed || precedes_end(thread, visit.time, block)) continue;
    // A signal that nobody waits for changes no result, though a GPU may stop the kernel for it.
    return report(*block.launch, thread, visit,
                  "but nothing keeps that block from ending first, and its shared memory ends with "
                  "it. Call cluster.sync() before the kernel returns.",
                  is_signal);
  }
}

void ClusterChecker::report(const Launch& launch, ThreadId thread, const Visit& visit,
                            std::string_view problem, bool is_warning) {
  if (scope_.is_concurrent) throw NeedsOneCore{};
  if (finding_ && (is_warning || !finding_->is_warning)) return;
  finding_ = finding_at(launch.program, *visit.op, FindingKind::race,
                        fmt::format("{} uses {} in the cluster's block of rank {}, {}",
                                    describe_thread(launch, order_, thread), visit.region->name,
                                    visit.region->rank, problem));
  finding_->subject = visit.region->name;
  finding_->is_warning = is_warning;
}

void ClusterChecker::finish_launch(std::vector<Finding>& findings) {
  if (!finding_) return;
  std::erase_if(findings, [&](const Finding& other) {
    return !finding_->is_warning && other.subject == finding_->subject;
  });
  findings.push_back(*std::exchange(finding_, std::nullopt));
}

}  // namespace warplab::sim
