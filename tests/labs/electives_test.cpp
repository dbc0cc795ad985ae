#include <random>

#include "grader/grading/selection.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "labs/07_matmul/tests/product_job.hpp"
#include "tests/assertions.hpp"
#include "tests/harness/job/fake_memory.hpp"

namespace warplab {
namespace {

std::string labs_chosen_by(const Selection& selection) {
  std::string labs;
  for (const Exercise& exercise : select_exercises(load_course(installation().course), selection)) {
    if (exercise.lab <= "lab10" && !labs.ends_with(exercise.lab.back()))
      labs += exercise.lab.back();
  }
  return labs;
}

TEST(Electives, CountOnlyWhenTheyAreAskedFor) {
  EXPECT_EQ(labs_chosen_by({}), "1234");
  EXPECT_EQ(labs_chosen_by({.includes_electives = true}), "1234567890");
  EXPECT_EQ(labs_chosen_by({.labs = {5, 1}}), "15");
  EXPECT_EQ(labs_chosen_by({.exercise = "scan"}), "6");
  EXPECT_THROW(labs_chosen_by({.labs = {1, 98}}), UsageError);
}

TEST(Electives, AreTestedOnlyWhenCtestIsGivenALabelOrAName) {
  const auto listed = [](std::vector<std::string> filter) {
    filter.insert(filter.begin(), {WARPLAB_CTEST, "-N"});
    return run({.arguments = filter, .folder = installation().build}, Seconds{60}).output;
  };
  EXPECT_TRUE(has_text(listed({}), "lab04/life/fast_in_model"));
  EXPECT_FALSE(has_text(listed({}), "lab07/"));
  EXPECT_TRUE(has_text(listed({"-L", "lab07"}), "lab07/tensor/builds"));
}

TEST(Electives, GiveWayToAnInstructorsOwnLabWithTheirNumber) {
  const TemporaryFolder course;
  fs::create_directories(course.path() / "labs");
  for (const auto& [from, to] : {std::pair("labs/10_attention", "labs/10_attention"),
                                 {"examples/new_lab/labs/99_scaling", "labs/10_scaling"}})
    fs::copy(installation().course / from, course.path() / to, fs::copy_options::recursive);
  const std::vector<Lab> labs = load_course(course.path());
  ASSERT_EQ(labs.size(), 1U);
  EXPECT_EQ(labs[0].exercises.at(0).id(), "lab10/scale");
}

TEST(Electives, OneWrongCellOfALargeProductIsFoundAnywhere) {
  constexpr std::size_t kRows = 600;
  constexpr std::size_t kColumns = 523;
  Job job({{{"m", kRows}, {"n", kColumns}, {"k", 8}}}, 1);
  product_job<float>(job, {});
  FakeMemory memory(job);
  memory.solve<float>("c", kRows * kColumns);
  const Checker checker(job, Compared::whole, 1);
  EXPECT_FALSE(checker.check(memory.reader(), 0));
  std::mt19937 random(7);
  for (int trial = 0; trial < 8; ++trial) {
    const std::size_t cell = random() % (kRows * kColumns);
    const auto right = static_cast<float>(job.arguments().back().oracle(cell, 1)[0].value);
    constexpr float kLeastTerm = 1.0F / 64;
    memory.store("c", static_cast<std::int64_t>(cell), trial == 0 ? NAN : right + kLeastTerm);
    EXPECT_TRUE(has_text(checker.check(memory.reader(), 0).value_or(Finding{}).message,
                         "element " + std::to_string(cell) + " is wrong"));
    memory.store("c", static_cast<std::int64_t>(cell), right);
  }
}

TEST(Electives, AJobMayHaveElementsOfAnyType) {
  Job job({}, 1);
  job.output<double>("fine", 1, each_element([](std::size_t) { return 1 + 0x1p-40; }));
  job.output<std::int16_t>("short", 1, each_element([](std::size_t) { return -3; }));
  FakeMemory memory(job);
  memory.solve<double>("fine", 1);
  memory.solve<std::int16_t>("short", 1);
  const Checker checker(job, Compared::whole, 1);
  EXPECT_FALSE(checker.check(memory.reader(), 0));
  memory.store("fine", 0, 1.0);
  EXPECT_TRUE(has_text(checker.check(memory.reader(), 0).value_or(Finding{}).message,
                       "is 1 and should be 1.0000000000009"));
}

}  // namespace
}  // namespace warplab
