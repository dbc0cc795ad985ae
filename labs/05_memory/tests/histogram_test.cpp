#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void histogram_job(Job& job) {
  constexpr std::size_t kBins = 256;
  const std::size_t n = job.size()["n"];
  const auto in = job.input<std::uint8_t>(
      "in", n,
      job.size()["equal"] != 0 ? repeated_byte(static_cast<std::uint8_t>(job.random()))
                               : kRandomBits);
  job.output<std::uint32_t>("counts", kBins, [=](std::size_t first, std::size_t count) {
    std::vector<std::uint32_t> counts(kBins);
    in.for_each(n, [&](std::uint8_t byte) { ++counts[byte]; });
    return each_element([&](std::size_t bin) { return counts[bin]; })(first, count);
  });
}

TEST(histogram, builds) { expect_builds(); }
TEST(histogram, correct) { expect_correct(histogram_job); }
TEST(histogram, fast_on_gpu) { expect_fast_on_gpu(histogram_job); }
TEST(histogram, fast_in_model) { expect_fast_in_model(histogram_job); }

}  // namespace
}  // namespace warplab
