#include "harness/judge/timing.hpp"

#include <algorithm>

#include "harness/judge/verdict.hpp"

namespace warplab {
namespace {

constexpr int kWarmUpRounds = 2;
constexpr int kNaiveRounds = 3;
constexpr int kFirstRounds = 9;
constexpr int kMostRounds = 45;

// Partial credit follows the median, so sampling goes on while its interval is wider than this.
constexpr double kWidestInterval = 1.08;

// A call this slow that is far past the last partial point needs no second look.
constexpr double kHopelessMicroseconds = 200e3;

// How much longer than the reference's a worker's messages may take before we doubt its clock.
// It is generous, because a busy host's delays must not be charged to the student.
constexpr double kClockSlackMicroseconds = 1000;

double overhead(const std::vector<Sample>& samples) {
  std::vector<double> gaps;
  gaps.reserve(samples.size());
  for (const Sample& sample : samples) {
    gaps.push_back(sample.wall_microseconds - sample.reported_microseconds);
  }
  return estimate(gaps).low;
}

// The student's code shares a process with the timer. If the judge waited much longer than the
// worker admits to, the judge's clock counts.
Timing summarise(const std::vector<Sample>& yours, const std::vector<Sample>& reference) {
  const double unexplained = overhead(yours) - overhead(reference);
  const double correction = unexplained > kClockSlackMicroseconds ? unexplained : 0;
  std::vector<double> your_times;
  std::vector<double> reference_times;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < yours.size(); ++i) {
    your_times.push_back(yours[i].reported_microseconds + correction);
    reference_times.push_back(reference[i].reported_microseconds);
    ratios.push_back(your_times.back() / reference_times.back());
  }
  return {.yours = estimate(your_times).median,
          .reference = estimate(reference_times).median,
          .ratio = estimate(ratios),
          .samples = static_cast<int>(yours.size()),
          .unexplained = unexplained};
}

}  // namespace

Timing compare_times(const Sampler& sample, const TimedCase& given) {
  std::vector<Sample> yours;
  std::vector<Sample> reference;
  std::vector<double> naive;
  Timing timing;
  for (int round = 0; round < kWarmUpRounds + kMostRounds; ++round) {
    if (round == kWarmUpRounds) {
      yours.clear();
      reference.clear();
    }
    // They take turns to go first, so that neither always meets a cooler card.
    if (round % 2 == 0) reference.push_back(sample(Contender::reference, round));
    yours.push_back(sample(Contender::yours, round));
    if (round % 2 != 0) reference.push_back(sample(Contender::reference, round));
    if (round <= kNaiveRounds) {
      const double time = sample(Contender::naive, round).reported_microseconds;
      if (round > 0) naive.push_back(time);
    }
    timing = summarise(yours, reference);
    if (!naive.empty()) timing.naive = estimate(naive).median;
    const TimedCase limits = limits_in_force(timing, given);
    const bool is_hopeless =
        round > 0 && timing.yours > kHopelessMicroseconds && timing.ratio.low > 2 * limits.zero;
    const bool is_precise = timing.ratio.high < kWidestInterval * timing.ratio.low;
    const bool is_clear = timing.samples >= kFirstRounds &&
                          pace_of(timing.ratio, limits) != Pace::unclear &&
                          (is_precise || timing.ratio.low > limits.zero);
    if (is_hopeless || is_clear) break;
  }
  return timing;
}

bool is_clock_in_doubt(const Timing& timing) {
  return timing.unexplained > kClockSlackMicroseconds;
}

}  // namespace warplab
