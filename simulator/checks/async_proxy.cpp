#include "simulator/checks/async_proxy.hpp"

#include <fmt/format.h>

#include "simulator/isa/barrier_object.hpp"
#include "simulator/isa/tensor_map.hpp"

namespace warplab::sim {

AsyncProxy::AsyncProxy(const Block& block, HappensBefore& order)
    : order_(order),
      first_thread_(order.first_thread_of(block.cluster->first().warps[0])),
      threads_(((block.cluster->blocks.size() - 1) << kThreadBits) + block.warps.size() * kLanes),
      fenced_before_(block.cluster->blocks.size()) {}

AsyncProxy::Groups& AsyncProxy::groups_of(ThreadId thread, AsyncQueue queue) {
  return queue == AsyncQueue::products ? state_of(thread).products : state_of(thread).copies;
}

std::vector<AsyncProxy::Piece>& AsyncProxy::pieces_of(const Region& region) {
  return pieces_.try_emplace(&region, region.bytes / kPieceBytes + 1).first->second;
}

void AsyncProxy::on_fence(const Step& step) {
  const Op& op = *step.op;
  const Block& block = *step.warp->block;
  const bool is_proxy_fence = op.async == Async::proxy_fence;
  const Time now = is_proxy_fence ? order_.tick(block) : order_.now(block);
  if (is_proxy_fence) fenced_before_[block.rank] = order_.last_barrier(block);
  for (const unsigned lane : BitsOf{op.queue == AsyncQueue::products ? step.mask & 1 : step.mask}) {
    const ThreadId thread = order_.first_thread_of(*step.warp) + lane;
    Groups& groups = groups_of(thread, op.queue);
    if (is_proxy_fence) state_of(thread).fenced_at = now;
    if (op.async == Async::commit) ++groups.committed;
    while (op.async == Async::wait && groups.awaited_at.size() + op.immediate < groups.committed)
      groups.awaited_at.push_back(now);
  }
}

void AsyncProxy::on_test(const std::uint8_t* barrier) {
  const auto ended = awaited_.extract({barrier, BarrierObject::at(barrier).parity == 0});
  if (!ended) return;
  for (const Index work : ended.mapped()) works_[work].has_landed = true;
}

// The fence may be the storing thread's, or follow the store in the thread that starts the work, or
// be any thread's after a barrier.
bool AsyncProxy::is_fenced(const Stamp& store, const Visit& visit) const {
  return threads_[store.thread - first_thread_].fenced_at > store.time ||
         !is_same_block(store.thread, visit.stamp.thread) ||
         threads_[visit.stamp.thread - first_thread_].fenced_at > store.time ||
         fenced_before_[visit.step.warp->block->rank] > store.time;
}

bool AsyncProxy::has_ended_before(const Work& work, const Visit& visit) {
  const auto precedes = [&](ThreadId thread, Time time) {
    return order_.precedes(thread, time, *visit.step.warp, visit.lane) != Order::none;
  };
  const ThreadId starter = work.stamp.thread;
  if (work.barrier != nullptr) return work.has_landed && precedes(starter, work.stamp.time);
  const AsyncQueue queue = visit.step.launch().program.ops[work.stamp.pc].queue;
  const auto is_awaited_by = [&](ThreadId thread) {
    const std::vector<Time>& awaited_at = groups_of(thread, queue).awaited_at;
    return work.group < awaited_at.size() && precedes(thread, awaited_at[work.group]);
  };
  if (queue != AsyncQueue::products) return is_awaited_by(starter);
  // A product ends for its whole warpgroup at once.
  const ThreadId first = starter - starter % (kWarpgroupWarps * kLanes);
  for (unsigned warp = 0; warp < kWarpgroupWarps; ++warp) {
    if (is_awaited_by(first + warp * kLanes)) return true;
  }
  return false;
}

std::optional<Finding> AsyncProxy::check(const Piece& piece, const Visit& visit) {
  const Work& writer = works_[piece.writer];
  if (piece.writer != 0 && !(writer.stamp.is_atomic() && visit.stamp.is_atomic()) &&
      !has_ended_before(writer, visit))
    return describe(writer, visit);
  for (Index link = visit.stamp.reads() ? 0 : piece.readers; link != 0; link = links_[link].next) {
    if (const Work& reader = works_[links_[link].work]; !has_ended_before(reader, visit))
      return describe(reader, visit);
  }
  return std::nullopt;
}

std::optional<Finding> AsyncProxy::check(const Visit& visit) {
  const auto found = pieces_.find(&visit.region);
  if (found == pieces_.end()) return std::nullopt;
  return check(found->second[visit.offset / kPieceBytes], visit);
}

AsyncProxy::Index AsyncProxy::with_reader(Index list, Index work) {
  links_.push_back({work, 0});
  for (Index link = list; link != 0; link = links_[link].next) {
    const Index earlier = links_[link].work;
    if (works_[earlier].stamp.thread != works_[work].stamp.thread)
      links_.push_back({earlier, static_cast<Index>(links_.size() - 1)});
  }
  return static_cast<Index>(links_.size() - 1);
}

std::optional<Finding> AsyncProxy::add(const BulkAccess& access, const Stamp& stamp) {
  const auto work = static_cast<Index>(works_.size());
  works_.push_back(
      {stamp, access.barrier, false, groups_of(stamp.thread, access.step.op->queue).committed});
  if (access.barrier != nullptr)
    awaited_[{access.barrier, BarrierObject::at(access.barrier).parity != 0}].push_back(work);
  std::vector<Piece>& pieces = pieces_of(access.region);
  std::optional<Finding> race;
  // Most pieces are as the one before was, and so become what that one became.
  std::optional<Piece> before;
  Piece after{work, 0};
  for (const auto& [start, bytes] : access.stretches) {
    for (std::uint64_t offset = start; offset < start + bytes; offset += kPieceBytes) {
      Piece& piece = pieces[offset / kPieceBytes];
      if (std::exchange(before, piece) != piece) {
        if (!race)
          race = check(piece, {access.step, access.region, nullptr, access.lane, stamp, offset, 1});
        if (stamp.reads()) after = {piece.writer, with_reader(piece.readers, work)};
      }
      piece = after;
    }
  }
  return race;
}

Finding AsyncProxy::describe(const Work& work, const Visit& visit) const {
  const Launch& launch = visit.step.launch();
  const Op& op = launch.program.ops[work.stamp.pc];
  const bool is_product = op.queue == AsyncQueue::products;
  std::string remedy =
      is_product ? "Call wgmma.wait_group before you let that memory be written again."
      : work.barrier == nullptr
          ? "Call cp.async.bulk.wait_group in that thread, and then a barrier, first."
          : "Wait for that copy's barrier object first, with the parity of its phase.";
  if (work.barrier != nullptr && !work.has_landed && BarrierObject::at(work.barrier).bytes < 0) {
    remedy = fmt::format(
        "That copy's barrier object has got {} bytes that no expect_tx has announced. The count "
        "must "
        "be the bytes of all copies of the phase, or the phase ends too early.",
        -std::int64_t{BarrierObject::at(work.barrier).bytes});
  }
  Finding finding =
      finding_at(launch.program, *visit.step.op, FindingKind::race,
                 fmt::format("{}, which the {} that {} started at {} may still be {}. {}",
                             describe_visit(visit), is_product ? "wgmma product" : "bulk copy",
                             describe_thread(launch, order_, work.stamp.thread),
                             describe_line(launch.program, op, *visit.step.op),
                             work.stamp.reads() ? "reading" : "writing", remedy));
  finding.subject = visit.region.name;
  return finding;
}

}  // namespace warplab::sim
