#include "simulator/checks/happens_before.hpp"

#include <algorithm>
#include <span>

#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

void HappensBefore::start_launch() {
  for (const BlockState& block : blocks_) launch_start_ = std::max(launch_start_, block.now + 1);
  blocks_.resize(scope_.slots);
  records_.assign(scope_.records(), {});
}

void HappensBefore::start_block(const Block& block) {
  const std::vector<std::uint64_t>& sample = scope_.sample;
  const std::uint64_t number =
      sample.empty() ? block.index
                     : std::lower_bound(sample.begin(), sample.end(), block.index) - sample.begin();
  if (number >> (32 - kThreadBits) != 0)
    throw Unsupported("all checks on a grid of over 4,194,304 blocks (--checks some runs it)");
  BlockState& state = blocks_[block.slot];
  const std::span cluster(&state - block.rank, scope_.cluster_size);
  state.started =
      block.rank > 0
          ? cluster[0].started
          : std::max(std::ranges::max_element(cluster, {}, &BlockState::now)->now, launch_start_) +
                1;
  state.last_barrier = state.now = state.started;
  state.first_thread = static_cast<ThreadId>(number << kThreadBits);
  state.first_of_cluster = cluster[0].first_thread;
  state.barrier_op = nullptr;
  state.known = {};
  state.warps.assign(block.warps.size(), {});
  if (!scope_.blocks_communicate && !record_of(block).facts.is_empty()) record_of(block) = {};
}

HappensBefore::LaneState& HappensBefore::state_of(const Warp& warp, unsigned lane) {
  std::vector<LaneState>& lanes = state_of(warp).lanes;
  lanes.resize(kLanes);
  return lanes[lane];
}

void HappensBefore::merge(Facts& facts, Known& into, const Known& from) {
  for (const auto part : {&Known::acquired, &Known::assumed})
    into.*part = facts.join(into.*part, from.*part);
  for (const auto part : {&Known::seen, &Known::fenced}) {
    (into.*part).block = facts.join((into.*part).block, (from.*part).block);
    (into.*part).device = facts.join((into.*part).device, (from.*part).device);
  }
}

void HappensBefore::barrier(const Block& block, const Op& op) {
  BlockState& state = blocks_[block.slot];
  state.last_barrier = ++state.now;
  state.barrier_op = &op;
  Facts& facts = record_of(block).facts;
  if (facts.is_empty()) return;
  const bool is_any_fresh = std::ranges::any_of(state.warps, &WarpState::fresh);
  for (WarpState& warp : state.warps) {
    for (const Known& lane : warp.lanes) merge(facts, state.known, lane);
    warp.lanes.clear();
    if (is_any_fresh) warp.fresh = kAllLanes;
  }
}

void HappensBefore::warp_sync(const Warp& warp, Mask lanes) {
  WarpState& state = state_of(warp);
  const Time now = ++blocks_[warp.block->slot].now;
  if (lanes == warp.alive()) {
    state.last_full_sync = now;
  } else {
    state.synced.resize(kLanes);
    std::array<Time, kLanes> shared{};
    for (const unsigned lane : BitsOf{lanes}) {
      state.synced[lane][lane] = now;
      for (unsigned other = 0; other < kLanes; ++other) {
        shared[other] = std::max(shared[other], state.synced[lane][other]);
      }
    }
    for (const unsigned lane : BitsOf{lanes}) state.synced[lane] = shared;
  }
  if ((state.fresh & lanes) != 0) state.fresh |= lanes;
  if (state.lanes.empty()) return;
  Known all;
  for (const unsigned lane : BitsOf{lanes}) {
    const bool is_repeated = lane > 0 && has_lane(lanes, lane - 1) &&
                             static_cast<Known&>(state.lanes[lane]) == state.lanes[lane - 1];
    if (!is_repeated) merge(record_of(*warp.block).facts, all, state.lanes[lane]);
  }
  for (const unsigned lane : BitsOf{lanes}) static_cast<Known&>(state.lanes[lane]) = all;
}

Knowledge HappensBefore::gather_for_warp(const Warp& warp) {
  Facts& facts = record_of(*warp.block).facts;
  BlockState& block = blocks_[warp.block->slot];
  const ThreadId first = first_thread_of(warp);
  ++block.now;
  const Knowledge of_block = facts.add(facts.join(block.known.acquired, block.known.assumed),
                                       Facts::Of::block, first, block.last_barrier);
  return facts.add(of_block, Facts::Of::warp, first, state_of(warp).last_full_sync);
}

Knowledge HappensBefore::gather(const Warp& warp, unsigned lane, Knowledge of_warp) {
  Facts& facts = record_of(*warp.block).facts;
  const BlockState& block = blocks_[warp.block->slot];
  const WarpState& state = state_of(warp);
  const LaneState& own = state_of(warp, lane);
  const ThreadId first = first_thread_of(warp);
  Knowledge known = facts.join(facts.join(of_warp, own.acquired), own.assumed);
  for (unsigned other = 0; other < state.synced.size(); ++other) {
    if (state.synced[lane][other] > block.last_barrier)
      known = facts.add(known, Facts::Of::thread, first + other, state.synced[lane][other]);
  }
  return facts.add(known, Facts::Of::thread, first + lane, block.now);
}

