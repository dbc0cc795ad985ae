#include "grader/author/bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/author/bench_chart.hpp"
#include "grader/author/bench_tables.hpp"
#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/output_file.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::string_view kTableStart = "<!-- `grader bench --publish` writes from here -->\n";
constexpr std::string_view kTableEnd = "<!-- to here -->\n";

// Only to fill the cache on all cores. The judge reports what fails.
void build_entrants(const std::vector<Exercise>& exercises, int architecture) {
  std::vector<std::pair<const Exercise*, Entrant>> entrants;
  for (const Exercise& exercise : exercises) {
    for (const Entrant& entrant : entrants_of(exercise)) {
      if (!entrant.file.empty()) entrants.emplace_back(&exercise, entrant);
    }
  }
  fmt::print(stderr, "Compiling {} files.\n", entrants.size());
  for_each_in_parallel(entrants.size(), [&](std::size_t i) {
    build_entrant(*entrants[i].first, entrants[i].second, architecture);
  });
}

Benchmark measure_ladder(const Exercise& exercise, const Request& request) {
  const FileLock turn = take_turn_on(*request.machine.card);
  if (exercise.program)
    throw UsageError("`grader bench` times functions, and " + exercise.id() +
                     " is a whole program.");
  return run_benchmark(exercise, recipe_of(exercise), request);
}

BenchRun measure_ladders(const Selection& selection, const std::vector<Exercise>& exercises) {
  for (const Exercise& exercise : exercises) require_solutions(exercise, "`grader bench`");
  if (parse_backend(selection.backend) == Backend::simulator) {
    throw UsageError(
        "`grader bench` measures, so it needs a GPU. `grader verify` gives modelled times.");
  }
  const Machine machine = find_machine(Backend::automatic);
  if (!machine.card) {
    throw MachineFault(fmt::format(
        "`grader bench` needs a GPU, and {}. solutions/README.md has an H100's figures.",
        machine.why_no_card));
  }
  build_entrants(exercises, machine.architecture);
  BenchRun run{machine.card->name, "CUDA " + toolkit_version(),
               selection.seed.value_or(fresh_seed())};
  fmt::print("Measured on the {}, with {} (seed {})\n", run.card, run.toolkit, run.seed);
  for (const Exercise& exercise : exercises) {
    run.exercises.push_back(measure_ladder(
        exercise, {.exercise = exercise.id(), .seed = run.seed, .machine = machine}));
    fmt::print("{}", render_ladder(run.exercises.back(), exercise));
    std::fflush(stdout);
  }
  return run;
}

BenchRun replay_ladders(const fs::path& file, const std::vector<Exercise>& exercises) {
  BenchRun run = read_bench_json(file);
  fmt::print("{}", printable(fmt::format("Measured on the {}, with {} (seed {})\n", run.card,
                                         run.toolkit, run.seed)));
  for (const Exercise& exercise : exercises) {
    if (const Benchmark* benchmark = find_benchmark(run, exercise))
      fmt::print("{}", render_ladder(*benchmark, exercise));
  }
  return run;
}

// An elective can be measured by itself. Figures from another card or toolkit are not mixed in.
BenchRun with_published_rest(BenchRun run) {
  const fs::path file = published_bench_file(installation().course);
  if (!fs::exists(file)) return run;
  const BenchRun published = read_bench_json(file);
  if (published.card != run.card || published.toolkit != run.toolkit) return run;
  for (const Benchmark& earlier : published.exercises) {
    if (std::ranges::find(run.exercises, earlier.exercise, &Benchmark::exercise) ==
        run.exercises.end())
      run.exercises.push_back(earlier);
  }
  std::ranges::stable_sort(run.exercises, {}, [](const Benchmark& one) {
    return one.exercise.substr(0, one.exercise.find('/'));
  });
  return run;
}

}  // namespace

std::map<fs::path, std::string> published_files(const BenchRun& run) {
  const fs::path& course = installation().course;
  const std::vector<Exercise> exercises =
      select_exercises(load_course(course), {.includes_electives = true});
  std::map<fs::path, std::string> files{{published_bench_file(course), render_bench_json(run)}};
  for (const Exercise& exercise : exercises) {
    const Benchmark* benchmark = find_benchmark(run, exercise);
    if (benchmark == nullptr && exercise.is_elective) continue;
    if (benchmark == nullptr)
      throw UsageError(fmt::format(
          "--publish needs a run of the whole course, and this one lacks {}.", exercise.id()));
    files[exercise.lab_folder / "charts" / (exercise.name + ".svg")] =
        render_chart(*benchmark, run.card);
  }

  const fs::path page = course / "solutions/README.md";
  std::string text = read_user_text(page);
  const std::size_t start = text.find(kTableStart);
  const std::size_t end = text.find(kTableEnd, start);
  if (end == std::string::npos)
    throw UsageError(fmt::format("{} has lost the two comments around its table. Put them back.",
                                 page.string()));
  files[page] = text.replace(start, end - start,
                             std::string(kTableStart) + render_fastest_table(run, exercises));
  return files;
}

int bench(const Selection& selection, const BenchOptions& options) {
  if (!options.json.empty()) check_output_file(options.json);
  const std::vector<Exercise> exercises =
      select_exercises(load_course(installation().course), selection);
  if (options.publishes && (!selection.labs.empty() || !selection.exercise.empty()) &&
      !exercises.front().is_elective) {
    throw UsageError(
        "--publish shows one run of the whole course. Leave out --lab and --exercise.");
  }
  const BenchRun run = options.from.empty() ? measure_ladders(selection, exercises)
                                            : replay_ladders(options.from, exercises);
  if (!options.json.empty()) write_file(options.json, render_bench_json(run));
  if (options.publishes) {
    for (const auto& [file, text] : published_files(with_published_rest(run)))
      write_file(file, text);
  }
  return kExitGraded;
}

}  // namespace warplab
