// Warps on their machine code: the instructions that they run, their stalls, and the time.
#include <gtest/gtest.h>

#include "simulator/model/profile_json.hpp"
#include "tests/simulator/model/stored_kernels.hpp"

namespace warplab::sim {
namespace {

Counters counters_of(const std::string& kernel, int n) {
  return StoredLaunch{.kernel = kernel, .n = n, .input = std::vector<int>(4096)}.profile().counters;
}

TEST(Follower, RunsOneLoadForEachRoundThroughUnrollingAndRemainders) {
  const double others = counters_of("sum_columns", 1).load_store_instructions - 1;
  for (int rounds = 2; rounds <= 45; ++rounds)
    EXPECT_EQ(counters_of("sum_columns", rounds).load_store_instructions, others + rounds)
        << rounds;
}

TEST(Follower, TakesTheMostUnrolledLoopThatHasEnoughRoundsLeft) {
  const auto more_for = [](int rounds) {
    return counters_of("sum_columns", 64 + rounds).instructions -
           counters_of("sum_columns", 64).instructions;
  };
  EXPECT_EQ(more_for(32), 2 * more_for(16));
  EXPECT_LT(more_for(16), more_for(15));
}

TEST(Follower, CountsEveryRoundOfALoopThatIndexesATableInRegisters) {
  const Counters counters = counters_of("add_neighbours", 8);
  EXPECT_EQ(counters.global_load_requests, 8);
  EXPECT_GE(counters.load_store_instructions, 8 + 1);
}

TEST(Sm, AFullPipeSetsTheTime) {
  const LaunchProfile profile = StoredLaunch{"multiply_floats", kWave, 256, 200}.profile();
  const double least = profile.counters.flop / 2 / 128 / 132 / 1980;
  EXPECT_GT(profile.microseconds, least);
  EXPECT_LT(profile.microseconds, 1.5 * least);
  EXPECT_EQ(profile.stalls.main().key, "not_selected");
}

TEST(Sm, AWarpAloneWaitsOnceForEachLoadOfALoopThatIsNotUnrolled) {
  const LaunchProfile profile = StoredLaunch{"load_in_turn", 1, 32, 1000}.profile();
  EXPECT_NEAR(profile.microseconds, default_card().memory_latency_ns, 0.15 * profile.microseconds);
  EXPECT_EQ(profile.stalls.main().key, "long_scoreboard");
  EXPECT_NEAR(profile.waits_for_loads, 1000, 1);
  EXPECT_NEAR(profile.achieved_occupancy, 1.0 / 64, 0.001);
}

TEST(Sm, TheLinesShareAllTheTimeAndEveryInstructionIsIssuedOnce) {
  const LaunchProfile profile = StoredLaunch{"read_one_bank", kWave, 256, 20}.profile();
  double microseconds = 0;
  for (const LineCounters& line : profile.lines) microseconds += line.microseconds;
  EXPECT_NEAR(microseconds, profile.microseconds, 1e-6);
  EXPECT_NEAR(profile.stalls[Stall::selected], profile.counters.instructions, 1);
}

TEST(Sm, WorkHiddenInAnyOneBlockIsPaidFor) {
  const auto microseconds = [](int block) {
    return StoredLaunch{"one_busy_block", 600, 64, block}.profile().microseconds;
  };
  const double in_sample = microseconds(0);
  EXPECT_GT(in_sample, 20 * microseconds(600));
  for (const int block : {77, 431, 599})
    EXPECT_NEAR(microseconds(block) / in_sample, 1, 0.4) << block;
}

TEST(Sm, TheTimeOfBlocksThatDrawTicketsDoesNotDependOnTheCores) {
  const auto profile_on = [](unsigned cores) {
    StoredLaunch launch{"draw_tickets", 600, 64};
    launch.settings.cores = cores;
    return nlohmann::json(launch.profile());
  };
  EXPECT_EQ(profile_on(1), profile_on(4));
}

TEST(Sm, WithNoListingThereAreCountersButNoTime) {
  const LaunchProfile profile = StoredLaunch{.kernel = "gather", .has_listing = false}.profile();
  EXPECT_FALSE(profile.is_from_machine_code);
  EXPECT_EQ(profile.microseconds, 0);
  EXPECT_EQ(profile.counters.global_load_requests, 2);
}

}  // namespace
}  // namespace warplab::sim
