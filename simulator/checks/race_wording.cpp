#include "simulator/checks/race_wording.hpp"

#include <fmt/format.h>

namespace warplab::sim {
namespace {

const char* verb_of(const Stamp& stamp) {
  return stamp.reads() ? "reads" : stamp.stores() ? "writes" : "updates";
}

const char* remedy(const Stamp& earlier, const Stamp& later, const Op* ops) {
  if (is_out_of_scope(earlier, later, ops)) {
    return "An atomic of block scope, such as atomicAdd_block, is atomic only within its block. "
           "Use "
           "the plain one for what blocks share.";
  }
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

}  // namespace

Finding describe_race(const Stamp& earlier, const Visit& visit, Order order,
                      const HappensBefore& threads) {
  const Step& step = visit.access.step;
  const Launch& launch = step.launch();
  const Op* const ops = launch.program.ops.data();
  const std::string own =
      fmt::format("{} {} {}", describe_thread(step, visit.lane), verb_of(visit.stamp),
                  describe_element(visit.access.region, static_cast<std::int64_t>(visit.offset),
                                   step.op->element_bytes));
  const std::string other = describe_thread(launch, threads.block_of(earlier.thread),
                                            earlier.thread % (1U << kThreadBits));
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
                        other, verb_of(earlier), line, remedy(earlier, visit.stamp, ops)));
  finding.subject = visit.access.region.name;
  finding.is_warning = order == Order::by_custom;
  return finding;
}

}  // namespace warplab::sim
