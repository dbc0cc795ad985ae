// The judge's stages on a card.
#include <fmt/format.h>

#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/judge/timing.hpp"
#include "harness/support/errors.hpp"

namespace warplab {
namespace {

constexpr Seconds kCourseCallLimit{30};
constexpr std::size_t kRoundsOfFastest = 7;

// Runs code of the course's own, whose failure is never the student's.
Sample time_course_code(Worker& worker, const Job& job, const Checker& checker) {
  try {
    return worker.run(job, checker, kCourseCallLimit);
  } catch (const Rejected& rejected) {
    throw MachineFault(fmt::format("the course's own solution failed with {}: {}",
                                   job.size().describe(), describe(rejected.findings[0])));
  }
}

void load_course_code(Worker& worker) {
  try {
    worker.load();
  } catch (const Rejected& rejected) {
    throw MachineFault("the course's own solution did not load: " + describe(rejected.findings[0]));
  }
}

}  // namespace

void Judge::check_on_card() {
  const Request& request = judgement_.request;
  std::optional<Worker> worker;
  check_pending(&SizeResult::gpu, [&](const SizeResult& size) -> Attempt {
    try {
      if (!worker) worker.emplace(gpu_files(), judgement_.library, request.sandbox).load();
      check_calls(*worker, {recipe_, size.size, size.kind, request.seed}, {}, call_limit());
      return {Outcome::right};
    } catch (const Rejected& rejected) {
      worker.reset();  // a fault disables its context
      // The simulator saw it at work all the while, so it may be slow and not endless.
      if (rejected.is_timeout && size.simulator.outcome == Outcome::over_budget)
        return {Outcome::over_budget,
                fmt::format("with {} it did not finish within {:.0f} s on the GPU",
                            size.size.describe(), call_limit().count())};
      throw;
    }
  });
}

bool Judge::measure_speed() {
  if (!has_card()) return false;
  const auto leave_to_model = [&](const std::string& reason) {
    const bool must_wait = judgement_.request.needs_measured_times && !judgement_.is_over_budget();
    if (must_wait || judgement_.profiles.empty()) throw MachineFault(reason);
    judgement_.notes.push_back("Its times are modelled, and not measured: " + reason);
    return false;
  };
  for (const TimedCase& timed : exercise_.timed) {
    const Attempt& on_gpu = result_of(timed).gpu;
    if (on_gpu.outcome != Outcome::right) return leave_to_model(reason_of(on_gpu));
  }

  Worker yours(gpu_files(), judgement_.library, judgement_.request.sandbox);
  Worker reference(gpu_files(), course_library(exercise_.reference()));
  std::optional<Worker> naive;
  if (!exercise_.naive_rung.empty()) naive.emplace(gpu_files(), course_library(exercise_.naive()));
  std::vector<Timing> timings;
  try {
    load_course_code(reference);
    if (naive) load_course_code(*naive);
    yours.load();
    for (const TimedCase& timed : exercise_.timed)
      timings.push_back(measure_case(timed, yours, reference, naive));
  } catch (const Rejected& rejected) {
    result_of(exercise_.timed[timings.size()]).gpu = book_mistake(rejected);
    return true;
  } catch (const MachineFault& fault) {
    return leave_to_model(fault.what());
  }
  judgement_.timings = std::move(timings);
  judgement_.basis = Basis::measured;

  std::optional<Worker> fastest;
  time_fastest([&](const Size& size) {
    if (!fastest)
      load_course_code(fastest.emplace(gpu_files(), course_library(exercise_.fastest())));
    const Job job = make_job(recipe_, size, judgement_.request.seed);
    const Checker checker(job, Compared::spots, judgement_.request.seed);
    std::vector<double> times(kRoundsOfFastest);
    for (double& time : times)
      time = time_course_code(*fastest, job, checker).reported_microseconds;
    return estimate(times).median;
  });
  return true;
}

// The whole output at this size has been compared, so each round compares only spots.
Timing Judge::measure_case(const TimedCase& timed, Worker& yours, Worker& reference,
                           std::optional<Worker>& naive) {
  std::optional<Job> job;
  std::optional<Checker> checker;
  int prepared_round = -1;
  const Sampler sample = [&](Contender contender, int round) {
    if (std::exchange(prepared_round, round) != round) {
      const std::uint64_t seed = scramble(judgement_.request.seed) + static_cast<unsigned>(round);
      job = make_job(recipe_, timed.size, seed);
      checker.emplace(*job, Compared::spots, seed);
    }
    if (contender == Contender::naive && !naive) return Sample{};
    if (contender != Contender::yours)
      return time_course_code(contender == Contender::naive ? *naive : reference, *job, *checker);
    Sample taken;
    yours.in_context(*job, [&] { taken = yours.run(*job, *checker, call_limit()); });
    return taken;
  };
  Timing timing = compare_times(sample, timed);
  timing.size = timed.size.describe();
  return timing;
}

}  // namespace warplab
