#include "simulator/model/trials.hpp"

#include <atomic>
#include <cmath>

#include "simulator/model/advice.hpp"
#include "simulator/model/causes.hpp"

namespace warplab::sim {
namespace {

// A trial runs this much of the sample, and compares its rate with that of the unchanged launch.
constexpr double kTriedInstructions = 300e3;
constexpr std::size_t kTriedWaves = 3;

// A smaller saving is within the model's noise.
constexpr double kLeastSavedShare = 0.04;

double cycles_per_instruction(const Workload& work, bool fills_gpu) {
  const std::size_t waves = kTriedWaves * work.resident_blocks();
  const std::size_t on_sm = (work.grid->blocks + work.card.sms - 1) / work.card.sms;
  const SmRun run =
      run_sm(work,
             {.blocks = *work.sample,
              .count = std::max(work.sample->size(), fills_gpu ? waves : std::min(waves, on_sm)),
              .most_instructions = kTriedInstructions,
              .stops_when_it_runs_dry = fills_gpu},
             {});
  return run.cycles / std::max(run.instructions, 1.0);
}

double dram_bytes_of(const Workload& work, const std::vector<InstructionUse>& usage) {
  double bytes = 1;
  for (std::size_t i = 0; i < usage.size(); ++i)
    bytes += usage[i].requests * work.code[i].memory.dram_bytes;
  return bytes;
}

}  // namespace

std::vector<TrialResult> try_causes(const Workload& work, const std::vector<InstructionUse>& usage,
                                    const LaunchTime& time, Crew& crew, unsigned cores) {
  std::vector<std::pair<Cause, Trial>> trials;
  for (const CauseRow& row : cause_rows()) {
    if (row.take_away == nullptr) continue;
    Trial trial{work, usage, time};
    row.take_away(trial);
    if (trial.blames_launch || !trial.blame.empty())
      trials.emplace_back(row.cause, std::move(trial));
  }
  if (trials.empty()) return {};

  // The last rate is that of the unchanged launch.
  std::vector<double> rates(trials.size() + 1);
  std::atomic<std::size_t> next = 0;
  crew.run(cores, [&](unsigned /*core*/) {
    for (std::size_t i = 0; (i = next++) < rates.size();) {
      rates[i] = i == trials.size()
                     ? cycles_per_instruction(work, false)
                     : cycles_per_instruction(trials[i].second.work, trials[i].second.fills_gpu);
    }
  });

  std::vector<TrialResult> results;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    auto& [cause, trial] = trials[i];
    const double on_sms = trial.fills_gpu ? rates[i] * work.card.cycle_ns() * time.sm.instructions *
                                                time.samples_in_grid / work.card.sms
                                          : time.on_sms_ns * rates[i] / rates.back();
    const double after =
        std::max({on_sms, trial.work.atomics_ns, trial.work.printing_ns,
                  work.memory_ns * dram_bytes_of(trial.work, usage) / dram_bytes_of(work, usage)});
    const double saved = time.running_ns - after;
    if (saved >= kLeastSavedShare * 1e3 * time.microseconds())
      results.push_back({cause, saved, std::move(trial.blame)});
  }
  rank_causes(results, &TrialResult::saved_ns);
  return results;
}

}  // namespace warplab::sim
