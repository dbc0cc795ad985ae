#include "simulator/engine/barrier.hpp"

#include <fmt/format.h>

#include "simulator/engine/collective.hpp"

namespace warplab::sim {
namespace {

// A barrier's operands are its number, its thread count (0 for the whole block) and a predicate.
std::pair<unsigned, unsigned> number_and_threads(const BatchStep& step, unsigned warp) {
  const unsigned lane = first_lane(step.masks[warp]);
  return {step.banks.find(step.op->in[0])->of(warp)[lane] % 16,
          step.banks.find(step.op->in[1])->of(warp)[lane]};
}

template <class Visit>
void for_each_waiter(Block& block, unsigned barrier, const Visit& visit) {
  for (Batch& batch : block.batches) {
    for (Path& path : batch.paths) {
      if (path.state == Path::State::at_barrier && path.barrier == barrier) visit(batch, path);
    }
  }
}

// At the barrier of the thread that comes first in the block.
[[noreturn]] void report_divergence(Step one, Step other) {
  const auto thread_of = [](const Step& step) {
    return step.warp->index * kLanes + first_lane(step.mask);
  };
  if (thread_of(other) < thread_of(one)) std::swap(one, other);
  throw_fault(
      one, FindingKind::barrier_divergence,
      fmt::format("{} waits at this barrier, while {} waits at the one at {}. All threads "
                  "of a block must reach the same __syncthreads(): move it out of the branch.",
                  describe_thread(one, first_lane(one.mask)),
                  describe_thread(other, first_lane(other.mask)),
                  describe_line(one.launch().program, *other.op, *one.op)));
}

void check_that_all_wait_at_one(Block& block, unsigned barrier) {
  std::pair<Batch*, const Path*> first{};
  for_each_waiter(block, barrier, [&](Batch& batch, const Path& path) {
    if (first.first == nullptr) first = {&batch, &path};
    if (path.pc == first.second->pc) return;
    const BatchStep one = step_of(*first.first, *first.second);
    const BatchStep other = step_of(batch, path);
    // The compiler may copy a barrier, so copies of one source line count as the same.
    if (other.op->must_be_same_barrier && number_and_threads(other, other.first_warp).second == 0 &&
        (other.op->source != one.op->source || other.op->source.line == 0)) {
      report_divergence(one.of_first_warp(), other.of_first_warp());
    }
  });
}

void give_result(const BatchStep& step, unsigned votes, unsigned voters) {
  const BarrierKind kind = step.op->barrier;
  const bool holds = kind == BarrierKind::all ? votes == voters : votes != 0;
  for (const unsigned warp : BitsOf{step.warps}) {
    const Step of_warp = step.of_warp(warp);
    for (const unsigned lane : BitsOf{of_warp.mask})
      of_warp.set(step.op->out[0], lane, kind == BarrierKind::count ? votes : unsigned{holds});
  }
}

void release(Block& block, unsigned barrier, const Op& op) {
  check_that_all_wait_at_one(block, barrier);
  const std::vector<Op>& ops = block.launch->program.ops;
  unsigned votes = 0;
  for_each_waiter(block, barrier, [&](Batch& batch, const Path& path) {
    if (ops[path.pc].out.empty()) return;
    const BatchStep step = step_of(batch, path);
    votes += nonzero_lanes(*step.banks.find(step.op->in[2]), step).threads();
  });
  for (Observer* observer : block.observers) observer->on_barrier(block, op);
  const unsigned voters = std::exchange(block.arrived[barrier], 0);
  for_each_waiter(block, barrier, [&](Batch& batch, Path& path) {
    if (!ops[path.pc].out.empty()) give_result(step_of(batch, path), votes, voters);
    path.state = Path::State::ready;
    ++path.pc;
  });
}

// Warps may name different barriers, and one with a count opens as soon as that many have come. So
// there they arrive one by one, and the others come round again.
void leave_later_warps(BatchStep& step, std::size_t index) {
  Masks later = step.masks;
  later[step.first_warp] = 0;
  if (later.folded() == 0) return;
  split_off(*step.batch, index, later).is_resuming = true;
  step.narrow_to(step.masks.without(later));
}

}  // namespace

void arrive_at_barrier(BatchStep& step, std::size_t index) {
  Block& block = step.block();
  const auto [barrier, threads] = number_and_threads(step, step.first_warp);
  if (threads != 0 || step.banks.find(step.op->in[0])->varies != 0) leave_later_warps(step, index);
  for (Observer* observer : block.observers) {
    if (threads != 0) observer->on_partial_barrier(step.of_first_warp(), barrier, threads);
  }
  Path& path = step.batch->paths[index];
  path.barrier = static_cast<std::uint8_t>(barrier);
  if (step.op->barrier == BarrierKind::arrive) {
    ++path.pc;
  } else {
    path.state = Path::State::at_barrier;
  }
  block.arrived[barrier] += step.threads;
  if (block.arrived[barrier] >= (threads == 0 ? block.live_threads : threads))
    release(block, barrier, *step.op);
}

void release_barriers(Block& block) {
  for (unsigned barrier = 0; barrier < block.arrived.size(); ++barrier) {
    if (block.arrived[barrier] == 0) continue;
    unsigned waiting = 0;
    std::uint32_t pc = 0;
    for_each_waiter(block, barrier, [&](Batch& /*batch*/, const Path& path) {
      waiting += path.masks.threads();
      pc = path.pc;
    });
    if (waiting == block.live_threads) release(block, barrier, block.launch->program.ops[pc]);
  }
}

void report_deadlock(Block& block) {
  std::vector<Step> waiters;
  for (Batch& batch : block.batches) {
    for (const Path& path : batch.paths) {
      waiters.push_back(step_of(batch, path).of_first_warp());
      if (path.state == Path::State::at_collective) report_stuck_collective(waiters.back());
    }
  }
  for (const Step& other : waiters) {
    if (other.op != waiters.front().op) report_divergence(waiters.front(), other);
  }
  throw_fault(
      waiters.front(), FindingKind::barrier_divergence,
      "this barrier waits for more threads than the block has left. Check its thread count.");
}

}  // namespace warplab::sim
