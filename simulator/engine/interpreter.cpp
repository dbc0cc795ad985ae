#include "simulator/engine/interpreter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/engine/access.hpp"
#include "simulator/engine/barrier.hpp"
#include "simulator/engine/bulk_copy.hpp"
#include "simulator/engine/calls.hpp"
#include "simulator/engine/collective.hpp"
#include "simulator/engine/native_call.hpp"
#include "simulator/engine/sampler.hpp"
#include "simulator/engine/waits.hpp"
#include "simulator/engine/warpgroup_product.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kInstructionsOfLongTurn = 1 << 16;
constexpr std::uint64_t kInstructionsOfOrderedTurn = 256;
constexpr std::uint64_t kInstructionsPerAccess =
    8;  // more, so that the count follows the time that it takes
constexpr unsigned kIdlePollsBeforeYielding = 16;
constexpr unsigned kPollsBeforeYielding = 4096;
constexpr std::size_t kNoPath = ~std::size_t{0};

using State = Path::State;

bool is_behind(const Path& a, const Path& b) {
  // A path inside a call is behind those that have returned from it.
  if (a.callers.size() != b.callers.size()) return a.callers.size() > b.callers.size();
  return a.pc < b.pc;
}

// Whether a lane of one of the path's own warps can run, and is behind it.
bool has_lanes_behind(const std::vector<Path>& paths, const Path& path) {
  return std::ranges::any_of(paths, [&](const Path& other) {
    return other.state == State::ready && is_behind(other, path) &&
           (other.masks.warps() & path.masks.warps()) != 0;
  });
}

// Picks the next path to run, after joining to it all that are at the same operation. In either
// order, a warp's lanes that are furthest behind go first, so that its lanes meet again.
std::size_t choose_path(std::vector<Path>& paths, bool is_in_opposite_order) {
  if (paths.size() == 1 && paths[0].state == State::ready) return 0;
  std::size_t best = kNoPath;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].state != State::ready) continue;
    if (is_in_opposite_order && has_lanes_behind(paths, paths[i])) continue;
    if (best == kNoPath || (is_in_opposite_order ? is_behind(paths[best], paths[i])
                                                 : is_behind(paths[i], paths[best])))
      best = i;
  }
  if (best == kNoPath) return best;
  for (std::size_t i = paths.size(); i-- > 0;) {
    const Path& other = paths[i];
    if (i == best || other.pc != paths[best].pc || other.state != State::ready ||
        other.is_resuming != paths[best].is_resuming || other.frame != paths[best].frame ||
        other.callers != paths[best].callers ||
        (is_in_opposite_order && has_lanes_behind(paths, other)))
      continue;
    paths[best].masks |= other.masks;
    if (i + 1 < paths.size()) paths[i] = std::move(paths.back());
    paths.pop_back();
    if (best == paths.size()) best = i;
  }
  return best;
}

template <class Visit>
void for_each_batch_in_turn(Cluster& cluster, const Visit& visit) {
  const bool is_reversed = cluster.first().launch->is_in_opposite_order;
  const auto with_turn = [&](auto& all, std::size_t turn) -> auto& {
    return all[is_reversed ? all.size() - 1 - turn : turn];
  };
  for (std::size_t rank = 0; rank < cluster.blocks.size(); ++rank) {
    std::vector<Batch>& batches = with_turn(cluster.blocks, rank)->batches;
    for (std::size_t turn = 0; turn < batches.size(); ++turn) visit(with_turn(batches, turn));
  }
}

bool wake_spinning_paths(Batch& batch) {
  bool has_woken = false;
  for (Path& path : batch.paths) {
    if (path.state != State::spinning) continue;
    path.state = State::ready;
    has_woken = true;
  }
  return has_woken;
}

Masks enabled_lanes(const BatchStep& step) {
  const Masks set = nonzero_lanes(*step.banks.find(step.op->guard), step);
  return step.op->guard_is_negated ? step.masks.without(set) : set;
}

void end_threads(const BatchStep& step, std::size_t path) {
  Batch& batch = *step.batch;
  Block& block = step.block();
  batch.alive = batch.alive.without(step.masks);
  block.live_threads -= step.threads;
  Cluster& cluster = *block.cluster;
  cluster.live_threads -= step.threads;
  if ((step.warps & ~batch.alive.warps()) != 0)
    cluster.instructions_at_last_end = cluster.instructions;
  batch.paths.erase(batch.paths.begin() + static_cast<std::ptrdiff_t>(path));
  if (!batch.paths.empty()) complete_collectives(batch, step.warps);
  if (block.live_threads > 0) release_barriers(block);
}

