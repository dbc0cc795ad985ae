#include "harness/judge/exercise_tests.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/judge/benchmark.hpp"
#include "harness/judge/judge.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {

// Each lab's judge defines this as its own label, such as "lab03".
extern const char* const kLab;

namespace {

namespace fs = std::filesystem;

// The first test of a ctest run picks the seed and the back end for all.
constexpr const char* kSharedRequestFile = "all";

std::uint64_t seed_from_environment() {
  const char* given = std::getenv("WARPLAB_SEED");
  if (given == nullptr) return fresh_seed();
  const std::string_view text = given;
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
  if (error != std::errc() || end != text.end()) {
    throw UsageError("WARPLAB_SEED must be a whole number, such as the one on a score sheet");
  }
  return seed;
}

// Under ctest there is no grader to say what to test: it is the student's file in labs/.
Request request_for(const Exercise& exercise) {
  const fs::path shared = ctest_results_folder() / kSharedRequestFile;
  if (!fs::exists(shared)) {
    const char* backend = std::getenv("WARPLAB_BACKEND");
    save_record(shared, {.request = {.seed = seed_from_environment(),
                                     .machine = find_machine(
                                         parse_backend(backend != nullptr ? backend : "auto"))}});
  }
  Request request = load_record(shared).request;
  request.exercise = exercise.id();
  if (fs::exists(working_file(exercise))) request.source = working_file(exercise);
  return request;
}

enum class Start { afresh, from_last_test };

// ctest runs each test in a process of its own, so a file carries the record between them.
Judge run_stage(Start start, const std::function<void(Judge&)>& stage) {
  const std::string name = testing::UnitTest::GetInstance()->current_test_info()->test_suite_name();
  const Exercise exercise = load_exercise(installation().course, fmt::format("{}/{}", kLab, name));
  const char* from_grader = std::getenv(kRecordVariable);
  const fs::path file = from_grader != nullptr
                            ? fs::path(from_grader)
                            : ctest_results_folder() / fmt::format("{}-{}", kLab, name);
  const bool resumes = from_grader != nullptr || (start != Start::afresh && fs::exists(file));
  Judge judge(exercise, resumes ? load_record(file) : Record{.request = request_for(exercise)});
  stage(judge);
  save_record(file, judge.record());
  return judge;
}

std::string why_it_failed(const Record& record) {
  if (!record.fault.empty()) return "Not your fault: " + printable(record.fault);
  if (record.progress == Progress::not_started) return "Not started.";
  std::string text = fmt::format("Seed {}\n", record.request.seed);
  for (const Finding& finding : record.findings) text += finding.headline() + "\n" + finding.detail;
  return printable(text + record.output);
}

bool has_built(const Record& record) { return !record.library.empty(); }

void expect_within_limits(const Judge& judge, bool was_correct) {
  const Record& record = judge.record();
  if (!was_correct) GTEST_SKIP() << "Only correct code is timed.";
  if (record.progress != Progress::timed) FAIL() << why_it_failed(record);
  for (std::size_t i = 0; i < record.timings.size(); ++i) {
    const Timing& timing = record.timings[i];
    const double limit = judge.exercise().timed.at(i).pass;
    EXPECT_LE(timing.ratio.high, limit) << fmt::format(
        "{} with {}: {}, which is {:.2f}x the reference's {} ({}).",
        timing.ratio.straddles(limit) ? "Inconclusive" : "Too slow", timing.size,
        format_duration(timing.yours), timing.ratio.median, format_duration(timing.reference),
        record.basis == Basis::measured ? "measured" : "modelled");
  }
}

}  // namespace

void expect_builds() {
  const Record record = run_stage(Start::afresh, [](Judge& judge) { judge.build(); }).record();
  if (!has_built(record)) FAIL() << why_it_failed(record);
}

void expect_correct(const JobRecipe& recipe) {
  const Record record = run_stage(Start::from_last_test, [&](Judge& judge) {
                          judge.check_correctness(recipe);
                        }).record();
  if (!has_built(record)) GTEST_SKIP() << "There is nothing to run yet.";
  if (record.progress < Progress::correct) FAIL() << why_it_failed(record);
}

void expect_fast_on_gpu(const JobRecipe& recipe) {
  if (const char* output = std::getenv(kBenchmarkVariable)) {
    run_stage(Start::from_last_test, [&](const Judge& judge) {
      write_file(
          output,
          nlohmann::json(run_benchmark(judge.exercise(), recipe, judge.record().request)).dump());
    });
    return;
  }
  bool was_correct = false;
  const Judge judge = run_stage(Start::from_last_test, [&](Judge& judge) {
    judge.check_correctness(recipe);
    was_correct = judge.record().progress >= Progress::correct;
    judge.measure_speed(recipe);
  });
  const Record& record = judge.record();
  if (!record.request.machine.card)
    GTEST_SKIP() << "No GPU: " << record.request.machine.why_no_card;
  expect_within_limits(judge, was_correct);
}

void expect_fast_in_model(const JobRecipe& recipe) {
  const Judge judge =
      run_stage(Start::from_last_test, [&](Judge& judge) { judge.model_speed(recipe); });
  if (judge.record().request.machine.card) GTEST_SKIP() << "The measured time decides.";
  expect_within_limits(judge, judge.record().progress >= Progress::correct);
}

}  // namespace warplab
