// The model names the cause that a stored kernel was written to have, at its line.
#include <gtest/gtest.h>

#include "harness/support/text.hpp"
#include "tests/assertions.hpp"
#include "tests/simulator/model/stored_kernels.hpp"

namespace warplab::sim {
namespace {

void expect_cause(const StoredLaunch& launch, const std::string& cause, bool has_line = true) {
  SCOPED_TRACE(launch.kernel);
  const LaunchProfile profile = launch.profile();
  ASSERT_FALSE(profile.savings.empty());
  const Saving& first = profile.savings.front();
  EXPECT_EQ(first.cause, cause);
  EXPECT_LT(first.microseconds, profile.microseconds);
  ASSERT_EQ(first.line > 0, has_line);
  if (has_line) {
    EXPECT_TRUE(has_text(split_lines(read_file(stored_file("kernels.cu"))).at(first.line - 1),
                         "// <- " + cause));
  }
}

std::vector<int> large_input() { return std::vector<int>(1 << 24); }

TEST(Causes, AreFoundAtTheirLines) {
  expect_cause({"load_strided", 2 * kWave, 256, 16, large_input()}, "uncoalesced");
  expect_cause({"float_atomics", kWave, 256}, "atomic-contention");
  expect_cause({"multiply_doubles", kWave, 256, 20}, "doubles");
  expect_cause({"take_remainders", kWave, 256, 20}, "division");
  expect_cause({"count_in_array", kWave, 256, 40}, "spills");
  expect_cause({"sum_in_global", kWave, 256, 40}, "global-sum");
  expect_cause({"read_one_bank", kWave, 256, 40}, "bank-conflicts");
  expect_cause({"odd_lanes_work", kWave, 256, 200}, "divergence");
  expect_cause({"load_in_turn",
                kWave,
                64,
                100,
                large_input(),
                {.checks = Checks::some, .counts = true},
                26 << 10},
               "serial-loads");
}

TEST(Causes, OfTheLaunchsShapeHaveNoLine) {
  expect_cause({"multiply_floats", 16, 256, 200}, "small-grid", false);
  expect_cause({"coalesced_copy", 1 << 15, 32, 1 << 20}, "small-blocks", false);
  expect_cause({"multiply_floats", 1 << 14, 4, 50}, "tail-warps", false);
  StoredLaunch one_on_each_sm{"multiply_floats", 140, 1024, 200};
  one_on_each_sm.shared_bytes = 200 << 10;
  expect_cause(one_on_each_sm, "last-wave", false);
  StoredLaunch few_warps{"coalesced_copy", 1 << 16, 256, 1 << 24, large_input()};
  few_warps.shared_bytes = 200 << 10;
  expect_cause(few_warps, "occupancy", false);
}

TEST(Causes, TheSavingIsWhatTheRemedyGains) {
  const auto profile_with = [](int stride) {
    return StoredLaunch{"load_strided", 2 * kWave, 256, stride, large_input()}.profile();
  };
  const LaunchProfile slow = profile_with(16);
  const LaunchProfile mended = profile_with(1);
  EXPECT_NEAR(slow.savings.at(0).microseconds / (slow.microseconds - mended.microseconds), 1, 0.2);
  EXPECT_EQ(std::ranges::count(mended.savings, "uncoalesced", &Saving::cause), 0);
}

TEST(Causes, ThePictureIsOfTheAccessThatIsBlamed) {
  const Outcome outcome = StoredLaunch{"store_strided", 2 * kWave, 256, 16, large_input()}.run();
  EXPECT_FALSE(outcome.sketch.global.is_load);
}

}  // namespace
}  // namespace warplab::sim
