// The fastest rungs, their yardsticks, and the pages that show them. `grader verify` tests their
// output.
#include "grader/author/bench.hpp"

#include "grader/author/bench_chart.hpp"
#include "grader/author/bench_tables.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/made_up_results.hpp"
#include "tests/labs/lab_names.hpp"

namespace warplab {
namespace {

TEST(FastestRungs, AllBuildForTuring) {
  const TemporaryFolder folder;
  for (const Exercise& exercise :
       select_exercises(load_course(installation().course), {.includes_electives = true})) {
    write_file(folder.path() / "fastest.cu", read_file(exercise.fastest()));
    fs::remove(folder.path() / "lab");
    fs::create_directory_symlink(exercise.lab_folder, folder.path() / "lab");
    const Completed nvcc =
        run_build_tool({installation().nvcc, "-ccbin", installation().host_compiler, "-std=c++17",
                        "-arch=sm_75", "-cubin", "-Ilab", "fastest.cu"},
                       folder.path());
    EXPECT_TRUE(nvcc.ending.succeeded()) << exercise.fastest() << nvcc.output;
  }
}

class Entrants : public testing::TestWithParam<std::string> {};

// `grader verify` builds the plain rungs.
TEST_P(Entrants, BuildWithoutAWarning) {
  const Lab lab = lab_named(GetParam());
  for (const Exercise& exercise : lab.exercises) {
    for (const Entrant& entrant : entrants_of(exercise)) {
      if (entrant.file.empty() || entrant.part == Part::rung || entrant.part == Part::reference)
        continue;
      const BuiltLibrary built =
          build_entrant(exercise, entrant, architecture_for(sim::default_card()));
      if (!built.failure) continue;
      const std::string message = built.failure->message + built.failure->detail;
      // An older toolkit may lack a peer's header.
      EXPECT_TRUE(entrant.part == Part::peer && has_text(message, "No such file"))
          << entrant.file << message;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Bench, Entrants, testing::ValuesIn(lab_names()),
                         [](const auto& lab) { return lab.param; });

TEST(FastestRungs, LifeMatchesKnownFacts) {
  const fs::path& course = installation().course;
  const Completed played = run({.arguments = {installation().programs() / "grader", "sim", "-q",
                                              "--checks=all", course / "tests/labs/life_facts.cu",
                                              load_exercise(course, "lab04/life_bits").fastest()}},
                               Seconds{600});
  EXPECT_EQ(
      played.output,
      "R-pentomino: 116 cells\nglider moves 1: yes\nglider moves 2: yes\nglider moves 16: yes\n");
}

TEST(FastestRungs, ThePagesShowThePublishedRun) {
  const BenchRun run = read_bench_json(published_bench_file(installation().course));
  for (const auto& [file, text] : published_files(run)) {
    EXPECT_EQ(read_file(file), text) << "Run: ./grade bench --from solutions/times.json --publish";
  }
}

Benchmark made_up_benchmark() {
  return {"lab07/scan",
          {{.size = "n = 1048576",
            .has_all_rungs = true,
            .figures = {{"2_<fast>", Part::rung, true, exactly(100)},
                        {"1_slow", Part::rung, false, exactly(400)},
                        {"library", Part::peer, false, exactly(125)},
                        {"chain", Part::limit, false, exactly(20)},
                        {"balanced", Part::limit, false, exactly(80)}}}}};
}

TEST(FastestRungs, TheSlowestLimitIsTheOneThatCounts) {
  EXPECT_TRUE(
      has_text(render_fastest_table({.exercises = {made_up_benchmark()}}, {made_up_exercise()}),
               "| n = 2^20 | `2_<fast>` | 100 us |  | 80.0% of `balanced` | 1.250x `library` |"));
}

TEST(FastestRungs, TheFastestRungForHopperHasARowOfItsOwnAndSaysSo) {
  Benchmark benchmark = made_up_benchmark();
  benchmark.cases[0].figures.push_back({"3_wgmma", Part::hopper_rung, false, exactly(50)});
  benchmark.cases[0].figures.push_back({"4_cluster", Part::hopper_rung, false, exactly(60)});
  const std::string table = render_fastest_table({.exercises = {benchmark}}, {made_up_exercise()});
  EXPECT_TRUE(has_text(table, "| `2_<fast>` | 100 us |"));
  EXPECT_TRUE(has_text(table, "| `3_wgmma`, Hopper only | 50.0 us |"));
  EXPECT_FALSE(has_text(table, "4_cluster"));
}

TEST(FastestRungs, ALimitThatNothingComesNearIsLeftOutOfTheChart) {
  Benchmark benchmark = made_up_benchmark();
  for (Figure& figure : benchmark.cases[0].figures) {
    if (figure.part == Part::limit) figure.microseconds = exactly(1);
  }
  const std::string chart = render_chart(benchmark, "Test Card");
  EXPECT_TRUE(has_text(chart, "width='360.0' height='16' fill='#d55e00'"));
  EXPECT_TRUE(has_text(chart, ">100 us</text>"));
  EXPECT_FALSE(has_text(chart, "limit"));
}

TEST(FastestRungs, ABarIsAsLongAsItsShareOfTheLimit) {
  const std::string chart = render_chart(made_up_benchmark(), "Test Card");
  for (const char* part :
       {"width='72.0'", "width='288.0'", "width='360.0'", "2_&#60;fast&#62; (fastest)"}) {
    EXPECT_TRUE(has_text(chart, part));
  }
}

TEST(FastestRungs, WithoutACardBenchSaysWhereTheFiguresAre) {
  const Completed bench = run({.arguments = {installation().programs() / "grader", "bench"},
                               .environment = {{"CUDA_VISIBLE_DEVICES", ""}}},
                              Seconds{120});
  EXPECT_EQ(bench.ending.exit_status, 3);
  EXPECT_TRUE(has_text(bench.output, "solutions/README.md"));
}

}  // namespace
}  // namespace warplab
