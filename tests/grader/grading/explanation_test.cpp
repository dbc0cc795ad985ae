#include "grader/grading/explanation.hpp"

#include <gtest/gtest.h>

#include "tests/assertions.hpp"
#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

// One launch that fills the GPU, with all its work on line 7.
sim::Profile call_with(double microseconds, std::vector<sim::Saving> savings = {}) {
  const sim::Counters counters{.instructions = 1000, .divergent_lanes = 16000};
  sim::Stalls stalls;
  stalls[sim::Stall::barrier] = 5000;
  return {.launches = {{.kernel = "scan_kernel",
                        .blocks = 4000,
                        .block_threads = 256,
                        .resident_blocks = 1000,
                        .counters = counters,
                        .lines = {{"scan.cu", 7, counters, microseconds, stalls}},
                        .microseconds = microseconds,
                        .stalls = stalls,
                        .savings = std::move(savings)}},
          .microseconds = microseconds};
}

sim::Saving saving(const std::string& cause, double microseconds) {
  return {cause, "scan.cu", 7, microseconds};
}

Explanation gap_of(const sim::Profile& yours, const sim::Profile& reference = call_with(100),
                   const Exercise& exercise = made_up_exercise()) {
  return explain_gap({yours, yours.microseconds, sim::default_card(), &exercise}, reference);
}

TEST(Explanation, NamesTheCauseThatSavesMostAndPrefersTheExercisesAdvice) {
  const sim::Profile yours =
      call_with(200, {saving("division", 20), saving("barriers", 40), saving("divergence", 90)});
  Exercise exercise = made_up_exercise();
  const Explanation general = gap_of(yours);
  EXPECT_EQ(general.cause, "divergence");
  EXPECT_EQ(general.line, 7);
  EXPECT_TRUE(has_text(general.text, "50% of the lanes wait"));
  EXPECT_TRUE(has_text(general.text, "about 90.0 us of your 200 us"));
  EXPECT_TRUE(has_text(general.next, "take the same path"));
  EXPECT_TRUE(has_text(describe_others(general), "barriers on line 7 (about 40.0 us), division"));

  exercise.advice["divergence"] = "sort the items first.";
  EXPECT_EQ(gap_of(yours, call_with(100), exercise).next, "sort the items first.");
}

TEST(Explanation, ScalesTheGainToAMeasuredTime) {
  const sim::Profile yours = call_with(200, {saving("divergence", 90)});
  EXPECT_DOUBLE_EQ(
      explain_gap({yours, 300, sim::default_card()}, call_with(100)).saves_microseconds, 135);
}

TEST(Explanation, PassesOverWhatHoldsTheReferenceBackToo) {
  const Explanation why = gap_of(call_with(200, {saving("reloads", 70), saving("division", 50)}),
                                 call_with(100, {saving("reloads", 68)}));
  EXPECT_EQ(why.cause, "division");
  EXPECT_TRUE(why.others.empty());
}

TEST(Explanation, PassesOverACauseThatTakesTheSameShareOfTheReferencesTime) {
  const Explanation why = gap_of(call_with(400, {saving("imbalance", 200), saving("division", 80)}),
                                 call_with(100, {saving("imbalance", 48)}));
  EXPECT_EQ(why.cause, "division");
}

TEST(Explanation, SaysSoAndShowsTheLinesWhenNothingExplainsTheGap) {
  const Explanation why = gap_of(call_with(200, {saving("division", 10)}));
  EXPECT_EQ(why.cause, "instructions");
  EXPECT_EQ(why.saves_microseconds, 0);
  EXPECT_TRUE(has_text(why.text, "No cause that the model tried explains"));
  EXPECT_TRUE(has_text(why.text, "line 7 (100%, mostly barrier)"));
  EXPECT_EQ(why.others.at(0).cause, "division");
}

TEST(Explanation, GivesAStudentWhoHasPassedTheNextIdea) {
  const Comparison profiles{call_with(100, {saving("reloads", 40), saving("division", 5)}),
                            call_with(100), call_with(300)};
  const Explanation why = praise({profiles.yours, 100, sim::default_card()}, profiles);
  EXPECT_EQ(why.cause, "");
  EXPECT_EQ(why.others.size(), 1U);
  EXPECT_TRUE(
      has_text(describe_others(why), "To go further: reloads on line 7 costs about 40.0 us"));
}

}  // namespace
}  // namespace warplab
