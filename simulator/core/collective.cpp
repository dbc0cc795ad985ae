#include "simulator/core/collective.hpp"

#include <fmt/format.h>

namespace warplab::sim {
namespace {

// The operands of a collective are its mask, its value, and for a shuffle two more.
struct Arrivals {
  std::vector<Step> steps;
  Mask lanes = 0;
  std::array<Mask, kLanes> members;
  std::array<std::uint64_t, kLanes> values;
  std::array<Collective, kLanes> kinds;
};

void gather(Warp& warp, Arrivals& arrivals) {
  arrivals.steps.clear();
  arrivals.lanes = 0;
  for (const Path& path : warp.paths) {
    if (path.state != Path::State::at_collective) continue;
    const Step& step = arrivals.steps.emplace_back(step_of(warp, path));
    arrivals.lanes |= path.mask;
    for (const unsigned lane : LanesOf{path.mask}) {
      const Mask members = (*step.rows(step.op->in[0]))[lane];
      if (!has_lane(members, lane)) {
        throw_fault(
            step, "warp-mask",
            fmt::format("{} is lane {}, which the mask {:#010x} does not name. The mask "
                        "does not filter: it must name exactly the lanes that make the call.",
                        describe_thread(step, lane), lane, members));
      }
      arrivals.members[lane] = members & warp.alive;
      arrivals.values[lane] = step.op->in.count > 1 ? step.value(step.op->in[1], lane) : 0;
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
    for (const unsigned lane : LanesOf{members & arrivals.lanes}) {
      if (arrivals.members[lane] == members && arrivals.kinds[lane] == arrivals.kinds[first]) {
        agreeing |= lane_bit(lane);
      }
    }
    if (agreeing == members) complete |= members;
    left &= ~agreeing;
  }
  return complete;
}

bool is_shuffle(Collective kind) {
  return kind >= Collective::shuffle_up && kind <= Collective::shuffle_index;
}

// The lane that a shuffle reads, or -1 if that lies outside its segment of the warp.
int shuffle_source(const Step& step, unsigned lane) {
  const auto own = static_cast<int>(lane);
  const auto distance = static_cast<int>(step.value(step.op->in[2], lane) & 31);
  const auto control = static_cast<int>(step.value(step.op->in[3], lane) & 0x1f1f);
  const int segment = control >> 8;
  const int bound = (own & segment) | (control & 31 & ~segment);
  if (step.op->collective == Collective::shuffle_up) {
    return own - distance >= bound ? own - distance : -1;
  }
  const int source = step.op->collective == Collective::shuffle_down ? own + distance
                     : step.op->collective == Collective::shuffle_xor
                         ? own ^ distance
                         : (own & segment) | (distance & ~segment);
  return source <= bound ? source : -1;
}

struct Outcome {
  std::uint64_t value = 0;
  bool flag = false;
};

Outcome poll(const Op& op, const Arrivals& arrivals, unsigned lane) {
  const Mask members = arrivals.members[lane];
  Mask nonzero = 0;
  Mask same = 0;
  std::uint64_t reduced = arrivals.values[first_lane(members)];
  for (const unsigned other : LanesOf{members}) {
    const std::uint64_t value = arrivals.values[other];
    if (value != 0) nonzero |= lane_bit(other);
    if (value == arrivals.values[lane]) same |= lane_bit(other);
    if (op.combine != nullptr && other != first_lane(members))
      reduced = op.combine(reduced, value, 0);
  }
  switch (op.collective) {
    case Collective::all:
      return {nonzero == members};
    case Collective::any:
      return {nonzero != 0};
    case Collective::uniform:
      return {nonzero == 0 || nonzero == members};
    case Collective::ballot:
      return {nonzero};
    case Collective::match_any:
      return {same};
    case Collective::match_all:
      return {same == members ? members : 0, same == members};
    default:
      return {reduced};
  }
}

void deliver_results(const Arrivals& arrivals, const Observers& observers) {
  Exchange event{arrivals.steps, {}};
  std::array<Outcome, kLanes> outcomes;
  for (const Step& step : arrivals.steps) {
    if (step.op->collective == Collective::sync) continue;
    for (const unsigned lane : LanesOf{step.mask}) {
      if (!is_shuffle(step.op->collective)) {
        outcomes[lane] = poll(*step.op, arrivals, lane);
        event.sources[lane] = arrivals.members[lane];
        continue;
      }
      const int wanted = shuffle_source(step, lane);
      const unsigned source = wanted < 0 ? lane : static_cast<unsigned>(wanted);
      // From a lane that takes no part, the value is undefined: it has no source.
      event.sources[lane] = lane_bit(source) & arrivals.members[lane];
      outcomes[lane] = {event.sources[lane] != 0 ? arrivals.values[source] : 0, wanted >= 0};
    }
  }
  for (Observer* observer : observers) observer->on_exchange(event);
  for (const Step& step : arrivals.steps) {
    const Slots& out = step.op->out;
    for (const unsigned lane : LanesOf{step.mask}) {
      if (out.count > 0) step.set(out[0], lane, outcomes[lane].value);
      if (out.count > 1) step.set(out[1], lane, outcomes[lane].flag ? 1 : 0);
    }
  }
}

}  // namespace

void complete_collectives(Warp& warp, const Observers& observers) {
  thread_local Arrivals arrivals;  // kept for its vector's memory
  gather(warp, arrivals);
  const Mask complete = complete_lanes(arrivals);
  if (complete == 0) return;
  for (Step& step : arrivals.steps) step.mask &= complete;
  deliver_results(arrivals, observers);

  for (Mask left = complete; left != 0; left &= ~arrivals.members[first_lane(left)]) {
    if (arrivals.kinds[first_lane(left)] != Collective::sync) continue;
    for (Observer* observer : observers) {
      observer->on_warp_sync(warp, arrivals.members[first_lane(left)]);
    }
  }
  for (std::size_t i = 0, count = warp.paths.size(); i < count; ++i) {
    if ((warp.paths[i].mask & complete) == 0) continue;
    if ((warp.paths[i].mask & ~complete) != 0) {
      warp.paths.push_back(Path(warp.paths[i]));
      warp.paths.back().mask &= ~complete;
      warp.paths[i].mask &= complete;
    }
    warp.paths[i].state = Path::State::ready;
    ++warp.paths[i].pc;
  }
}

void report_stuck_collective(Warp& warp, const Path& path) {
  const Step step = step_of(warp, path);
  const unsigned lane = first_lane(path.mask);
  throw_fault(
      step, "warp-mask",
      fmt::format("{} waits for the lanes of the mask {:#010x}, and some of them never make "
                  "this call with that mask. Move the call out of the branch, or get the "
                  "mask from __ballot_sync before it.",
                  describe_thread(step, lane), step.value(step.op->in[0], lane)));
}

}  // namespace warplab::sim
