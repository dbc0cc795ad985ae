#include "simulator/checks/race_wording.hpp"

#include <fmt/format.h>

namespace warplab::sim {
namespace {

const char* verb_of(const Stamp& stamp) {
  return stamp.reads() ? "reads" : stamp.stores() ? "writes" : "updates";
}

const char* noun_of(const Stamp& stamp) {
  return stamp.reads() ? "read" : stamp.stores() ? "write" : "update";
}

const char* remedy(const Stamp& earlier, const Stamp& later, const Launch& launch) {
  if (is_out_of_scope(earlier, later, launch)) {
    return "An atomic of block scope, such as atomicAdd_block, is atomic only within its block. "
           "Use "
           "the plain one for what blocks share.";
  }
  if (!is_same_block(earlier.thread, later.thread) &&
      (earlier.thread >> kThreadBits) / launch.cluster_size() ==
          (later.thread >> kThreadBits) / launch.cluster_size())
    return "__syncthreads() does not reach the cluster's other blocks. Put a cluster.sync() "
           "between the two.";
  if (!is_same_block(earlier.thread, later.thread)) {
    return "Blocks run in any order: use an atomic, another array or a second launch. To hand data "
           "over with an atomic, call __threadfence() before the atomic that gives it and after "
           "the one that takes it.";
  }
  if (earlier.stores() && later.stores())
    return "Give each thread an element of its own, or use an atomic.";
  if ((earlier.thread ^ later.thread) >= kLanes)
    return "Put a __syncthreads() between the two, or use an atomic.";
  return "Put a __syncthreads() between the two, or use an atomic. Even the lanes of one warp need "
         "not run in step; if only they share the data, __syncwarp() will do.";
}

// The two accesses have the block's last barrier between them in the code, and yet that barrier did
// not come between them in time. So the one that stands first belongs to a later round of a loop,
// or to a later call of the function. The compiler may rotate a loop, and a function may stand
// anywhere in the file, so the order of either the lines or the operations can show it.
std::optional<std::string> remedy_for_next_round(const Stamp& earlier, const Visit& visit,
                                                 const HappensBefore& threads) {
  const Program& program = visit.step.launch().program;
  const Op* const barrier = threads.last_barrier_op(*visit.step.warp->block);
  if (barrier == nullptr || !is_same_block(earlier.thread, visit.stamp.thread)) return std::nullopt;
  for (const bool goes_by_line : {true, false}) {
    for (const auto& [next, present] : {std::pair(earlier, visit.stamp), {visit.stamp, earlier}}) {
      const Op& of_next = program.ops[next.pc];
      const Op& of_present = program.ops[present.pc];
      if (goes_by_line ? of_next.source >= barrier->source || barrier->source >= of_present.source
                       : &of_next >= barrier || barrier >= &of_present)
        continue;
      // Code that follows the loop belongs to no round, wherever its function stands in the file.
      if (std::none_of(program.ops.data(), barrier,
                       [&](const Op& op) { return op.source == of_next.source; }))
        continue;
      const auto line = [&](const Op& op) { return describe_line(program, op, *visit.step.op); };
      return fmt::format(
          "The next round's {0} at {1} overtakes this round's {2} at {3}: the barrier at {4} "
          "orders "
          "them only within one round of the loop, or one call of the function. Put another "
          "__syncthreads() after {3}, at the end of the round.",
          noun_of(next), line(of_next), noun_of(present), line(of_present), line(*barrier));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string describe_visit(const Visit& visit) {
  const Step& step = visit.step;
  const std::string thread = describe_thread(step, visit.lane);
  const bool is_remote =
      visit.region.space == Space::shared && visit.region.rank != step.warp->block->rank;
  return fmt::format(
      "{} {} {}{}",
      visit.access != nullptr
          ? thread
          : fmt::format("the {} of {}",
                        step.op->kind == Kind::bulk_copy ? "bulk copy" : "wgmma product", thread),
      verb_of(visit.stamp),
      visit.access != nullptr || visit.region.element_bytes != 0
          ? describe_element(visit.region, static_cast<std::int64_t>(visit.offset),
                             step.op->element_bytes)
          : fmt::format("byte {} of {}", visit.offset, visit.region.name),
      is_remote ? fmt::format(" in the cluster's block of rank {}", visit.region.rank) : "");
}

std::string describe_thread(const Launch& launch, const HappensBefore& threads, ThreadId thread) {
  return describe_thread(launch, threads.block_of(thread), thread % (1U << kThreadBits));
}

Finding describe_race(const Stamp& earlier, const Visit& visit, Order order,
                      const HappensBefore& threads) {
  const Step& step = visit.step;
  const Launch& launch = step.launch();
  const Op* const ops = launch.program.ops.data();
  const std::string own = describe_visit(visit);
  const std::string other = describe_thread(launch, threads, earlier.thread);
  const std::string line = describe_line(launch.program, ops[earlier.pc], *step.op);
  Finding finding = finding_at(
      launch.program, *step.op, FindingKind::race,
      earlier.time == Stamp::kInFlight
          ? fmt::format(
                "{}, but the asynchronous copy that {} started into it at {} may still be under "
                "way. "
                "__syncthreads() does not wait for a copy. Commit it and wait for it first.",
                own, other, line)
      : order == Order::by_custom
          ? fmt::format("{}, which {} {} at {} and then hands over. This thread has no fence after "
                        "it sees the "
                        "flag or counter. NVIDIA's own examples leave that out, but PTX promises "
                        "the order only "
                        "with it: call __threadfence() first.",
                        own, other, verb_of(earlier), line)
          : fmt::format("{}, and {} {} it at {}, with nothing to say which goes first. {}", own,
                        other, verb_of(earlier), line,
                        remedy_for_next_round(earlier, visit, threads)
                            .value_or(remedy(earlier, visit.stamp, launch))));
  finding.subject = visit.region.name;
  finding.is_warning = order == Order::by_custom;
  return finding;
}

}  // namespace warplab::sim
