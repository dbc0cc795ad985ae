#include <cmath>

#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

// By a size's `level`. An exponential overflows on the first, and underflows on the second.
constexpr std::array kLevels{
    Pattern{0x0007ffff, 0x43000000},  // from 128 to 136
    Pattern{0x0007ffff, 0xc3000000},  // from -136 to -128
    Pattern{0x81ffffff, 0x42000000},  // either sign, from 32 to 512 in size
};

// In units of u = 2^-24: a sum of n positive terms is off by n, in any order, and as much again if
// it is rescaled at each term. An exponent of size x is off by a few times x, and so is its result.
Expected share_of(double exponential, double sum, double roundings) {
  constexpr double kLeastNormal = 0x1p-126;  // below which __expf gives 0
  return {exponential / sum, exponential / sum * roundings * 0x1p-24 + 2 * kLeastNormal};
}

void softmax_job(Job& job) {
  const std::size_t columns = job.size()["columns"];
  const std::size_t elements = job.size()["rows"] * columns;
  const auto in = job.input<float>("in", elements, kLevels.at(job.size()["level"]));
  job.output<float>("out", elements, [=](std::size_t first, std::size_t count) {
    std::vector<Expected> values;
    for (std::size_t start = first / columns * columns; start < first + count; start += columns) {
      std::vector<double> row(columns);
      for (std::size_t i = 0; i < columns; ++i) row[i] = in[start + i];
      const auto [least, largest] = std::ranges::minmax(row);
      const double roundings =
          2.0 * static_cast<double>(columns) + 16 + 6 * std::max(-least, largest);
      double sum = 0;
      for (double& value : row) sum += value = std::exp(value - largest);
      for (std::size_t i = std::max(start, first); i < std::min(start + columns, first + count);
           ++i)
        values.push_back(share_of(row[i - start], sum, roundings));
    }
    return values;
  });
}

TEST(softmax, builds) { expect_builds(); }
TEST(softmax, correct) { expect_correct(softmax_job); }
TEST(softmax, fast_on_gpu) { expect_fast_on_gpu(softmax_job); }
TEST(softmax, fast_in_model) { expect_fast_in_model(softmax_job); }

}  // namespace
}  // namespace warplab