void HappensBefore::fence(const Warp& warp, Mask lanes, const Op& op) {
  Facts& facts = record_of(*warp.block).facts;
  const Knowledge of_warp = op.releases ? gather_for_warp(warp) : 0;
  if (op.releases) state_of(warp).fresh |= lanes;
  for (const unsigned lane : BitsOf{lanes}) {
    LaneState& own = state_of(warp, lane);
    for (const ByScope& seen : {blocks_[warp.block->slot].known.seen, own.seen}) {
      if (op.acquires)
        own.acquired =
            facts.join(facts.join(own.acquired, seen.block), op.is_block_scope ? 0 : seen.device);
    }
    if (!op.releases) continue;
    own.fenced.block = gather(warp, lane, of_warp);
    if (!op.is_block_scope) own.fenced.device = own.fenced.block;
  }
}

void HappensBefore::read(const Warp& warp, unsigned lane, const Op& op, ByScope left) {
  Facts& facts = record_of(*warp.block).facts;
  LaneState& own = state_of(warp, lane);
  if (left == ByScope{} || (own.last_read == left && own.last_reader == &op)) return;
  own.last_read = left;
  own.last_reader = &op;
  const auto learn = [&](Knowledge& known) {
    known = facts.join(facts.join(known, left.block), left.device);
  };
  if (op.acquires) return learn(own.acquired);
  own.seen = {facts.join(own.seen.block, left.block), facts.join(own.seen.device, left.device)};
  if (op.ordering != Ordering::stated) learn(own.assumed);
}

bool HappensBefore::synchronise(const Warp& warp, unsigned lane, const Op& op, const void* address,
                                bool is_shared) {
  auto& [facts, left_at] = record_of(*warp.block);
  if (facts.is_empty() && !op.releases) return false;
  const BlockState& block = blocks_[warp.block->slot];
  const bool is_wide = !op.is_block_scope && !is_shared;
  ByScope given = state_of(warp, lane).fenced;
  if (op.releases) given.block = given.device = gather(warp, lane, gather_for_warp(warp));

  if (const auto found = left_at.find(address); found != left_at.end()) {
    Left& left = found->second;
    if (op.kind == Kind::store) left = {};
    if (!op.out.empty() || op.async == Async::cluster_departure)
      read(warp, lane, op, {left.for_block[block.first_of_cluster], is_wide ? left.for_device : 0});
  }
  if (op.kind == Kind::load || op.async == Async::cluster_departure ||
      (given.block == 0 && block.known.fenced.block == 0))
    return false;
  Left& left = left_at[address];
  Knowledge& for_block = left.for_block[block.first_of_cluster];
  for_block = facts.join(facts.join(for_block, block.known.fenced.block), given.block);
  if (is_wide)
    left.for_device =
        facts.join(facts.join(left.for_device, block.known.fenced.device), given.device);
  return true;
}

void HappensBefore::arrive_in_cluster(const Step& step) {
  const Cluster& cluster = *step.warp->block->cluster;
  for (const unsigned lane : BitsOf{step.mask})
    synchronise(*step.warp, lane, *step.op, address_of_phase(cluster, cluster.phase), true);
}

void HappensBefore::depart_in_cluster(const Step& step) {
  const Cluster& cluster = *step.warp->block->cluster;
  for (const unsigned lane : BitsOf{step.mask})
    synchronise(*step.warp, lane, *step.op, address_of_phase(cluster, cluster.phase - 1), true);
}

bool HappensBefore::plainly_precedes(ThreadId thread, Time time, const Warp& warp,
                                     unsigned lane) const {
  const ThreadId own = first_thread_of(warp) + lane;
  const WarpState& state = state_of(warp);
  if (thread == own || time < launch_start_ ||
      (is_same_block(thread, own) && time < last_barrier(*warp.block)))
    return true;
  return thread / kLanes == own / kLanes &&
         (time < state.last_full_sync ||
          (!state.synced.empty() && time < state.synced[lane][thread % kLanes]));
}

Order HappensBefore::precedes(ThreadId thread, Time time, const Warp& warp, unsigned lane) {
  if (plainly_precedes(thread, time, warp, lane)) return Order::guaranteed;
  Facts& facts = record_of(*warp.block).facts;
  if (facts.is_empty()) return Order::none;
  const Known& common = blocks_[warp.block->slot].known;
  const LaneState& own = state_of(warp, lane);
  const auto holds = [&](Knowledge knowledge) { return facts.holds(knowledge, thread, time); };
  const bool has_acquired_last = own.last_reader != nullptr && own.last_reader->acquires;
  if ((has_acquired_last && (holds(own.last_read.block) || holds(own.last_read.device))) ||
      holds(common.acquired) || holds(own.acquired))
    return Order::guaranteed;
  return holds(common.assumed) || holds(own.assumed) ? Order::by_custom : Order::none;
}

}  // namespace warplab::sim
