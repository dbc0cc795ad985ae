#include "simulator/model/launch_time.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr int kCalibrationSteps = 8;

double ns_per_length(const Workload& work, const Fitted& fitted) {
  const auto longest = std::ranges::max_element(
      *work.sample, {}, [](const SampledBlock& block) { return block.cost.length; });
  Workload alone = work;
  alone.sharing_sms = 1;
  for (TimedInstruction& instruction : alone.code) instruction.serial_cycles = 0;
  return run_sm(alone, {.blocks = std::span(&*longest, 1)}, fitted).cycles * work.card.cycle_ns() /
         longest->cost.length;
}

}  // namespace

LaunchTime time_launch(const Workload& work, const Fitted& fitted) {
  const Card& card = work.card;
  LaunchTime time{.starting_ns = card.further_launch_ns,
                  .sm = run_sm(work, {.blocks = *work.sample, .counts_stalls = true}, fitted)};
  if (work.is_cold) {
    const auto used = std::ranges::count_if(
        time.sm.stalls, [](const Stalls& stalls) { return stalls.total() > 0; });
    time.starting_ns += fitted.cold_start_trips * card.memory_latency_ns +
                        fitted.cold_code_ns * static_cast<double>(used);
  }
  const double sampled_ns = time.sm.cycles * card.cycle_ns();

  GridCost sample{.blocks = work.sample->size()};
  double sampled_work = 0;
  for (const SampledBlock& block : *work.sample) {
    sample.costs.push_back(block.cost);
    sampled_work += block.cost.work;
  }
  // The block scheduler's rate is set so that it takes as long for the sample as the SM did.
  BlockScheduling how{.resident_blocks = work.resident_blocks(),
                      .ns_between_starts = card.block_start_cycles * card.cycle_ns(),
                      .ns_per_length = sample.blocks == 1 ? sampled_ns / sample.costs[0].length
                                                          : ns_per_length(work, fitted)};
  double step = sample.blocks == 1 ? 0 : sampled_ns / sampled_work;
  CardRun of_sample = schedule_blocks(sample, how);
  for (int i = 0; i < kCalibrationSteps && step > 0; ++i) {
    step /= 2;
    how.ns_per_work += of_sample.nanoseconds < sampled_ns ? step : -std::min(step, how.ns_per_work);
    of_sample = schedule_blocks(sample, how);
  }

  how.sms = card.sms;
  time.grid = schedule_blocks(*work.grid, how);
  const double correction = sampled_ns / of_sample.nanoseconds;
  time.on_sms_ns = correction * time.grid.nanoseconds;
  // The correction is for the usual blocks. The rate of a long one has been found by itself.
  if (work.grid->has_unequal_blocks()) {
    time.on_sms_ns =
        std::max(time.on_sms_ns, correction * time.grid.start_of_longest + time.grid.longest_alone);
  }
  time.running_ns = std::max({time.on_sms_ns, work.memory_ns, work.atomics_ns, work.printing_ns});
  for (CardRun::Span& span : time.grid.spans) {
    span.start *= time.running_ns / time.grid.nanoseconds;
    span.end *= time.running_ns / time.grid.nanoseconds;
  }
  time.samples_in_grid =
      work.grid->mean.work * static_cast<double>(work.grid->blocks) / sampled_work;
  time.achieved_occupancy = std::min(time.sm.warp_cycles / time.sm.cycles *
                                         time.grid.resident_blocks / of_sample.resident_blocks,
                                     static_cast<double>(work.room.warps)) /
                            card.warps_per_sm;
  return time;
}

}  // namespace warplab::sim
