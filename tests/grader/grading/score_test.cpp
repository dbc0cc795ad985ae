#include "grader/grading/score.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

std::string mark_of(const Result& result) {
  return fmt::to_string(result.score) + " " + std::string(name_of(result.status));
}

TEST(Score, GivesNothingBeforeTheCodeIsCorrect) {
  EXPECT_EQ(mark_of(result_at(Progress::not_started)), "0 not-started");
  EXPECT_EQ(mark_of(result_at(Progress::compile_error)), "0 compile-error");
  EXPECT_EQ(mark_of(result_at(Progress::breaks_rules)), "0 wrong");
}

TEST(Score, GivesWrongCodeNoSpeedPoints) {
  Judgement judgement = timed_result({exactly(0.1)}).judgement;
  judgement.sizes[0].gpu = {Outcome::wrong};
  EXPECT_EQ(mark_of(score(made_up_exercise(), judgement)), "0 wrong");
}

TEST(Score, KeepsThePointsEarnedBeforeAFaultOfTheMachine) {
  Judgement judgement = judgement_with({Outcome::right});
  judgement.fault = "the card fell off the bus";
  EXPECT_EQ(mark_of(score(made_up_exercise(), judgement)), "4 ungraded");
}

TEST(Score, GivesNoPointWhileASizeIsOverTheBudget) {
  Judgement judgement = timed_result({exactly(1)}).judgement;
  judgement.sizes.push_back({.simulator = {Outcome::over_budget}});
  const Result result = score(made_up_exercise(), judgement);
  EXPECT_EQ(mark_of(result), "0 slow");
  EXPECT_FALSE(result.is_final);
  EXPECT_TRUE(
      result.judgement.notes.at(0).starts_with("The code is too slow to check at 1 of the 2"));
}

TEST(Score, PartialCreditIsTheShareOfRightSizesAndFinalOnlyIfAllWereTried) {
  using enum Outcome;
  Exercise exercise = made_up_exercise();
  exercise.gives_partial_credit = true;
  const auto marked = [&](const std::vector<Outcome>& outcomes) {
    const Result result = score(exercise, judgement_with(outcomes));
    return mark_of(result) + (result.is_final ? "" : ", not final");
  };
  EXPECT_EQ(marked({right, wrong, right, right}), "3 wrong");
  EXPECT_EQ(marked({right, wrong, wrong, given_up}), "1 wrong");
  EXPECT_EQ(marked({right, wrong, right, over_budget}), "2 wrong, not final");
  EXPECT_EQ(marked({right, wrong, after_mistake, after_mistake}), "1 wrong, not final");
}

TEST(Score, ASizeThatDidNotRunNeverEarnsMoreThanAWrongOne) {
  std::mt19937 random(1);
  const auto any_outcome = [&] {
    return random() % 2 == 0
               ? Outcome::right
               : static_cast<Outcome>(random() % (static_cast<int>(Outcome::left_out) + 1));
  };
  for (int trial = 0; trial < 2000; ++trial) {
    Exercise exercise = made_up_exercise();
    exercise.gives_partial_credit = trial % 2 == 0;
    Judgement judgement = timed_result({exactly(1)}).judgement;
    judgement.findings = {{.kind = FindingKind::wrong_value}};
    for (int i = 0; i < 3; ++i)
      judgement.sizes.push_back({.simulator = {any_outcome()}, .gpu = {any_outcome()}});
    Judgement at_worst = judgement;
    for (SizeResult& size : at_worst.sizes) {
      if (size.outcome() != Outcome::right) size.simulator = {Outcome::wrong};
    }
    ASSERT_LE(score(exercise, judgement).score, score(exercise, at_worst).score) << trial;
  }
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
