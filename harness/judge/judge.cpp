#include "harness/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/course_library.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/judge/modelling.hpp"
#include "harness/judge/timing.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr Seconds kCourseCallLimit{30};
constexpr std::size_t kRecordRounds = 7;
constexpr std::size_t kOutputLines = 20;

// Runs code of the course's own, whose failure is never the student's.
Sample run_course_code(Worker& worker, const Job& job, const Checker& checker) {
  try {
    return worker.run(job, checker, kCourseCallLimit);
  } catch (const Rejected& rejected) {
    throw MachineFault(fmt::format("the course's own solution failed with {}: {}",
                                   job.size().describe(), rejected.findings[0].message));
  }
}

void load_course_code(Worker& worker) {
  try {
    worker.load();
  } catch (const Rejected& rejected) {
    throw MachineFault("the course's own solution did not load: " + rejected.findings[0].message);
  }
}

}  // namespace

void Judge::attempt(Progress after, const std::function<void()>& stage) {
  if (record_.progress != after || !record_.fault.empty()) return;
  try {
    stage();
  } catch (const Rejected& rejected) {
    record_.progress = Progress::wrong;
    record_.timings.clear();
    record_.findings = rejected.findings;
  } catch (const CannotSimulate& limit) {
    record_.fault = describe_unsupported(limit.thing);
    record_.findings = {{.kind = "unsupported", .message = limit.thing}};
  } catch (const std::exception& error) {
    record_.fault = error.what();
  }
  for (Finding& finding : record_.findings) {
    if (finding.file.empty()) finding.file = exercise_.file_name();
  }
}

void Judge::build() {
  attempt(Progress::requested, [&] {
    const Request& request = record_.request;
    if (request.source.empty()) {
      record_.notes.push_back(fmt::format("The submission has no {}.", exercise_.file_name()));
      record_.progress = Progress::not_started;
      return;
    }
    std::string& source = record_.source;
    try {
      source = read_user_text(request.source);
    } catch (const UsageError& error) {
      record_.findings = {{.kind = "compile-error", .message = error.what()}};
      record_.progress = Progress::compile_error;
      return;
    }
    if (is_same_code(source, read_user_text(exercise_.skeleton()))) {
      record_.progress = Progress::not_started;
      return;
    }
    const BuiltLibrary built =
        build_library(exercise_, source,
                      {request.machine.architecture,
                       request.is_course_file ? Warnings::are_errors : Warnings::allowed,
                       request.sandbox, request.library_folder});
    if (built.failure && built.failure->kind != "compile-error") throw Rejected{{*built.failure}};
    if (built.failure) record_.findings = {*built.failure};
    record_.library = built.path;
    record_.progress = built.failure ? Progress::compile_error : Progress::built;
  });
}

// The simulator goes first: it names the line, and it keeps an endless kernel off the card.
void Judge::simulate(const JobRecipe& recipe) {
  build();
  attempt(Progress::built, [&] {
    try {
      if (!record_.request.skips_simulator) check_on_simulator(recipe);
    } catch (const CannotSimulate& limit) {
      if (!record_.request.machine.card) throw;
      record_.model_doubt = "the simulator cannot run it";
      record_.skipped_race_check = true;
      record_.notes.push_back("Graded on the card alone, with no check for races: " +
                              describe_unsupported(limit.thing));
    }
    record_.progress = Progress::simulated;
  });
}

void Judge::check_correctness(const JobRecipe& recipe) {
  simulate(recipe);
  attempt(Progress::simulated, [&] {
    if (record_.request.machine.card) check_on_card(recipe);
    record_.progress = Progress::correct;
  });
}

