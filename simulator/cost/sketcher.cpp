#include "simulator/cost/sketcher.hpp"

#include <algorithm>
#include <limits>

#include "simulator/core/card.hpp"
#include "simulator/cost/traffic.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kFirstWarpsTraced = 3;  // and the last
constexpr std::size_t kMostLaneRuns = 160;
constexpr std::size_t kMostBlocksDrawn = 600;  // for each multiprocessor

AccessSample sample_of(const Access& access, unsigned passes) {
  const Op& op = *access.step.op;
  AccessSample sample{access.region.name, static_cast<int>(op.source.line), op.kind == Kind::load,
                      op.access_bytes(), passes};
  for (const unsigned lane : LanesOf{access.mask}) {
    sample.lanes.push_back(lane);
    sample.addresses.push_back(access.region.address % 256 + access.offsets[lane]);
  }
  return sample;
}

// The multiprocessors that end first, in the middle and last.
void add_timelines(Sketch& sketch, const CardRun& run) {
  std::vector<MultiprocessorTimeline> all(card::kMultiprocessors);
  std::vector<double> ends(all.size());
  for (const CardRun::Span& span : run.spans) {
    MultiprocessorTimeline& timeline = all[span.multiprocessor];
    timeline.number = span.multiprocessor;
    ends[span.multiprocessor] = std::max(ends[span.multiprocessor], span.end);
    const double worked_until = span.start + span.working_share * (span.end - span.start);
    timeline.blocks.push_back({static_cast<float>(span.start / 1e3),
                               static_cast<float>(worked_until / 1e3),
                               static_cast<float>(span.end / 1e3)});
  }
  std::erase_if(all, [](const auto& timeline) { return timeline.blocks.empty(); });
  std::stable_sort(all.begin(), all.end(),
                   [&](const auto& a, const auto& b) { return ends[a.number] < ends[b.number]; });
  sketch.multiprocessors = static_cast<unsigned>(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i != 0 && i != all.size() / 2 && i != all.size() - 1) continue;
    if (all[i].blocks.size() > kMostBlocksDrawn) {
      all[i].blocks.resize(kMostBlocksDrawn);
      sketch.timelines_are_whole = false;
    }
    sketch.timelines.push_back(std::move(all[i]));
  }
}

}  // namespace

void Sketcher::on_launch(const Launch& launch) {
  sketch_ = {.kernel = launch.name, .places = launch.blocks_per_multiprocessor};
  worst_global_ = {std::numeric_limits<int>::min(), 0};
  worst_shared_ = {};
}

void Sketcher::on_block_start(Block& block) {
  if (block.index != 0) return;
  followed_.clear();
  for (unsigned i = 0; i < block.warps.size(); ++i) {
    if (i >= kFirstWarpsTraced && i + 1 != block.warps.size()) continue;
    followed_.push_back(&block.warps[i]);
    sketch_.warps.push_back({i, block.warps[i].lanes});
  }
}

void Sketcher::on_segment(const Step& step) {
  if (step.warp->block->index != 0) return;
  const auto followed = std::find(followed_.begin(), followed_.end(), step.warp);
  const double instructions = profiler_.code().segments[step.pc()].instructions;
  if (followed == followed_.end() || instructions == 0) return;
  WarpTrace& trace = sketch_.warps[followed - followed_.begin()];
  if (trace.runs.empty() || trace.runs.back().working != step.mask) {
    trace.is_cut_short = trace.runs.size() == kMostLaneRuns;
    if (!trace.is_cut_short)
      trace.runs.push_back({step.mask, 0, static_cast<int>(step.op->source.line)});
  }
  if (!trace.is_cut_short) trace.runs.back().instructions += instructions;
}

void Sketcher::on_access(const Access& access) {
  if (access.step.warp->block->index != 0 || access.step.op->kind == Kind::atomic) return;
  const unsigned lanes = lane_count(access.mask);
  if (access.region.space == Space::global) {
    const unsigned sectors = distinct_units(access, access.mask, 5).count;
    // A shifted start or a lone lane wastes part of one sector, which is no lesson.
    const int wasted = static_cast<int>((sectors - 1) * kSectorBytes) -
                       static_cast<int>(lanes * access.step.op->access_bytes());
    const std::pair badness(std::max(wasted, 0), sectors);
    if (badness <= worst_global_) return;
    worst_global_ = badness;
    sketch_.global = sample_of(access, 0);
  } else if (access.region.space == Space::shared) {
    const Passes passes = shared_passes(access);
    const std::pair badness(passes.taken - passes.fewest, lanes);
    if (badness <= worst_shared_) return;
    worst_shared_ = badness;
    sketch_.shared = sample_of(access, passes.taken);
  }
}

Sketch Sketcher::finish(const Launch& launch) {
  sketch_.timelines_are_whole = profiler_.card_run().spans.size() == launch.grid.count();
  add_timelines(sketch_, profiler_.card_run());
  return std::move(sketch_);
}

}  // namespace warplab::sim
