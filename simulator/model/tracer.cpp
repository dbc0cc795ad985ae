#include "simulator/model/tracer.hpp"

#include <algorithm>

#include "simulator/model/cause.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kFirstWarpsTraced = 3;  // and the last
constexpr unsigned kMostLooksAtOperation = 16;
constexpr std::size_t kMostLaneRuns = 160;
constexpr std::size_t kMostBlocksDrawn = 600;  // for each SM

AccessSample sample_of(const Access& access, unsigned wavefronts) {
  const Op& op = *access.step.op;
  AccessSample sample{access.region.name, static_cast<int>(op.source.line), op.kind == Kind::load,
                      op.access_bytes(), wavefronts};
  for (const unsigned lane : BitsOf{access.mask}) {
    sample.lanes.push_back(lane);
    sample.addresses.push_back(access.region.address % 256 + access.offsets[lane]);
  }
  return sample;
}

// The SMs that end first, in the middle and last.
void add_timelines(Sketch& sketch, const CardRun& run, unsigned sms) {
  std::vector<SmTimeline> all(sms);
  std::vector<double> ends(all.size());
  for (const CardRun::Span& span : run.spans) {
    SmTimeline& timeline = all[span.sm];
    timeline.number = span.sm;
    ends[span.sm] = std::max(ends[span.sm], span.end);
    const double worked_until = span.start + span.working_share * (span.end - span.start);
    timeline.blocks.push_back({static_cast<float>(span.start / 1e3),
                               static_cast<float>(worked_until / 1e3),
                               static_cast<float>(span.end / 1e3)});
  }
  std::erase_if(all, [](const auto& timeline) { return timeline.blocks.empty(); });
  std::stable_sort(all.begin(), all.end(),
                   [&](const auto& a, const auto& b) { return ends[a.number] < ends[b.number]; });
  sketch.sms = static_cast<unsigned>(all.size());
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

Tracer::Tracer(const Launch& launch, const CodeMap& code)
    : launch_(launch),
      code_(code),
      sketch_{.kernel = launch.name, .block_slots = launch.blocks_per_sm},
      times_seen_(code.ptx.size()) {}

bool Tracer::on_block_start(Block& block) {
  if (block.index != 0) return false;
  for (const Warp& warp : block.warps) {
    if (warp.index < kFirstWarpsTraced || warp.index + 1 == block.warps.size())
      sketch_.warps.push_back({warp.index, warp.lanes()});
  }
  return true;
}

void Tracer::on_segment(const BatchStep& step) {
  const double instructions = code_.segment_at(step.pc()).instructions;
  for (WarpTrace& trace : sketch_.warps) {
    const unsigned warp = trace.warp - step.batch->first_warp;
    if (warp >= kBatchWarps || step.masks[warp] == 0 || instructions == 0) continue;
    if (trace.runs.empty() || trace.runs.back().working != step.masks[warp]) {
      trace.is_cut_short = trace.runs.size() == kMostLaneRuns;
      if (!trace.is_cut_short)
        trace.runs.push_back({step.masks[warp], 0, static_cast<int>(step.op->source.line)});
    }
    if (!trace.is_cut_short) trace.runs.back().instructions += instructions;
  }
}

void Tracer::on_access(const BatchAccess& access) {
  std::uint8_t& seen = times_seen_[access.step.pc() - code_.ptx.first_pc()];
  if (access.step.op->kind == Kind::atomic || seen == kMostLooksAtOperation) return;
  ++seen;
  for (const unsigned warp : BitsOf{access.step.warps}) look_at({access, warp});
}

void Tracer::look_at(const Access& access) {
  const unsigned warp = access.step.warp->in_batch();
  const unsigned lanes = lane_count(access.mask);
  const auto offer = [&](WorstByLine& lines, unsigned wasted, unsigned size, unsigned wavefronts) {
    Worst& worst = lines[access.step.op->source.line];
    if (std::pair(wasted, size) > worst.badness)
      worst = {{wasted, size}, sample_of(access, wavefronts)};
  };
  if (access.region.space == Space::global) {
    const unsigned sectors = lines_of(access.whole, warp).sectors();
    // A shifted start or a lone lane wastes part of one sector, which is no lesson.
    const unsigned moved = (sectors - 1) * kSectorBytes;
    offer(global_, moved - std::min(moved, lanes * access.step.op->access_bytes()), sectors, 0);
  } else if (access.region.space == Space::shared) {
    const auto [taken, fewest] = shared_wavefronts(access.whole, warp, access.whole.pattern.bytes);
    offer(shared_, taken - fewest, lanes, taken);
  }
}

Sketch Tracer::finish(const CardRun& run, const std::vector<Saving>& savings) {
  const auto sample_for = [&](const WorstByLine& lines, Cause cause) {
    const auto saving = std::ranges::find(savings, name_of(cause), &Saving::cause);
    const auto worst = std::ranges::max_element(lines, {}, [&](const auto& line) {
      const bool is_blamed = saving != savings.end() && saving->line == line.second.sample.line;
      return std::pair(is_blamed, line.second.badness);
    });
    return worst == lines.end() ? AccessSample() : worst->second.sample;
  };
  sketch_.global = sample_for(global_, Cause::uncoalesced);
  sketch_.shared = sample_for(shared_, Cause::bank_conflicts);
  sketch_.timelines_are_whole = run.spans.size() == launch_.grid.count();
  add_timelines(sketch_, run, launch_.card.sms);
  return std::move(sketch_);
}

}  // namespace warplab::sim
