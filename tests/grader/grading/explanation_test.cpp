#include "grader/grading/explanation.hpp"

#include <gtest/gtest.h>

#include "tests/assertions.hpp"
#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

// One launch that fills the card, with all its work on line 7.
sim::Profile call_with(double microseconds, double divergent_lanes) {
  const sim::Counters counters{.instructions = 1000, .divergent_lanes = divergent_lanes};
  return {.launches = {{.kernel = "scan_kernel",
                        .blocks = 4000,
                        .block_threads = 256,
                        .resident_blocks = 1000,
                        .counters = counters,
                        .lines = {{"scan.cu", 7, counters}},
                        .microseconds = microseconds}},
          .microseconds = microseconds};
}

TEST(Explanation, WordsTheModelsBottleneckAndPrefersTheExercisesAdvice) {
  const Comparison profiles{.yours = call_with(200, 16000), .reference = call_with(100, 0)};
  Exercise exercise = made_up_exercise();
  exercise.advice["uncoalesced"] = "transpose.";
  const Explanation general = explain_gap(exercise, profiles, "", sim::default_card());
  EXPECT_EQ(general.cause, "divergence");
  EXPECT_EQ(general.line, 7);
  EXPECT_TRUE(has_text(general.text, "50% of the lanes wait"));
  EXPECT_TRUE(has_text(general.next, "take the same path"));

  exercise.advice["divergence"] = "sort the items first.";
  EXPECT_EQ(explain_gap(exercise, profiles, "", sim::default_card()).next, "sort the items first.");
}

TEST(Explanation, SaysSoWhenTheInstructionsDoNotExplainTheGap) {
  Comparison profiles{.yours = call_with(200, 0), .reference = call_with(100, 0)};
  const auto text = [&] {
    return explain_gap(made_up_exercise(), profiles, "", sim::default_card()).text;
  };
  EXPECT_TRUE(has_text(text(), "found no other cause"));
  profiles.yours.launches[0].counters.instructions *= 2;
  EXPECT_TRUE(has_text(text(), "Loop overhead"));
}

TEST(Explanation, NamesSpillsAndDoublesWhenTheyKeepTheirUnitBusy) {
  const auto cause_with = [](double sim::Counters::*counter, sim::Unit unit, double share) {
    Comparison profiles{.yours = call_with(200, 0), .reference = call_with(100, 0)};
    sim::LaunchProfile& launch = profiles.yours.launches[0];
    launch.counters.*counter = launch.counters.load_store_instructions = 500;
    launch.busy.shares[unit] = share;
    return explain_gap(made_up_exercise(), profiles, "", sim::default_card()).cause;
  };
  EXPECT_EQ(cause_with(&sim::Counters::spill_requests, sim::l2_stores, 0.9), "spills");
  EXPECT_EQ(cause_with(&sim::Counters::double_instructions, sim::fp64_pipe, 0.9), "doubles");
  EXPECT_EQ(cause_with(&sim::Counters::double_instructions, sim::fp64_pipe, 0.05), "instructions");
}

}  // namespace
}  // namespace warplab
