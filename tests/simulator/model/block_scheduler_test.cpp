#include "simulator/model/block_scheduler.hpp"

#include <gtest/gtest.h>

#include <random>

namespace warplab::sim {
namespace {

constexpr unsigned kSms = 132;

TEST(BlockScheduler, OneBlockTakesItsLength) {
  EXPECT_DOUBLE_EQ(schedule_blocks({1, {{.length = 5000}}}, {kSms, 8}).nanoseconds, 5000);
}

TEST(BlockScheduler, EmptyBlocksTakeTheTimeToStartThem) {
  EXPECT_NEAR(
      schedule_blocks({std::uint64_t{1000} * kSms, {{.length = 1}}}, {kSms, 32, 80}).nanoseconds,
      80'000, 800);
}

TEST(BlockScheduler, OneBlockMoreThanAWaveTakesASecondWave) {
  const auto time_of = [](std::uint64_t blocks) {
    return schedule_blocks({blocks, {{.length = 1000}}}, {kSms, 1}).nanoseconds;
  };
  EXPECT_DOUBLE_EQ(time_of(kSms + 1), 2 * time_of(kSms));
}

TEST(BlockScheduler, NeverBeatsTheWorkOrTheLongestBlock) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    GridCost grid{.blocks = 1 + random() % 2000};
    double work = 0;
    double longest = 0;
    for (std::uint64_t i = 0; i < grid.blocks; ++i) {
      const BlockCost& cost = grid.costs.emplace_back(
          BlockCost{.work = static_cast<double>(random() % 5000),
                    .length = 100.0 + static_cast<double>(random() % 10000)});
      work += cost.work;
      longest = std::max(longest, cost.length);
    }
    const BlockScheduling how{kSms, static_cast<unsigned>(1 + random() % 32), 0, 1, 1};
    const double time = schedule_blocks(grid, how).nanoseconds;
    EXPECT_GE(time, work / kSms);
    EXPECT_GE(time, longest);
  }
}

}  // namespace
}  // namespace warplab::sim