void Judge::make_profiles(const JobRecipe& recipe) {
  if (!record_.profiles.empty() || !record_.model_doubt.empty()) return;
  const int architecture = record_.request.machine.architecture;
  const fs::path reference = build_course_library(exercise_, exercise_.reference(), architecture);
  const fs::path naive = build_course_library(exercise_, exercise_.naive(), architecture);
  for (const TimedCase& timed : exercise_.timed) {
    Comparison profiles{profile_of(record_.library, recipe, timed.size, record_.request.sandbox),
                        profile_of(reference, recipe, timed.size),
                        profile_of(naive, recipe, timed.size)};
    profiles.reference.sketch = profiles.naive.sketch = {};  // only yours is drawn
    const std::vector<sim::LaunchProfile>& launches = profiles.yours.launches;
    const bool is_lower_bound = std::any_of(launches.begin(), launches.end(),
                                            [](const auto& launch) { return launch.is_cut_short; });
    record_.model_doubt =
        profiles.yours.doubt.empty() ? profiles.reference.doubt : profiles.yours.doubt;
    if (is_lower_bound &&
        profiles.yours.microseconds < timed.zero * profiles.reference.microseconds) {
      record_.model_doubt = "one of its blocks runs for too long to simulate";
    }
    if (!record_.model_doubt.empty()) return record_.profiles.clear();
    if (is_lower_bound)
      record_.notes.push_back(
          "The model stopped early, so its figures for your kernel are lower bounds.");
    record_.profiles.push_back(profiles);
  }
}

void Judge::prepare_comparisons(const JobRecipe& recipe) {
  attempt(Progress::requested, [&] {
    for (const fs::path& file : compared_solutions(exercise_)) {
      const fs::path library =
          build_course_library(exercise_, file, record_.request.machine.architecture);
      for (const TimedCase& timed : exercise_.timed) profile_of(library, recipe, timed.size);
    }
  });
}

void Judge::model_speed(const JobRecipe& recipe) {
  if (record_.request.only_prepares) return prepare_comparisons(recipe);
  if (record_.request.machine.card) {
    simulate(recipe);
    if (record_.progress < Progress::simulated || record_.request.skips_simulator) return;
    return attempt(record_.progress, [&] { make_profiles(recipe); });
  }
  check_correctness(recipe);
  attempt(Progress::correct, [&] {
    make_profiles(recipe);
    if (!record_.model_doubt.empty()) {
      throw MachineFault("the model cannot judge this kernel's speed, because " +
                         record_.model_doubt + ". A GPU can.");
    }
    for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
      const Comparison& profiles = record_.profiles[i];
      const double ratio = profiles.yours.microseconds / profiles.reference.microseconds;
      record_.timings.push_back({exercise_.timed[i].size.describe(),
                                 profiles.yours.microseconds,
                                 profiles.reference.microseconds,
                                 profiles.naive.microseconds,
                                 {ratio, ratio, ratio}});
    }
    time_record([&](const fs::path& library, std::size_t i) {
      const sim::Profile profile = profile_of(library, recipe, exercise_.timed[i].size);
      return profile.doubt.empty() ? profile.microseconds : 0;
    });
    record_.basis = Basis::modelled;
    record_.progress = Progress::timed;
  });
}

// Only a student who has passed is shown the record, so nobody else waits for it.
void Judge::time_record(const std::function<double(const fs::path&, std::size_t)>& microseconds) {
  for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
    if (record_.timings[i].ratio.high > exercise_.timed[i].pass) return;
  }
  if (record_.request.is_course_file) return;
  try {
    const fs::path library =
        build_course_library(exercise_, exercise_.record(), record_.request.machine.architecture);
    for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
      Timing& timing = record_.timings[i];
      timing.record = exercise_.record_rung.empty() ? timing.reference : microseconds(library, i);
    }
  } catch (const std::exception& error) {
    // The grade does not depend on it.
    record_.notes.push_back("The record could not be timed: " + first_lines(error.what(), 1));
  } catch (const CannotSimulate& limit) {
    record_.notes.push_back("The record could not be timed: the simulator lacks " + limit.thing);
  }
}

void Judge::check_on_simulator(const JobRecipe& recipe) {
  Worker worker = start_yours(simulator_files());
  check_sizes(worker, recipe, exercise_.simulator_sizes);
  for (const Size& size : exercise_.card_sizes) {
    const Job job = make_job(recipe, size, record_.request.seed);
    try {
      with_context(worker, job, [&] { worker.call(job, RunMode::edges, call_limit()); });
    } catch (const Rejected& rejected) {
      // A copy or a memset that is nothing to a card takes the host's memory here.
      if (rejected.findings[0].kind != "limit") throw;
      return record_.notes.push_back("Not simulated, for lack of memory: " + size.describe() + ".");
    }
  }
}