[[noreturn]] void stop_at(const BatchStep& step) {
  const Launch& launch = *step.block().launch;
  const std::string thread = describe_first_thread(step);
  if (step.op->kind == Kind::trap) {
    const bool lacks_workspace = launch.kernel.reads_grid_workspace && launch.grid_workspace == 0;
    throw_fault(step.of_first_warp(),
                lacks_workspace ? FindingKind::bad_launch : FindingKind::assertion,
                thread + (lacks_workspace ? " traps, as grid.sync() does in an ordinary launch. "
                                            "Launch the kernel with cudaLaunchCooperativeKernel."
                                          : " traps."));
  }
  const FaultText& text = launch.program.faults[step.op->target];
  if (step.op->kind == Kind::unsupported)
    throw_fault(step.of_first_warp(), FindingKind::unsupported, text.message);
  throw_fault(step.of_first_warp(),
              text.is_misalignment ? FindingKind::misaligned : FindingKind::warp_mask,
              thread + " " + text.message);
}

}  // namespace

void Interpreter::run_unordered(Cluster& cluster) {
  const std::uint64_t turn_end = cluster.instructions + kInstructionsOfLongTurn *
                                                            cluster.blocks.size() *
                                                            cluster.first().warps.size();
  for (bool is_suspended = false; !is_suspended && cluster.instructions < turn_end;) {
    bool has_run = false;
    for_each_batch_in_turn(cluster, [&](Batch& batch) {
      if (!batch.suspended)
        has_run = run(batch, kInstructionsOfLongTurn, Order::must_wait) || has_run;
      is_suspended = is_suspended || batch.suspended;
    });
    if (cluster.live_threads == 0) break;
    if (!has_run && !is_suspended) break_standstill(cluster);
  }
  check_on(cluster);
}

void Interpreter::run_ordered(Cluster& cluster) {
  for_each_batch_in_turn(cluster, [&](Batch& batch) {
    if (batch.suspended) run(batch, kInstructionsOfOrderedTurn, Order::may_run);
  });
  check_on(cluster);
}

void Interpreter::check_on(Cluster& cluster) const {
  if (cluster.live_threads == 0) {
    for (const std::unique_ptr<Block>& block : cluster.blocks) {
      for (Observer* observer : block->observers) observer->on_block_end(*block);
    }
  } else if (cluster.instructions - cluster.instructions_at_last_end > hang_instructions_) {
    report_hang(cluster, hang_instructions_);
  }
}

void Interpreter::report_hang(Cluster& cluster, std::uint64_t instructions) {
  // Of the paths that can run, the one that is furthest behind is in the loop.
  std::optional<Step> looping;
  std::pair<bool, std::uint32_t> best;
  for (const std::unique_ptr<Block>& block : cluster.blocks) {
    for (Batch& batch : block->batches) {
      for (const Path& path : batch.paths) {
        const std::pair rank(path.state >= State::at_barrier, path.pc);
        if (looping && rank >= best) continue;
        looping = step_of(batch, path).of_first_warp();
        best = rank;
      }
    }
  }
  while (!looping->op->ends_segment()) ++looping->op;
  const std::string message = fmt::format(
      "{} is still looping here after {} million warp instructions in which no warp ended. Check "
      "that the loop's variable moves towards its limit, and that whatever it waits "
      "for can happen.",
      describe_thread(*looping, first_lane(looping->mask)), instructions / 1'000'000);
  throw Fault{finding_at(looping->launch().program, *looping->op, FindingKind::hang, message),
              cluster.has_spun};
}

bool Interpreter::run(Batch& batch, std::uint64_t instructions, Order order) {
  const std::uint64_t start = batch.instructions;
  // It stopped within a segment, where only it knows which registers are live. So it goes first.
  if (const auto path = std::exchange(batch.suspended, std::nullopt))
    run_path(batch, *path, start + instructions, order);
  while (batch.instructions - start < instructions && !batch.suspended) {
    const std::size_t path = choose_path(batch.paths, batch.block->launch->is_in_opposite_order);
    // Only now that their siblings cannot run do spinning paths try again, in the next turn.
    if (path == kNoPath) {
      const bool has_woken = wake_spinning_paths(batch);
      return (!batch.paths.empty() && end_waits(batch)) || has_woken || batch.instructions != start;
    }
    run_path(batch, path, start + instructions, order);
  }
  return true;
}

// Runs one segment after another, for as long as choosing a path again would change nothing.
void Interpreter::run_path(Batch& batch, std::size_t index, std::uint64_t until, Order order) {
  const Launch& launch = *batch.block->launch;
  const Op* const ops = launch.program.ops.data();
  BatchStep step = step_of(batch, batch.paths[index]);
  const std::size_t paths = batch.paths.size();
  const unsigned threads = step.threads;
  // Any other register may be written in all lanes, which spares the masking.
  std::uint64_t kept = 0;
  std::uint32_t next_path = ~0U;
  for (std::size_t i = 0; i < paths; ++i) {
    if (i == index) continue;
    kept |= ops[batch.paths[i].pc].live;
    next_path = launch.kernel.callees.empty() ? std::min(next_path, batch.paths[i].pc) : 0;
  }
  while (true) {
    run_segment(step, index, kept, order);
    if (batch.suspended) return;
    const Kind ending = step.op->kind;
    finish_segment(step, index);
    const bool moves_no_other =
        ending == Kind::branch ||
        (paths == 1 && (ending == Kind::barrier || ending == Kind::collective));
    if (!moves_no_other || batch.paths.size() != paths || step.threads != threads) return;
    const Path& path = batch.paths[index];
    if (path.state != State::ready || path.pc >= next_path || batch.instructions >= until) return;
    step.op = ops + path.pc;
    step.clock = batch.instructions;
  }
}

