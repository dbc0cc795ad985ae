#include "harness/judge/exercise_tests.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/judge/verdict.hpp"
#include "harness/support/environment.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

// The first test of a ctest run picks the seed and the back end for all.
constexpr const char* kSharedRequestFile = "all";

std::optional<Exercise> under_test;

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
Request ctest_request(const Exercise& exercise) {
  const fs::path shared = ctest_results_folder() / kSharedRequestFile;
  if (!fs::exists(shared)) {
    const char* backend = std::getenv("WARPLAB_BACKEND");
    save_judgement(
        shared,
        {.request = {.seed = seed_from_environment(),
                     .machine = find_machine(parse_backend(backend != nullptr ? backend : "auto"),
                                             environment_variable("WARPLAB_CARD")),
                     .is_replay = std::getenv("WARPLAB_SEED") != nullptr}});
  }
  Request request = load_judgement(shared).request;
  request.exercise = exercise.id();
  if (fs::exists(working_file(exercise))) request.source = working_file(exercise);
  return request;
}

// ctest runs each test in a process of its own, so a file carries the judgement between them.
Judge judge_through(Stage last, const JobRecipe& recipe) {
  const Exercise& exercise = under_test.value();
  const fs::path file = ctest_results_folder() / fmt::format("{}-{}", exercise.lab, exercise.name);
  const bool resumes = last != Stage::build && fs::exists(file);
  Judge judge(exercise, recipe,
              resumes ? load_judgement(file) : Judgement{.request = ctest_request(exercise)});
  judge.run_through(last);
  save_judgement(file, judge.judgement());
  return judge;
}

std::string why_it_failed(const Judgement& judgement) {
  if (!judgement.fault.empty()) return "Not your fault: " + printable(judgement.fault);
  if (judgement.progress == Progress::not_started) return "Not started.";
  if (const SizeResult* slow = first_with(judgement.sizes, Outcome::over_budget);
      slow != nullptr && !judgement.is_wrong())
    return "Too slow to check at every size: " + reason_of(slow->deciding());
  std::string text = fmt::format("Seed {}\n", judgement.request.seed);
  for (const Finding& finding : judgement.findings)
    text += headline(finding) + "\n" + finding.detail;
  return printable(text + judgement.output);
}

bool has_built(const Judgement& judgement) { return !judgement.library.empty(); }

void expect_fast(const JobRecipe& recipe, Basis basis) {
  const Judgement checked = judge_through(Stage::card_sizes, recipe).judgement();
  const Machine& machine = checked.request.machine;
  if (machine.card && basis == Basis::modelled) GTEST_SKIP() << "The measured time decides.";
  if (!machine.card && basis == Basis::measured) GTEST_SKIP() << "No GPU: " << machine.why_no_card;
  if (!checked.is_right() && (checked.is_wrong() || !checked.is_over_budget()))
    GTEST_SKIP() << "Only correct code is timed.";

  const Judge judge = judge_through(Stage::speed, recipe);
  const Judgement& judgement = judge.judgement();
  if (!judgement.is_timed()) FAIL() << why_it_failed(judgement);
  if (status_of(judge.exercise(), judgement) == Status::passed) return;
  std::string text;
  for (std::size_t i = 0; i < judgement.timings.size(); ++i) {
    const Timing& timing = judgement.timings[i];
    const Pace pace = pace_of(judge.exercise(), judgement, i);
    if (pace == Pace::fast) continue;
    text += fmt::format("{} with {}: {}, which is {:.2f}x the reference's {} ({}).\n",
                        pace == Pace::unclear ? "Inconclusive" : "Too slow", timing.size,
                        format_duration(timing.yours), timing.ratio.median,
                        format_duration(timing.reference), machine.card ? "measured" : "modelled");
  }
  for (const std::string& note : judgement.notes) text += note + '\n';
  FAIL() << printable(text);
}

class TestOfFunction : public testing::Test {
 public:
  explicit TestOfFunction(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void register_usual_tests(const Exercise& exercise) {
  const auto add = [&](const char* name, void (*expect)(const JobRecipe&)) {
    testing::RegisterTest(exercise.name.c_str(), name, nullptr, nullptr, __FILE__, __LINE__,
                          [=, recipe = recipe_of(exercise)]() -> testing::Test* {
                            return new TestOfFunction([=] { expect(recipe); });
                          });
  };
  add("builds", [](const JobRecipe& /*recipe*/) { expect_builds(); });
  add("correct", expect_right_output);
  add("fast_on_gpu", expect_fast_on_gpu);
  add("fast_in_model", expect_fast_in_model);
}

}  // namespace

bool run_exercise_tests(const std::string& exercise_id, const std::string& test) {
  const Exercise& exercise = under_test.emplace(load_exercise(installation().course, exercise_id));
  if (!load_tests(exercise).job) register_usual_tests(exercise);
  testing::InitGoogleTest();
  testing::GTEST_FLAG(filter) = exercise.name + '.' + (test.empty() ? "*" : test);
  return RUN_ALL_TESTS() == 0;
}

void expect_builds() {
  const Judgement judgement = judge_through(Stage::build, {}).judgement();
  if (!has_built(judgement)) FAIL() << why_it_failed(judgement);
}

void expect_right_output(const JobRecipe& recipe) {
  const Judgement judgement = judge_through(Stage::card_sizes, recipe).judgement();
  if (!has_built(judgement)) GTEST_SKIP() << "There is nothing to run yet.";
  if (judgement.is_right()) return;
  FAIL() << why_it_failed(judgement);
}

void expect_fast_on_gpu(const JobRecipe& recipe) { expect_fast(recipe, Basis::measured); }

void expect_fast_in_model(const JobRecipe& recipe) { expect_fast(recipe, Basis::modelled); }

}  // namespace warplab
