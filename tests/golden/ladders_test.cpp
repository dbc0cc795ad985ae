// The model's verdict on every reference and rung: as it was, and as the H100 has it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "grader/grading/runner.hpp"
#include "grader/report/bench_figures.hpp"
#include "harness/course/installation.hpp"
#include "simulator/model/advice.hpp"
#include "tests/golden/golden.hpp"
#include "tests/labs/lab_names.hpp"

namespace warplab {
namespace {

// A modelled ratio may differ from the measured one by this share of it.
constexpr double kMostError = 0.25;

// The gaps that docs/students/model.md admits: the measured host is not the one of the card's file,
// and the model's sample has no row as long as the longest. These ratios may be off by this factor.
constexpr double kWidestKnownGap = 2.5;
constexpr std::array kKnownGaps{"lab08/transfer/2_result_after_each_step",
                                "lab08/pipeline/1_one_after_another",
                                "lab08/pipeline/3_tiny_chunks", "lab09/spmv/1_thread_for_row"};

// The requests of `grader verify --seed 1`, so that what it has modelled is in the cache. They are
// replays, since a time can depend on the data, and the cache may hold that of another seed.
std::vector<Task> ladder_tasks(const Lab& lab) {
  constexpr std::uint64_t kSeed = 1;
  const Machine machine = find_machine(Backend::simulator);
  std::vector<Task> tasks;
  for (const Exercise& exercise : lab.exercises) {
    std::vector<fs::path> files = sorted_entries(exercise.ladder());
    std::ranges::copy(sorted_entries(exercise.hopper_rungs()), std::back_inserter(files));
    std::erase_if(files, [](const fs::path& file) { return file.extension() != ".cu"; });
    files.insert(files.begin(), exercise.reference());
    for (const fs::path& file : files)
      tasks.push_back({exercise,
                       {.exercise = exercise.id(),
                        .source = file,
                        .seed = kSeed,
                        .machine = machine,
                        .is_course_file = true,
                        .is_replay = true}});
  }
  return tasks;
}

// As solutions/times.json names it.
std::string rung_name(const Result& result) {
  const fs::path file = result.judgement.request.source;
  return file == result.exercise.reference() ? "reference" : file.stem().string();
}

std::string rung_id(const Result& result) { return result.exercise.id() + '/' + rung_name(result); }

std::string describe_rung(const Result& result) {
  const std::string cause = explanation_of(result).cause;
  std::string line = fmt::format("{:<40} {:<7} {:<20}", rung_id(result), name_of(result.status),
                                 cause.empty() ? "-" : cause);
  for (const Timing& timing : result.judgement.timings)
    line += fmt::format(" {:5.2f}", timing.ratio.median);
  return line + '\n';
}

std::optional<double> measured_ratio(const Benchmark& benchmark, const Size& size,
                                     const std::string& rung) {
  const auto timed = std::ranges::find(benchmark.cases, size.describe(), &BenchmarkCase::size);
  if (timed == benchmark.cases.end()) return std::nullopt;
  const auto own = std::ranges::find(timed->figures, rung, &Figure::name);
  const auto reference = std::ranges::find(timed->figures, Part::reference, &Figure::part);
  if (own == timed->figures.end() || reference == timed->figures.end()) return std::nullopt;
  return own->microseconds.median / reference->microseconds.median;
}

void expect_like_card(const Result& result, const Benchmark& benchmark) {
  SCOPED_TRACE(rung_id(result));
  const std::vector<TimedCase>& cases = result.exercise.timed;
  ASSERT_EQ(result.judgement.timings.size(), cases.size()) << result.judgement.fault;
  bool passes_on_card = true;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto measured = measured_ratio(benchmark, cases[i].size, rung_name(result));
    ASSERT_TRUE(measured) << "solutions/times.json lacks it at " << cases[i].size.describe();
    const double modelled = result.judgement.timings[i].ratio.median;
    SCOPED_TRACE(fmt::format("modelled {:.2f}, measured {:.2f} at {}", modelled, *measured,
                             cases[i].size.describe()));
    if (std::ranges::find(kKnownGaps, rung_id(result)) == kKnownGaps.end()) {
      EXPECT_LE(std::abs(modelled / *measured - 1), kMostError);
    } else {
      EXPECT_LE(std::max(modelled / *measured, *measured / modelled), kWidestKnownGap);
    }
    passes_on_card = passes_on_card && *measured <= cases[i].pass;
  }
  EXPECT_EQ(name_of(result.status), passes_on_card ? "passed" : "slow");
}

// The sheet of a solution that passes says why the naive one is slow, from only an estimate of it.
void expect_same_cause_from_estimate(const Result& naive) {
  const Comparison& profiles = naive.judgement.profiles.at(telling_case(naive));
  const sim::Advice advice =
      advise(sim::CallTotals(profiles.naive), sim::CallTotals(profiles.reference)).front();
  EXPECT_EQ(name_of(advice.cause), explanation_of(naive).cause) << rung_id(naive);
}

class Ladders : public testing::TestWithParam<std::string> {};

TEST_P(Ladders, AreModelledAsBeforeAndLikeTheCard) {
  if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  const Lab lab = lab_named(GetParam());
  const BenchRun card = read_bench_json(published_bench_file(installation().course));
  const std::string name = "ladders/" + GetParam() + ".txt";
  // An instructor's own lab needs nothing outside its two folders.
  if (!fs::exists(golden_file(name)) && find_benchmark(card, lab.exercises.at(0)) == nullptr)
    GTEST_SKIP() << "there is no " << name << ", and no published time";
  std::string text = toolkit_line();
  for (const Result& result : run_tasks(ladder_tasks(lab))) {
    text += describe_rung(result);
    if (result.judgement.request.source == result.exercise.naive())
      expect_same_cause_from_estimate(result);
    if (const Benchmark* benchmark = find_benchmark(card, result.exercise))
      expect_like_card(result, *benchmark);
  }

  if (!is_renewing() && !fs::exists(golden_file(name))) GTEST_SKIP() << "there is no " << name;
  if (const std::string why = toolkit_mismatch(name); !why.empty()) GTEST_SKIP() << why;
  expect_golden(name, text);
}

INSTANTIATE_TEST_SUITE_P(Golden, Ladders, testing::ValuesIn(lab_names()),
                         [](const auto& lab) { return lab.param; });

}  // namespace
}  // namespace warplab