// Leaves the step and the path at the segment's last operation, or at one that must wait.
inline void Interpreter::run_segment(BatchStep& step, std::size_t index, std::uint64_t kept,
                                     Order order) {
  Batch& batch = *step.batch;
  Block& block = *batch.block;
  Path& path = batch.paths[index];
  const Op* const first = step.op;
  if (!std::exchange(path.is_resuming, false)) {
    for (Observer* observer : block.observers) observer->on_segment(step);
  }
  std::uint64_t accesses = 0;
  const Op* op = first;
  const auto slow_bits = [&] {
    return batch.watched_warps != 0 ? ~std::uint64_t{0} : kept | kNotArithmetic;
  };
  for (std::uint64_t slow = slow_bits();; op += op->to_next) {
    if ((op->written & slow) == 0) [[likely]] {
      op->execute(*op, step, step.banks.find(op->result));
      continue;
    }
    step.op = op;
    if (op->native != nullptr && batch.watched_warps == 0 &&
        run_natively(step, memory_, scratch_, kept)) {
      accesses += op->native->run().loads.size();
      op = op->native->run().last;
      continue;
    }
    if (op->is_ordered && order == Order::must_wait) {
      batch.suspended = index;
      path.is_resuming = true;
      break;
    }
    if (batch.watched_warps != 0) {
      for (Observer* observer : block.observers) observer->on_instruction(step);
    }
    if (op->ends_segment()) break;
    accesses += op->is_access() || op->kind == Kind::bulk_copy ? 1 : 0;
    op->is_guarded ? run_guarded(step) : run_operation(step, kept);
    slow = slow_bits();
  }

  const auto length = static_cast<std::uint32_t>(op - first);
  const std::uint64_t instructions =
      length + kInstructionsPerAccess * accesses + (batch.suspended ? 0 : 1);
  batch.instructions += instructions;
  block.cluster->instructions += instructions * lane_count(step.warps);
  path.pc += length;
}

void Interpreter::run_guarded(BatchStep step) {
  const Masks enabled = enabled_lanes(step);
  if (enabled.folded() == 0) return;
  step.narrow_to(enabled);
  run_operation(step, kEveryHome);
}

inline void Interpreter::run_operation(const BatchStep& step, std::uint64_t kept) {
  const Op& op = *step.op;
  const bool is_masked = (op.written & kept & kEveryHome) != 0;
  if (op.is_access()) {
    access_memory(step, memory_, scratch_, is_masked);
  } else if (op.kind == Kind::fence) {
    for (Observer* observer : step.block().observers) observer->on_fence(step);
    if (op.async == Async::cluster_arrival) arrive_in_cluster(step);
  } else if (op.kind == Kind::bulk_copy) {
    make_bulk_copies(step, memory_);
  } else if (op.kind == Kind::texture) {
    use_texture(step, memory_);
  } else if (is_masked) {
    op.execute(op, step, scratch_.registers());
    scratch_.deliver(step);
  } else {
    op.execute(op, step, step.banks.find(op.result));
  }
}

void Interpreter::finish_segment(BatchStep& step, std::size_t index) {
  Batch& batch = *step.batch;
  const Op& op = *step.op;
  if (op.is_guarded) {
    const Masks enabled = enabled_lanes(step);
    if (enabled.folded() == 0) {
      ++batch.paths[index].pc;
      return;
    }
    if (enabled != step.masks) {
      ++split_off(batch, index, step.masks.without(enabled)).pc;
      step.narrow_to(enabled);
    }
  }
  Path& path = batch.paths[index];
  switch (op.kind) {
    case Kind::branch:
      if (op.target <= path.pc &&
          (batch.idle_polls >= kIdlePollsBeforeYielding || batch.polls >= kPollsBeforeYielding ||
           (batch.has_signalled && step.block().launch->is_in_opposite_order))) {
        batch.has_signalled = false;
        step.block().cluster->has_spun |= batch.idle_polls >= kIdlePollsBeforeYielding;
        batch.idle_polls = batch.polls = 0;
        path.state = State::spinning;
      }
      path.pc = op.target;
      return;
    case Kind::call:
      return call(step, index, memory_);
    case Kind::leave:
      path.pc = path.frame.return_to;
      path.frame = path.callers.back();
      path.callers.pop_back();
      return;
    case Kind::exit:
      return end_threads(step, index);
    case Kind::barrier:
      return arrive_at_barrier(step, index);
    case Kind::collective:
      if (op.collective != Collective::warpgroup_product)
        return arrive_at_collective(step, index, scratch_);
      multiply_in_warpgroups(step, memory_);
      ++path.pc;
      return;
    case Kind::await:
      path.state = State::awaiting;
      end_waits(batch);
      return;
    default:
      stop_at(step);
  }
}

}  // namespace warplab::sim
