#include "simulator/engine/collective.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/isa/vectorised.hpp"

namespace warplab::sim {
namespace {

// The operands of a collective are its mask, its value, and for a shuffle two more.
struct Arrivals {
  std::array<Step, kLanes> storage;
  std::span<Step> steps;
  Mask lanes = 0;
  std::array<Mask, kLanes> members;
  std::array<std::uint64_t, kLanes> values;
  std::array<Collective, kLanes> kinds;
};

void gather(Batch& batch, unsigned warp, Arrivals& arrivals) {
  for (const Path& path : batch.paths) {
    if (path.state != Path::State::at_collective || path.masks[warp] == 0) continue;
    arrivals.steps = {arrivals.storage.data(), arrivals.steps.size() + 1};
    const Step& step = arrivals.steps.back() = step_of(batch, path).of_warp(warp);
    arrivals.lanes |= step.mask;
    for (const unsigned lane : BitsOf{step.mask}) {
      const Mask members = step.row(step.op->in[0])[lane];
      if (!has_lane(members, lane)) {
        throw_fault(
            step, FindingKind::warp_mask,
            fmt::format("{} is lane {}, which the mask {:#010x} does not name. The mask "
                        "does not filter: it must name exactly the lanes that make the call.",
                        describe_thread(step, lane), lane, members));
      }
      arrivals.members[lane] = members & batch.alive[warp];
      arrivals.values[lane] = step.op->in.size() > 1 ? step.value(step.op->in[1], lane) : 0;
      arrivals.kinds[lane] = step.op->collective;
    }
  }
}

// The lanes whose partners have all come, to the same kind of call and with the same mask.
Mask complete_lanes(const Arrivals& arrivals) {
  Mask complete = 0;
  for (Mask left = arrivals.lanes; left != 0;) {
    const unsigned first = first_lane(left);
    const Mask members = arrivals.members[first];
    Mask agreeing = 0;
    for (const unsigned lane : BitsOf{members & arrivals.lanes}) {
      if (arrivals.members[lane] == members && arrivals.kinds[lane] == arrivals.kinds[first]) {
        agreeing |= lane_bit(lane);
      }
    }
    if (agreeing == members) complete |= members;
    left &= ~agreeing;
  }
  return complete;
}

// The lane that a shuffle reads, or -1 if that lies outside its segment of the warp.
int shuffle_source(Collective kind, unsigned lane, std::uint32_t operand, std::uint32_t control) {
  const auto own = static_cast<int>(lane);
  const auto distance = static_cast<int>(operand & 31);
  const auto segment = static_cast<int>(control >> 8 & 31);
  const int bound = (own & segment) | (static_cast<int>(control & 31) & ~segment);
  // With masks for branches, so that a loop over the lanes is vectorised.
  const auto when = [&](Collective wanted, int value) { return -int{kind == wanted} & value; };
  const int source = when(Collective::shuffle_up, own - distance) |
                     when(Collective::shuffle_down, own + distance) |
                     when(Collective::shuffle_xor, own ^ distance) |
                     when(Collective::shuffle_index, (own & segment) | (distance & ~segment));
  const int direction = when(Collective::shuffle_up, -1);
  return source | -int{(source ^ direction) > (bound ^ direction)};
}

// Of any, all, uniform and ballot.
std::uint32_t vote(Collective kind, Mask nonzero, Mask members) {
  if (kind == Collective::ballot) return nonzero;
  if (kind == Collective::any) return nonzero != 0 ? 1 : 0;
  return nonzero == members || (kind == Collective::uniform && nonzero == 0) ? 1 : 0;
}

bool is_vote(Collective kind) { return kind >= Collective::all && kind <= Collective::ballot; }

struct Outcome {
  std::uint64_t value = 0;
  bool flag = false;
};

Outcome poll(const Op& op, const Arrivals& arrivals, unsigned lane) {
  const Mask members = arrivals.members[lane];
  Mask nonzero = 0;
  Mask same = 0;
  std::uint64_t reduced = arrivals.values[first_lane(members)];
  for (const unsigned other : BitsOf{members}) {
    const std::uint64_t value = arrivals.values[other];
    if (value != 0) nonzero |= lane_bit(other);
    if (value == arrivals.values[lane]) same |= lane_bit(other);
    if (op.combine != nullptr && other != first_lane(members))
      reduced = op.combine(reduced, value, 0);
  }
  if (is_vote(op.collective)) return {vote(op.collective, nonzero, members)};
  if (op.collective == Collective::match_any) return {same};
  if (op.collective == Collective::reduce) return {reduced};
  return {same == members ? members : 0, same == members};
}

void deliver_results(const Arrivals& arrivals, const Observers& observers) {
  Exchange event{arrivals.steps, {}};
  std::array<Outcome, kLanes> outcomes;
  for (const Step& step : arrivals.steps) {
    if (step.op->collective == Collective::sync) continue;
    for (const unsigned lane : BitsOf{step.mask}) {
      if (!is_shuffle(step.op->collective)) {
        // All members get the same, except from match.any.
        const unsigned leader = first_lane(arrivals.members[lane]);
        const bool is_known = leader != lane && has_lane(step.mask, leader) &&
                              step.op->collective != Collective::match_any;
        outcomes[lane] = is_known ? outcomes[leader] : poll(*step.op, arrivals, lane);
        event.sources[lane] = arrivals.members[lane];
        continue;
      }
      const int wanted = shuffle_source(step.op->collective, lane, step.row(step.op->in[2])[lane],
                                        step.row(step.op->in[3])[lane]);
      const unsigned source = wanted < 0 ? lane : static_cast<unsigned>(wanted);
      // From a lane that takes no part, the value is undefined: it has no source.
      event.sources[lane] = lane_bit(source) & arrivals.members[lane];
      outcomes[lane] = {event.sources[lane] != 0 ? arrivals.values[source] : 0, wanted >= 0};
    }
  }
  for (Observer* observer : observers) observer->on_exchange(event);
  for (const Step& step : arrivals.steps) {
    const RegisterRefs& out = step.op->out;
    for (const unsigned lane : BitsOf{step.mask}) {
      if (out.size() > 0) step.set(out[0], lane, outcomes[lane].value);
      if (out.size() > 1) step.set(out[1], lane, outcomes[lane].flag ? 1 : 0);
    }
  }
}

// Returns the lanes that may go on.
Mask complete_in_warp(Batch& batch, unsigned warp) {
  Arrivals arrivals;
  gather(batch, warp, arrivals);
  const Mask complete = complete_lanes(arrivals);
  if (complete == 0) return 0;
  const Observers& observers = batch.block->observers;
  for (Step& step : arrivals.steps) step.mask &= complete;
  deliver_results(arrivals, observers);

  for (Mask left = complete; left != 0; left &= ~arrivals.members[first_lane(left)]) {
    if (arrivals.kinds[first_lane(left)] != Collective::sync) continue;
    for (Observer* observer : observers)
      observer->on_warp_sync(*arrivals.steps[0].warp, arrivals.members[first_lane(left)]);
  }
  return complete;
}

// The usual case: every warp is here with all of its lanes, and names them all.
bool has_whole_warps(const BatchStep& step) {
  const Register& members = *step.banks.find(step.op->in[0]);
  Mask named = kAllLanes;
  for (unsigned lane = 0; lane < kLanes; ++lane) named &= members.rows[0][lane];
  return members.varies == 0 && named == kAllLanes &&
         step.threads == kLanes * lane_count(step.warps);
}

void permute_lanes(Row& to, const Row& from, const Row& sources) {
  for (unsigned lane = 0; lane < kLanes; ++lane) to[lane] = from[sources[lane]];
}

// With vectors of 16 words, one instruction picks from both halves of a warp.
void permute_halves(Row& to, const Row& from, const Row& sources) {
#if __has_builtin(__builtin_shuffle)
  using Half = std::uint32_t __attribute__((vector_size(sizeof(Row) / 2), may_alias));
  const auto* const halves = reinterpret_cast<const Half*>(from.data());
  for (unsigned half = 0; half < 2; ++half) {
    reinterpret_cast<Half*>(to.data())[half] = __builtin_shuffle(
        halves[0], halves[1], reinterpret_cast<const Half*>(sources.data())[half]);
  }
#else
  permute_lanes(to, from, sources);
#endif
}

// The second result says whether each lane's source was in range.
template <auto kPermute>
void shuffle_whole_warps(const BatchStep& step, Register* results) {
  const Op& op = *step.op;
  const Register& values = *step.banks.find(op.in[1]);
  const Register& operands = *step.banks.find(op.in[2]);
  const Register& controls = *step.banks.find(op.in[3]);
  const std::uint32_t sources_vary = operands.varies | controls.varies;
  results[0] = {results[0].rows, ~0U};
  results[1] = {results[1].rows, sources_vary};
  const Collective kind = op.collective;
  Row sources;
  for (unsigned warp = step.first_warp; warp <= step.last_warp; ++warp) {
    if (warp == step.first_warp || sources_vary != 0) {
      const Row& operand = operands.of(warp);
      const Row& control = controls.of(warp);
      Row& in_range = results[1].rows[warp & sources_vary];
#pragma GCC ivdep
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const int source = shuffle_source(kind, lane, operand[lane], control[lane]);
        sources[lane] = source < 0 ? lane : static_cast<unsigned>(source);
        in_range[lane] = source < 0 ? 0 : 1;
      }
    }
    kPermute(results[0].rows[warp], values.of(warp), sources);
  }
}

void run_on_whole_warps(const BatchStep& step, Scratch& scratch) {
  static const auto shuffle =
      vectorised<shuffle_whole_warps<permute_lanes>, shuffle_whole_warps<permute_lanes>,
                 shuffle_whole_warps<permute_halves>>();
  const Collective kind = step.op->collective;
  if (is_shuffle(kind)) {
    shuffle(step, scratch.registers());
  } else if (is_vote(kind)) {
    const Masks nonzero = nonzero_lanes(*step.banks.find(step.op->in[1]), step);
    Register& result = *scratch.registers();
    result = {result.rows, ~0U};
    for (const unsigned warp : BitsOf{step.warps})
      result.rows[warp].fill(vote(kind, nonzero[warp], kAllLanes));
  } else {
    for (Observer* observer : step.block().observers) {
      for (const unsigned warp : BitsOf{step.warps})
        observer->on_warp_sync(*step.of_warp(warp).warp, kAllLanes);
    }
  }
  scratch.deliver(step);
}

}  // namespace

