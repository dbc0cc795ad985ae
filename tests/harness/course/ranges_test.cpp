#include "harness/course/ranges.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace warplab {
namespace {

Ranges ranges_of(const std::vector<Dimension>& dimensions) {
  Size variant;
  for (const Dimension& dimension : dimensions) variant.values.emplace_back(dimension.name, 0);
  return {.dimensions = dimensions, .variants = {variant}};
}

std::string awkward(const Ranges& ranges) {
  std::string text;
  for (const Size& size : ranges.awkward_sizes()) text += size.describe() + "; ";
  return text;
}

TEST(Ranges, GiveASizePastEachBoundaryThatTheyReach) {
  EXPECT_EQ(awkward(ranges_of({{"n", 0, 1000}})), "");
  EXPECT_EQ(awkward(ranges_of({{"n", 0, (1ULL << 31) - 1}})), "n = 66241; n = 16957441; ");
  EXPECT_EQ(awkward(ranges_of({{"n", 0, 1ULL << 32}})),
            "n = 66241; n = 16957441; n = 2147696641; ");
}

TEST(Ranges, GiveAVeryWideAndAVeryTallSize) {
  const std::string sizes = awkward(ranges_of({{"rows", 1, 100000}, {"columns", 1, 32768}}));
  EXPECT_TRUE(sizes.ends_with("rows = 100000, columns = 35; rows = 35, columns = 32768; "))
      << sizes;
}

TEST(Ranges, TheSizePastAFloatsRangeLosesItsLastBlockToCeilf) {
  const std::uint64_t n = ranges_of({{"n", 0, 1 << 30}}).awkward_sizes().at(1)["n"];
  for (const std::uint64_t threads : {32, 64, 96, 128, 192, 256, 512, 1024}) {
    const float blocks = std::ceil(static_cast<float>(n) / static_cast<float>(threads));
    EXPECT_LT(static_cast<std::uint64_t>(blocks) * threads, n) << threads;
  }
}

TEST(Ranges, NeverGiveASizeOutsideThem) {
  std::mt19937_64 random(1);
  std::size_t sizes = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<Dimension> dimensions;
    for (int i = 0; i <= trial % 3; ++i) {
      const std::uint64_t step = random() % 2 == 0 ? 1 : 1 + random() % 16;
      const std::uint64_t from = random() % 100;
      dimensions.push_back(
          {std::to_string(i), from, from + step + random() % (1ULL << (4 + random() % 24)), step});
    }
    Ranges ranges = ranges_of(dimensions);
    ranges.largest_product = 1ULL << (16 + random() % 16);
    for (const Size& size : ranges.awkward_sizes()) {
      std::uint64_t product = 1;
      for (const Dimension& range : dimensions) {
        const std::uint64_t value = size[range.name];
        ASSERT_TRUE(value >= range.from && value <= range.to && value % range.step == 0)
            << size.describe();
        product *= value;
      }
      ASSERT_LE(product, ranges.largest_product) << size.describe();
      ++sizes;
    }
  }
  EXPECT_GT(sizes, 60U);
}

}  // namespace
}  // namespace warplab
