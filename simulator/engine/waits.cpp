#include "simulator/engine/waits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/engine/access.hpp"
#include "simulator/engine/barrier.hpp"
#include "simulator/isa/barrier_object.hpp"

namespace warplab::sim {
namespace {

// A try_wait that nothing can end gives up, as on a GPU. This many in a row are a hang.
constexpr unsigned kMostExpiredWaits = 4096;

bool awaits(const Batch& batch, const Path& path, Awaited awaited) {
  return path.state == Path::State::awaiting &&
         batch.block->launch->program.ops[path.pc].awaited == awaited;
}

// Empty if there is no barrier object at the lane's address. The load that follows reports that.
std::optional<BarrierObject> awaited_object(const Step& step, unsigned lane) {
  const std::uint8_t* const place =
      shared_bytes_at(*step.warp->block, step.row(step.op->in[0])[lane], sizeof(BarrierObject));
  if (place == nullptr || BarrierObject::at(place).state != BarrierObject::live)
    return std::nullopt;
  return BarrierObject::at(place);
}

Masks lanes_past_object(const BatchStep& step) {
  Masks past{};
  for (const unsigned warp : BitsOf{step.warps}) {
    const Step own = step.of_warp(warp);
    const Row& addresses = own.row(step.op->in[0]);
    std::optional<std::uint32_t> known_address;
    std::optional<BarrierObject> object;
    for (const unsigned lane : BitsOf{own.mask}) {
      if (std::exchange(known_address, addresses[lane]) != addresses[lane])
        object = awaited_object(own, lane);
      if (!object || object->parity != own.row(step.op->in[1])[lane]) past[warp] |= lane_bit(lane);
    }
  }
  if (past.folded() != 0) step.block().cluster->expired_waits = 0;
  return past;
}

// A thread that has ended counts as arrived.
void open_cluster_barrier_if_full(Cluster& cluster) {
  bool has_arrival = false;
  for (const std::unique_ptr<Block>& block : cluster.blocks) {
    for (const Batch& batch : block->batches) {
      if (batch.alive.without(batch.arrived_in_cluster).folded() != 0) return;
      has_arrival = has_arrival || batch.arrived_in_cluster.folded() != 0;
    }
  }
  if (!has_arrival) return;
  ++cluster.phase;
  for (const std::unique_ptr<Block>& block : cluster.blocks) {
    for (Batch& batch : block->batches) batch.arrived_in_cluster = {};
  }
}

Masks whole_warpgroups_at(const Batch& batch, std::uint32_t pc) {
  Masks here{};
  for (const Path& path : batch.paths) {
    if (path.state == Path::State::awaiting && path.pc == pc) here |= path.masks;
  }
  for (auto* first = here.begin(); first != here.end(); first += kWarpgroupWarps) {
    if (std::count(first, first + kWarpgroupWarps, kAllLanes) != kWarpgroupWarps)
      std::fill_n(first, kWarpgroupWarps, 0);
  }
  return here;
}

// The path's lanes that wait on.
Masks still_waiting(Batch& batch, const Path& path) {
  if (awaits(batch, path, Awaited::barrier_object))
    return path.masks.without(lanes_past_object(step_of(batch, path)));
  if (awaits(batch, path, Awaited::warpgroup))
    return path.masks.without(whole_warpgroups_at(batch, path.pc));
  open_cluster_barrier_if_full(*batch.block->cluster);
  return path.masks.without(path.masks.without(batch.arrived_in_cluster));
}

void go_on(Path& path) {
  path.state = Path::State::ready;
  ++path.pc;
}

[[noreturn]] void report_stuck_object(const Step& step) {
  const unsigned lane = first_lane(step.mask);
  const BarrierObject object = *awaited_object(step, lane);
  const std::int64_t bytes = object.bytes;
  const std::string why =
      object.pending != 0
          ? fmt::format(
                "{} of its {} arrivals never come. Check the count that it was initialized "
                "with, and the parity that this wait names.",
                std::uint64_t{object.pending}, std::uint64_t{object.expected})
          : fmt::format(
                "its copies bring {} bytes {} than were announced. The count of expect_tx "
                "must be the bytes of all copies of the phase, with any part of a box that "
                "lies outside its tensor.",
                std::abs(bytes), bytes > 0 ? "fewer" : "more");
  throw Fault{finding_at(step.launch().program, *step.op, FindingKind::hang,
                         fmt::format("{} waits for a barrier object whose phase never ends: {}",
                                     describe_thread(step, lane), why)),
              true};
}

template <class Visit>
void for_each_awaiting(Cluster& cluster, Awaited awaited, const Visit& visit) {
  for (const std::unique_ptr<Block>& block : cluster.blocks) {
    for (Batch& batch : block->batches) {
      for (Path& path : batch.paths) {
        if (awaits(batch, path, awaited)) visit(path, step_of(batch, path).of_first_warp());
      }
    }
  }
}

}  // namespace

bool end_waits(Batch& batch) {
  // All are decided first, since the lanes of a warpgroup may be on several paths.
  std::vector<std::pair<std::size_t, Masks>> ended;
  for (std::size_t index = 0; index < batch.paths.size(); ++index) {
    const Path& path = batch.paths[index];
    if (path.state != Path::State::awaiting) continue;
    if (const Masks waiting = still_waiting(batch, path); waiting != path.masks)
      ended.emplace_back(index, waiting);
  }
  for (const auto& [index, waiting] : ended) {
    if (waiting.folded() != 0) split_off(batch, index, waiting);
    go_on(batch.paths[index]);
  }
  return !ended.empty();
}

void arrive_in_cluster(const BatchStep& step) {
  step.batch->arrived_in_cluster |= step.masks;
  open_cluster_barrier_if_full(*step.block().cluster);
}

void break_standstill(Cluster& cluster) {
  // A wrong count of bytes holds up the threads that would arrive elsewhere, so it is named first.
  std::optional<Step> stuck;
  for_each_awaiting(cluster, Awaited::barrier_object, [&](Path& path, const Step& step) {
    if (!stuck || awaited_object(step, first_lane(step.mask))->pending == 0) stuck = step;
    go_on(path);
  });
  if (stuck && ++cluster.expired_waits > kMostExpiredWaits) report_stuck_object(*stuck);
  if (stuck) return;
  for_each_awaiting(cluster, Awaited::warpgroup, [](Path& /*path*/, const Step& step) {
    throw_fault(step, FindingKind::warp_mask,
                describe_thread(step, first_lane(step.mask)) +
                    " makes this wgmma call without the rest of its warpgroup. All 128 threads of "
                    "four warps must make it together, and the first warp's number must be a "
                    "multiple of 4.");
  });
  // The block to blame has a thread that waits for something other than the cluster.
  report_deadlock(**std::ranges::find_if(cluster.blocks, [](const std::unique_ptr<Block>& block) {
    return std::ranges::any_of(block->batches, [](const Batch& batch) {
      return batch.alive.without(batch.arrived_in_cluster).folded() != 0;
    });
  }));
}

}  // namespace warplab::sim