void arrive_at_collective(const BatchStep& step, std::size_t index, Scratch& scratch) {
  Batch& batch = *step.batch;
  if (step.op->collective == Collective::matrix_product) {
    // The decoder has had each warp's lanes meet already.
    for (const RegisterRef& ref : step.op->out) {
      step.banks.find(ref)->spread(batch.warps);
      if (ref.is_wide) step.banks.find(ref.high())->spread(batch.warps);
    }
    step.op->execute(*step.op, step, nullptr);
    ++batch.paths[index].pc;
    return;
  }
  if (step.op->collective <= Collective::ballot && batch.watched_warps == 0 &&
      has_whole_warps(step)) {
    run_on_whole_warps(step, scratch);
    ++batch.paths[index].pc;
    return;
  }
  batch.paths[index].state = Path::State::at_collective;
  complete_collectives(batch, step.warps);
}

void complete_collectives(Batch& batch, Mask warps) {
  Masks complete{};
  for (const unsigned warp : BitsOf{warps}) complete[warp] = complete_in_warp(batch, warp);
  for (std::size_t i = 0, count = batch.paths.size(); i < count; ++i) {
    const Masks waiting = batch.paths[i].masks.without(complete);
    if (waiting == batch.paths[i].masks) continue;
    if (waiting.folded() != 0) split_off(batch, i, waiting);
    batch.paths[i].state = Path::State::ready;
    ++batch.paths[i].pc;
  }
}

void report_stuck_collective(const Step& step) {
  const unsigned lane = first_lane(step.mask);
  throw_fault(
      step, FindingKind::warp_mask,
      fmt::format("{} waits for the lanes of the mask {:#010x}, and some of them never make "
                  "this call with that mask. Move the call out of the branch, or get the "
                  "mask from __ballot_sync before it.",
                  describe_thread(step, lane), step.value(step.op->in[0], lane)));
}

}  // namespace warplab::sim
