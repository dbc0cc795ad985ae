#include "simulator/model/card_model.hpp"

#include <gtest/gtest.h>

#include <random>

namespace warplab::sim {
namespace {

const Card& kCard = default_card();

Slots room_for(unsigned blocks) { return {{blocks, blocks}}; }

TEST(CardModel, OneBlockTakesItsLatency) {
  EXPECT_DOUBLE_EQ(run_on_model(kCard, {{.latency = 5000}}, 1, room_for(8)).nanoseconds, 5000);
}

TEST(CardModel, EmptyBlocksTakeTheTimeToStartThem) {
  EXPECT_NEAR(run_on_model(kCard, {{.latency = 1}}, 1000 * kCard.sms, room_for(32)).nanoseconds,
              1000 * kCard.block_start_cycles * kCard.cycle_ns(),
              10 * kCard.block_start_cycles * kCard.cycle_ns());
}

TEST(CardModel, TheSlotsOfEndedWarpsAreUsedAgainOnlyWhenSomeBlockEnds) {
  const auto blocks_at_once = [](unsigned warps, bool has_quick_blocks) {
    constexpr double kSlow = 1e6;
    const BlockCost slow{
        .latency = kSlow, .mean_warp_end = 10 + kSlow / warps, .first_warp_end = 10};
    const BlockCost quick{.latency = 1000, .mean_warp_end = 1000, .first_warp_end = 1000};
    std::vector<BlockCost> costs(std::size_t{256} * kCard.sms, slow);
    for (std::size_t i = 0; has_quick_blocks && i < costs.size(); i += 2) costs[i] = quick;
    return (has_quick_blocks ? 128 : 256) * kSlow /
           run_on_model(kCard, costs, costs.size(), {{32, 64}, warps}).nanoseconds;
  };
  EXPECT_NEAR(blocks_at_once(32, false), 2, 0.1);
  EXPECT_GT(blocks_at_once(16, true), 6);
}

TEST(CardModel, NeverBeatsAUnitOrTheLongestBlock) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<BlockCost> costs(1 + random() % 2000);
    double issue = 0;
    double longest = 0;
    for (BlockCost& cost : costs) {
      cost.latency = 100.0 + static_cast<double>(random() % 10000);
      cost.needs[issue_unit] = static_cast<double>(random() % 5000);
      issue += cost.needs[issue_unit];
      longest = std::max(longest, cost.latency);
    }
    const double time =
        run_on_model(kCard, costs, costs.size(), room_for(1 + random() % 32)).nanoseconds;
    EXPECT_GE(time, issue / kCard.sms);
    EXPECT_GE(time, longest);
  }
}

}  // namespace
}  // namespace warplab::sim
