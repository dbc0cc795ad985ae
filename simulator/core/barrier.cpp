#include "simulator/core/barrier.hpp"

#include <fmt/format.h>

#include "simulator/core/collective.hpp"

namespace warplab::sim {
namespace {

// A barrier's operands are its number, its thread count (0 for the whole block) and a predicate.
unsigned number_of(const Step& step) {
  return step.value(step.op->in[0], first_lane(step.mask)) % 16;
}
unsigned threads_of(const Step& step) {
  return static_cast<unsigned>(step.value(step.op->in[1], first_lane(step.mask)));
}

template <class Visit>
void for_each_waiter(Block& block, unsigned barrier, const Visit& visit) {
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) {
      if (path.state != Path::State::at_barrier) continue;
      const Step step = step_of(warp, path);
      if (number_of(step) == barrier) visit(step, path);
    }
  }
}

[[noreturn]] void report_divergence(const Step& one, const Step& other) {
  throw_fault(
      one, "barrier-divergence",
      fmt::format("{} waits at this barrier, while {} waits at the one at {}. All threads "
                  "of a block must reach the same __syncthreads(): move it out of the branch.",
                  describe_thread(one, first_lane(one.mask)),
                  describe_thread(other, first_lane(other.mask)),
                  describe_line(one.launch().program, *other.op, *one.op)));
}

void release(Block& block, unsigned barrier, const Observers& observers) {
  std::optional<Step> first;
  unsigned votes = 0;
  for_each_waiter(block, barrier, [&](const Step& step, const Path& /*path*/) {
    if (!first) first = step;
    // The compiler may copy a barrier, so copies of one source line count as the same.
    if (step.op->must_be_same_barrier && threads_of(step) == 0 && step.op != first->op &&
        (step.op->source != first->op->source || step.op->source.line == 0)) {
      report_divergence(*first, step);
    }
    if (step.op->in.count > 2)
      votes += lane_count(step.mask & nonzero_lanes(*step.rows(step.op->in[2])));
  });
  for (Observer* observer : observers) observer->on_barrier(block);
  const unsigned voters = std::exchange(block.arrived[barrier], 0);
  for_each_waiter(block, barrier, [&](const Step& step, Path& path) {
    if (step.op->out.count > 0) {
      const BarrierKind kind = step.op->barrier;
      const bool holds = kind == BarrierKind::all ? votes == voters : votes != 0;
      for (const unsigned lane : LanesOf{step.mask}) {
        step.set(step.op->out[0], lane, kind == BarrierKind::count ? votes : unsigned{holds});
      }
    }
    path.state = Path::State::ready;
    ++path.pc;
  });
}

}  // namespace

void arrive_at_barrier(const Step& step, const Observers& observers) {
  Block& block = *step.warp->block;
  const unsigned barrier = number_of(step);
  const unsigned threads = threads_of(step);
  block.arrived[barrier] += lane_count(step.mask);
  if (block.arrived[barrier] >= (threads == 0 ? block.live_threads : threads)) {
    release(block, barrier, observers);
  }
}

void release_barriers(Block& block, const Observers& observers) {
  for (unsigned barrier = 0; barrier < block.arrived.size(); ++barrier) {
    if (block.arrived[barrier] == 0) continue;
    unsigned waiting = 0;
    for_each_waiter(block, barrier, [&](const Step& step, const Path& /*path*/) {
      waiting += lane_count(step.mask);
    });
    if (waiting == block.live_threads && waiting > 0) release(block, barrier, observers);
  }
}

void report_deadlock(Block& block) {
  std::vector<Step> waiters;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      if (path.state == Path::State::at_collective) report_stuck_collective(warp, path);
      waiters.push_back(step_of(warp, path));
    }
  }
  for (const Step& other : waiters) {
    if (other.op != waiters.front().op) report_divergence(waiters.front(), other);
  }
  throw_fault(
      waiters.front(), "barrier-divergence",
      "this barrier waits for more threads than the block has left. Check its thread count.");
}

}  // namespace warplab::sim
