#include "simulator/core/interpreter.hpp"

#include <algorithm>

#include "simulator/core/access.hpp"
#include "simulator/core/barrier.hpp"
#include "simulator/core/builtins.hpp"
#include "simulator/core/collective.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kStepsPerTurn = 256;
constexpr std::uint64_t kStepsPerAccess = 8;  // so that steps follow the time that they take
constexpr unsigned kPollsBeforeYielding = 16;
constexpr std::size_t kDeepestCall = 1024;
constexpr std::size_t kNoPath = ~std::size_t{0};

using State = Path::State;

bool is_behind(const Path& a, const Path& b) {
  // A path inside a call is behind those that have returned from it.
  if (a.callers.size() != b.callers.size()) return a.callers.size() > b.callers.size();
  return a.pc < b.pc;
}

// Picks the next path to run, after joining to it all that are at the same place.
std::size_t choose_path(std::vector<Path>& paths) {
  if (paths.size() == 1 && paths[0].state == State::ready) return 0;
  std::size_t best = kNoPath;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].state != State::ready) continue;
    if (best == kNoPath || is_behind(paths[i], paths[best])) best = i;
  }
  if (best == kNoPath) return best;
  for (std::size_t i = paths.size() - 1; i > best; --i) {
    if (paths[i].state == State::ready && paths[i].pc == paths[best].pc &&
        paths[i].frame == paths[best].frame && paths[i].callers == paths[best].callers) {
      paths[best].mask |= paths[i].mask;
      paths.erase(paths.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return best;
}

// The lanes leave the path for one of their own, which goes on at `pc`.
void split_off(Warp& warp, std::size_t path, Mask lanes, std::uint32_t pc) {
  warp.paths.push_back(Path(warp.paths[path]));
  warp.paths.back().mask = lanes;
  warp.paths.back().pc = pc;
  warp.paths[path].mask &= ~lanes;
}

}  // namespace

Interpreter::Outcome Interpreter::run(Warp& warp) {
  const std::uint64_t start = warp.steps;
  bool has_woken = false;
  while (warp.steps - start < kStepsPerTurn) {
    const std::size_t path = choose_path(warp.paths);
    if (path != kNoPath) {
      run_segment(warp, path);
      continue;
    }
    // Only now that their siblings cannot run do spinning paths try again, in the next turn.
    for (Path& waiting : warp.paths) {
      has_woken = has_woken || waiting.state == State::spinning;
      if (waiting.state == State::spinning) waiting.state = State::ready;
    }
    break;
  }
  return has_woken ? Outcome::spun : warp.steps == start ? Outcome::blocked : Outcome::ran;
}

void Interpreter::run_segment(Warp& warp, std::size_t path) {
  Step step = step_of(warp, warp.paths[path]);
  const Mask lanes = step.mask;
  const Op* const first = step.op;
  for (Observer* observer : observers_) observer->on_segment(step);
  const Op* const ops = step.launch().program.ops.data();
  for (;; ++step.op) {
    if (next_needed_ != nullptr) step.op = ops + next_needed_[step.op - ops];
    if (warp.is_watched) {
      step.mask = lanes;
      for (Observer* observer : observers_) observer->on_instruction(step);
    }
    step.mask = step.enabled(lanes);
    if (step.op->ends_segment()) break;
    if (step.mask == 0) continue;
    if (step.op->kind == Kind::compute) {
      step.op->execute(step);
    } else if (step.op->kind == Kind::fence) {
      for (Observer* observer : observers_) observer->on_fence(step);
    } else {
      access_memory(step, memory_, observers_);
      warp.steps += kStepsPerAccess;
    }
  }
  const auto length = static_cast<std::uint32_t>(step.op - first);
  warp.steps += length + 1;
  const std::uint32_t pc = warp.paths[path].pc += length;
  if (step.mask == 0) {
    ++warp.paths[path].pc;
    return;
  }
  if (step.mask != lanes) split_off(warp, path, lanes & ~step.mask, pc + 1);
  finish_segment(step, path);
}

void Interpreter::finish_segment(const Step& step, std::size_t index) {
  Warp& warp = *step.warp;
  Path& path = warp.paths[index];
  const Op& op = *step.op;
  switch (op.kind) {
    case Kind::branch:
      if (op.target <= path.pc && warp.idle_polls >= kPollsBeforeYielding) {
        warp.idle_polls = 0;
        path.state = State::spinning;
      }
      path.pc = op.target;
      return;
    case Kind::call:
      return call(step, index);
    case Kind::leave:
      path.pc = path.frame.return_to;
      path.frame = path.callers.back();
      path.callers.pop_back();
      return;
    case Kind::exit:
      warp.alive &= ~step.mask;
      warp.block->live_threads -= lane_count(step.mask);
      warp.paths.erase(warp.paths.begin() + static_cast<std::ptrdiff_t>(index));
      if (!warp.paths.empty()) complete_collectives(warp, observers_);
      return release_barriers(*warp.block, observers_);
    case Kind::barrier:
      if (op.barrier == BarrierKind::arrive) {
        ++path.pc;
      } else {
        path.state = State::at_barrier;
      }
      return arrive_at_barrier(step, observers_);
    case Kind::collective:
      path.state = State::at_collective;
      return complete_collectives(warp, observers_);
    case Kind::trap:
      throw_fault(step, "assertion", describe_thread(step, first_lane(step.mask)) + " traps.");
    default:
      throw_fault(step, "unsupported", step.launch().program.names[op.name]);
  }
}

void Interpreter::call(const Step& step, std::size_t index) {
  Warp& warp = *step.warp;
  const std::vector<Function>& functions = step.launch().program.functions;
  // Through a pointer, lanes may call different functions. The others come round again.
  const std::uint64_t address = step.value(step.op->in[0], first_lane(step.mask));
  Step same = step;
  for (const unsigned lane : LanesOf{step.mask}) {
    if (step.value(step.op->in[0], lane) != address) same.mask &= ~lane_bit(lane);
  }
  if (same.mask != step.mask) split_off(warp, index, step.mask & ~same.mask, step.pc());
  if (address - kFunctionWindow >= functions.size()) {
    throw_fault(step, "bad-pointer",
                describe_thread(step, first_lane(step.mask)) +
                    " calls through a pointer that is no device function. Was it, or an object "
                    "with virtual functions, made on the host?");
  }

  Path& path = warp.paths[index];
  const Function& callee = functions[address - kFunctionWindow];
  if (!callee.has_body) {
    ++path.pc;
    return call_builtin(callee.name, same, memory_);
  }
  const Function& caller = functions[path.frame.function];
  path.callers.push_back(path.frame);
  path.frame = {static_cast<std::uint32_t>(address - kFunctionWindow),
                path.frame.first_row + caller.rows, path.frame.first_local + caller.local_bytes,
                path.pc + 1};
  path.pc = callee.entry;
  const std::uint64_t stack_bytes = warp.local ? warp.local->bytes / kLanes : 0;
  if (path.callers.size() > kDeepestCall ||
      path.frame.first_local + callee.local_bytes > stack_bytes) {
    throw_fault(step, "out-of-bounds",
                describe_thread(step, first_lane(step.mask)) +
                    " overflows its stack. Does the recursion end?");
  }
  warp.registers.resize(
      std::max<std::size_t>(warp.registers.size(), path.frame.first_row + callee.rows));
}

}  // namespace warplab::sim
