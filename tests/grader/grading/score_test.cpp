#include "grader/grading/score.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

std::string mark_of(const Result& result) {
  return fmt::to_string(result.score) + " " + std::string(name_of(result.status));
}

TEST(Score, GivesNothingBeforeTheCodeIsCorrect) {
  EXPECT_EQ(mark_of(result_at(Progress::not_started)), "0 not-started");
  EXPECT_EQ(mark_of(result_at(Progress::compile_error)), "0 compile-error");
  EXPECT_EQ(mark_of(result_at(Progress::wrong)), "0 wrong");
}

TEST(Score, GivesWrongCodeNoSpeedPoints) {
  Judgement judgement = timed_result({exactly(0.1)}).judgement;
  judgement.progress = Progress::wrong;
  EXPECT_EQ(mark_of(score(made_up_exercise(), judgement)), "0 wrong");
}

TEST(Score, KeepsThePointsEarnedBeforeAFaultOfTheMachine) {
  Judgement judgement = judgement_at(Progress::correct);
  judgement.fault = "the card fell off the bus";
  EXPECT_EQ(mark_of(score(made_up_exercise(), judgement)), "4 ungraded");
}

TEST(Score, FallsFromThePassRatioToTheZeroRatio) {
  EXPECT_EQ(mark_of(timed_result({exactly(0.5)})), "10 passed");
  EXPECT_EQ(mark_of(timed_result({exactly(2)})), "10 passed");
  EXPECT_EQ(mark_of(timed_result({exactly(2.001)})), "9 slow");
  EXPECT_EQ(mark_of(timed_result({exactly(3.99)})), "7 slow");
  EXPECT_EQ(mark_of(timed_result({exactly(8)})), "4 slow");
  EXPECT_EQ(mark_of(timed_result({exactly(1e6)})), "4 slow");
  EXPECT_DOUBLE_EQ(speed_credit(4, made_up_exercise().timed[0]), 0.5);
}

TEST(Score, GivesTheBenefitOfAModelledDoubt) {
  const auto modelled = [](const Estimate& ratio) {
    Judgement judgement = timed_result({ratio}).judgement;
    judgement.basis = Basis::modelled;
    return mark_of(score(made_up_exercise(), judgement));
  };
  EXPECT_EQ(modelled({.median = 2.1, .low = 1.9, .high = 2.3}), "10 passed");
  EXPECT_EQ(modelled({.median = 2.3, .low = 2.1, .high = 2.5}), "9 slow");
}

TEST(Score, FailsNobodyForALessonThatTheCardDoesNotShow) {
  const auto beside_naive = [](double ratio, double naive_ratio) {
    Judgement judgement = timed_result({exactly(ratio)}).judgement;
    judgement.timings[0].naive = naive_ratio * judgement.timings[0].reference;
    return mark_of(score(made_up_exercise(), judgement));
  };
  EXPECT_EQ(beside_naive(2.5, 2.3), "9 slow");
  EXPECT_EQ(beside_naive(2.5, 2.1), "10 passed");
  EXPECT_EQ(beside_naive(4.5, 2.1), "9 slow");
  EXPECT_EQ(beside_naive(2, 0.5), "10 passed");
}

TEST(Score, AModelOfTheDefaultCardNeverMovesAPassMark) {
  Judgement judgement = timed_result({exactly(2.5)}).judgement;
  judgement.basis = Basis::modelled;
  judgement.timings[0].naive = 2.1 * judgement.timings[0].reference;

  EXPECT_EQ(status_of(made_up_exercise(), judgement), Status::slow);
  judgement.request.machine.model.name = "T4";
  EXPECT_EQ(status_of(made_up_exercise(), judgement), Status::passed);
}

TEST(Score, NeverRewardsBeingSlower) {
  for (int tenths = 1; tenths < 100; ++tenths) {
    ASSERT_GE(timed_result({exactly(tenths / 10.0)}).score,
              timed_result({exactly((tenths + 1) / 10.0)}).score)
        << tenths;
  }
}

TEST(Score, SharesTheSpeedPointsAmongTheTimedCases) {
  const Result result = timed_result({exactly(1), exactly(9), exactly(1)});
  EXPECT_EQ(mark_of(result), "8 slow");
  EXPECT_EQ(telling_case(result), 1U);
}

TEST(Score, FollowsTheMedianWhenInconclusive) {
  const Estimate noisy{1.9, 1.8, 2.1};
  EXPECT_TRUE(timed_result({noisy}).inconclusive);
  EXPECT_EQ(mark_of(timed_result({noisy})), "10 ungraded");
  EXPECT_FALSE(timed_result({noisy, exactly(9)}).inconclusive);
  EXPECT_EQ(mark_of(timed_result({noisy, exactly(9)})), "7 slow");
}

}  // namespace
}  // namespace warplab