void Judge::check_on_card(const JobRecipe& recipe) {
  Worker worker = start_yours(gpu_files());
  std::vector<Size> sizes = exercise_.simulator_sizes;
  for (const Size& size : exercise_.card_sizes) {
    if (make_job(recipe, size, 0).bytes() <= worker.card().memory_bytes / 4 * 3) {
      sizes.push_back(size);
    } else {
      record_.notes.push_back("Not run, for lack of memory on the card: " + size.describe() + ".");
    }
  }
  check_sizes(worker, recipe, sizes);
}

void Judge::check_sizes(Worker& worker, const JobRecipe& recipe, const std::vector<Size>& sizes) {
  std::vector<Job> jobs;
  jobs.reserve(sizes.size());
  for (const Size& size : sizes) jobs.push_back(make_job(recipe, size, record_.request.seed));
  // The smallest input that fails is the easiest to think about.
  std::stable_sort(jobs.begin(), jobs.end(),
                   [](const Job& a, const Job& b) { return a.bytes() < b.bytes(); });
  worker.load();
  record_.sizes_passed = 0;
  for (const Job& job : jobs) {
    run_yours(worker, job, Checker(job, Coverage::whole, record_.request.seed));
    ++record_.sizes_passed;
  }
}

Sample Judge::run_yours(Worker& worker, const Job& job, const Checker& checker) {
  Sample sample;
  with_context(worker, job, [&] { sample = worker.run(job, checker, call_limit()); });
  return sample;
}

void Judge::with_context(Worker& worker, const Job& job, const std::function<void()>& run) {
  const std::size_t printed_before = worker.output().size();
  try {
    run();
  } catch (Rejected& rejected) {
    for (Finding& finding : rejected.findings) {
      finding.message = fmt::format("with {}: {}", job.size().describe(), finding.message);
    }
    const std::string printed = worker.output();
    record_.output =
        first_lines(printed.substr(std::min(printed_before, printed.size())), kOutputLines);
    throw;
  }
}

void Judge::measure_speed(const JobRecipe& recipe) {
  check_correctness(recipe);
  const Machine& machine = record_.request.machine;
  if (!machine.card) return;
  attempt(Progress::correct, [&] {
    Worker yours = start_yours(gpu_files());
    Worker reference(gpu_files(),
                     build_course_library(exercise_, exercise_.reference(), machine.architecture));
    Worker naive(gpu_files(),
                 build_course_library(exercise_, exercise_.naive(), machine.architecture));
    yours.load();
    load_course_code(reference);
    load_course_code(naive);

    for (const TimedCase& timed : exercise_.timed) {
      const Size size = fit_to_memory(timed.size, recipe, machine.card->memory_bytes);
      std::optional<Job> job;
      std::optional<Checker> checker;
      int prepared_round = -1;
      const Sampler sample = [&](Contender contender, int round) {
        if (std::exchange(prepared_round, round) != round) {
          const std::uint64_t seed = scramble(record_.request.seed) + static_cast<unsigned>(round);
          job = make_job(recipe, size, seed);
          checker.emplace(*job, Coverage::spots, seed);
        }
        if (contender == Contender::yours) return run_yours(yours, *job, *checker);
        return run_course_code(contender == Contender::naive ? naive : reference, *job, *checker);
      };
      record_.timings.push_back(compare_times(sample, timed));
      record_.timings.back().size = size.describe();
    }
    std::optional<Worker> fastest;
    time_record([&](const fs::path& library, std::size_t i) {
      if (!fastest) load_course_code(fastest.emplace(gpu_files(), library));
      const Size size = fit_to_memory(exercise_.timed[i].size, recipe, machine.card->memory_bytes);
      const Job job = make_job(recipe, size, record_.request.seed);
      const Checker checker(job, Coverage::spots, record_.request.seed);
      std::vector<double> times(kRecordRounds);
      for (double& time : times)
        time = run_course_code(*fastest, job, checker).reported_microseconds;
      return estimate(times).median;
    });
    record_.basis = Basis::measured;
    record_.progress = Progress::timed;
  });
}

}  // namespace warplab
