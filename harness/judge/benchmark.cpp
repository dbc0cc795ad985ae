#include "harness/judge/benchmark.hpp"

#include <fmt/format.h>

#include "harness/compile/exercise_library.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/worker.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr int kBenchmarkRounds = 31;
constexpr int kRoundsOfLongCall = 5;
constexpr double kLongCallMicroseconds = 10e3;
constexpr Seconds kBenchmarkCallLimit{60};

struct Competitor {
  Figure figure;
  std::unique_ptr<Worker> worker;
  bool is_copy = false;
  std::vector<double> times{};
};

std::uint64_t bytes_moved(const Job& job) {
  std::uint64_t bytes = 0;
  for (const Argument& argument : job.arguments()) {
    const Role role = argument.buffer.role;
    if (role == Role::input || role == Role::output) bytes += argument.buffer.bytes;
    if (role == Role::in_out) bytes += 2 * argument.buffer.bytes;
  }
  return bytes;
}

// A limit computes nothing that could be checked. A library can take longer on the host than the
// flush of L2 hides, and that time would flatter our rungs.
double time_once(Competitor& competitor, const Job& job, const Checker* checker) {
  Worker& worker = *competitor.worker;
  if (competitor.is_copy) return worker.time_copy(bytes_moved(job) / 2);
  try {
    const Part part = competitor.figure.part;
    const DeviceRun run =
        worker.call(job, {.hides_host_time = part == Part::peer}, kBenchmarkCallLimit);
    if (checker != nullptr && part != Part::limit) worker.check(*checker);
    return run.microseconds;
  } catch (const Rejected& rejected) {
    throw MachineFault(fmt::format("{} failed with {}: {}", competitor.figure.name,
                                   job.size().describe(), describe(rejected.findings[0])));
  }
}

// They take turns, so that all meet the card at the same temperature. The first and the last
// round are checked, since some rungs keep state from call to call.
BenchmarkCase time_case(std::vector<Competitor> competitors, const Job& job, std::uint64_t seed) {
  const Checker checker(job, Compared::spots, seed);
  for (Competitor& competitor : competitors) {
    competitor.is_copy ? void(competitor.worker->card()) : competitor.worker->load();
    time_once(competitor, job, &checker);
  }
  for (int round = 1; round <= kBenchmarkRounds; ++round) {
    for (Competitor& competitor : competitors) {
      const bool is_long = round > 1 && competitor.times[0] > kLongCallMicroseconds;
      const int rounds = is_long ? kRoundsOfLongCall : kBenchmarkRounds;
      if (round > rounds) continue;
      competitor.times.push_back(time_once(competitor, job, round == rounds ? &checker : nullptr));
    }
  }

  BenchmarkCase timed{
      .size = job.size().describe(), .bytes = static_cast<double>(bytes_moved(job)), .product = 1};
  for (const auto& [name, value] : job.size().values) timed.product *= static_cast<double>(value);
  for (Competitor& competitor : competitors) {
    competitor.figure.microseconds = estimate(competitor.times);
    competitor.figure.samples = static_cast<int>(competitor.times.size());
    timed.figures.push_back(competitor.figure);
  }
  return timed;
}

void add_entrants(std::vector<Entrant>& entrants, Part part, const fs::path& folder) {
  for (const fs::path& file : sorted_entries(folder)) {
    if (file.extension() == ".cu") entrants.push_back({part, file});
  }
}

}  // namespace

std::vector<Entrant> entrants_of(const Exercise& exercise) {
  std::vector<Entrant> entrants{{Part::reference, exercise.reference()}};
  add_entrants(entrants, Part::rung, exercise.ladder());
  add_entrants(entrants, Part::hopper_rung, exercise.hopper_rungs());
  add_entrants(entrants, Part::peer, exercise.ladder() / "peers");
  add_entrants(entrants, Part::limit, exercise.ladder() / "limits");
  if (entrants.back().part != Part::limit) entrants.push_back({Part::limit});
  return entrants;
}

BuiltLibrary build_entrant(const Exercise& exercise, const Entrant& entrant, int architecture) {
  const std::string source = read_user_text(entrant.file);
  BuildOptions options{architecture, Warnings::are_errors};
  if (entrant.part == Part::peer || entrant.part == Part::limit) {
    options.checks_rules = false;
    for (const std::string library : {"cublas", "cusparse"}) {
      if (source.find("#include <" + library) != std::string::npos)
        options.libraries.push_back(library);
    }
    options.headers = sorted_entries(exercise.ladder().parent_path());
    std::erase_if(options.headers, [](const fs::path& file) { return file.extension() != ".cuh"; });
  }
  return build_library(exercise, source, options);
}

Benchmark run_benchmark(const Exercise& exercise, const JobRecipe& recipe, const Request& request) {
  Benchmark benchmark{.exercise = exercise.id()};
  std::vector<std::pair<Figure, fs::path>> field;
  for (const Entrant& entrant : entrants_of(exercise)) {
    const bool is_copy = entrant.file.empty();
    const Figure figure{.name = is_copy                           ? "copy"
                                : entrant.part == Part::reference ? "reference"
                                                                  : entrant.file.stem().string(),
                        .part = entrant.part,
                        .is_fastest = entrant.file == exercise.fastest()};
    if (entrant.part == Part::hopper_rung && request.machine.architecture != kHopper) {
      benchmark.notes.push_back(figure.name + " is left out: it needs compute capability 9.0.");
      continue;
    }
    const BuiltLibrary built =
        is_copy ? BuiltLibrary{} : build_entrant(exercise, entrant, request.machine.architecture);
    if (!built.failure) {
      field.emplace_back(figure, built.path);
    } else if (entrant.part == Part::peer) {
      benchmark.notes.push_back(
          fmt::format("{} is left out: this toolkit does not build it.", figure.name));
    } else {
      throw MachineFault(
          fmt::format("{} does not build: {}", entrant.file.string(), built.failure->message));
    }
  }

  std::vector<Size> sizes;
  sizes.reserve(exercise.timed.size());
  for (const TimedCase& timed : exercise.timed) sizes.push_back(timed.size);
  sizes.insert(sizes.end(), exercise.bench_sizes.begin(), exercise.bench_sizes.end());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const bool has_all_rungs = i < exercise.timed.size();
    std::vector<Competitor> competitors;
    for (const auto& [figure, library] : field) {
      const bool is_solution = figure.part == Part::rung || figure.part == Part::reference;
      if (is_solution && !figure.is_fastest && !has_all_rungs) continue;
      competitors.push_back(
          {figure, std::make_unique<Worker>(gpu_files(), library), library.empty()});
    }
    try {
      const Job job = make_job(recipe, sizes[i], request.seed);
      benchmark.cases.push_back(time_case(std::move(competitors), job, request.seed));
      benchmark.cases.back().has_all_rungs = has_all_rungs;
    } catch (const LacksRoom& lack) {
      benchmark.notes.push_back(
          fmt::format("{} is left out: {}", sizes[i].describe(), lack.what()));
    }
  }
  return benchmark;
}

}  // namespace warplab
