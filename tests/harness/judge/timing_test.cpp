#include "harness/judge/timing.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

constexpr double kPassRatio = 1.5;

Sample honest(double microseconds) { return {microseconds, microseconds + 50}; }

// The reference takes 1 ms and the naive version 8 ms. `order` gets a letter for each call.
Timing race(const std::function<Sample(int round)>& yours, std::string* order = nullptr) {
  return compare_times(
      [&](Contender contender, int round) {
        if (order != nullptr) *order += "yrn"[static_cast<int>(contender)];
        if (contender == Contender::yours) return yours(round);
        return honest(contender == Contender::reference ? 1000 : 8000);
      },
      {.size = {}, .pass = kPassRatio, .zero = 3});
}

TEST(CompareTimes, StopsEarlyOnAClearResultAndLeavesOutTheWarmUp) {
  const Timing timing = race([](int round) { return honest(round < 2 ? 90000 : 1200); });
  EXPECT_EQ(timing.samples, 9);
  EXPECT_EQ(timing.yours, 1200);
  EXPECT_EQ(timing.reference, 1000);
  EXPECT_EQ(timing.naive, 8000);
  EXPECT_DOUBLE_EQ(timing.ratio.high, 1.2);
}

TEST(CompareTimes, LetsTheContendersTakeTurnsToGoFirst) {
  std::string order;
  race([](int) { return honest(1000); }, &order);
  std::erase(order, 'n');
  EXPECT_EQ(order.substr(0, 8), "ryyrryyr");
}

TEST(CompareTimes, SamplesLongerThenStaysInconclusiveWhenNoiseStraddlesTheLimit) {
  const Timing timing = race([](int round) { return honest(round % 2 == 0 ? 1400 : 1600); });
  EXPECT_EQ(timing.samples, 45);
  EXPECT_TRUE(timing.ratio.straddles(kPassRatio));
}

TEST(CompareTimes, OutlastsABurstOfNoise) {
  const Timing timing = race([](int round) { return honest(round < 6 ? 2000 : 1000); });
  EXPECT_GT(timing.samples, 9);
  EXPECT_EQ(timing.ratio.high, 1);
}

TEST(CompareTimes, UsesTheJudgesClockOnAWorkerThatLies) {
  for (const double claimed : {-5000.0, 0.0, 900.0}) {
    const Timing timing = race([&](int) { return Sample{claimed, 4050}; });
    EXPECT_EQ(timing.yours, 4000) << claimed;
    EXPECT_EQ(timing.ratio.median, 4) << claimed;
  }
}

TEST(CompareTimes, DoesNotChargeForMessagesThatAreSometimesLate) {
  const Timing timing = race([](int round) { return Sample{1000, round % 2 == 0 ? 1100. : 9000}; });
  EXPECT_EQ(timing.yours, 1000);
}

TEST(CompareTimes, GivesUpSoonOnAHopelessKernel) {
  int calls = 0;
  const Timing timing = race([&](int) {
    ++calls;
    return honest(5e6);
  });
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(timing.ratio.median, 5000);
  EXPECT_EQ(timing.naive, 8000);
}

}  // namespace
}  // namespace warplab
