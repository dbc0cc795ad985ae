#include <bit>
#include <cmath>

#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

constexpr std::size_t kLargestWidth = 1 << 15;

// Their products are multiples of 1/8 below 3, so the sum of 700,000 is exact in any order. Then no
// tolerance can hide a missing element of a long row.
constexpr Pattern kHalvesFromOne{0x80400000, 0x3f800000};
constexpr Pattern kQuartersFromOne{0x80600000, 0x3f800000};

// In an uneven matrix, the lengths fall as 1 / (rank + 16), as the links to web pages do. The ranks
// are spread over the rows, and one row in eight is empty.
std::vector<int> row_starts_of(Job& job) {
  const std::size_t rows = job.size()["rows"];
  const std::size_t mean = job.size()["mean"];
  const bool is_uneven = job.size()["uneven"] != 0;
  const auto scale = static_cast<std::size_t>(8.0 / 7 * static_cast<double>(mean * rows) /
                                              std::log(static_cast<double>(rows) / 16 + 1));
  std::vector<int> starts(rows + 1);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t luck = job.random() >> 32;
    const std::size_t divisor = (row * 1'000'003 + rows / 3) % rows + 16;
    const std::size_t length = !is_uneven         ? mean / 2 + luck % (mean + 1)
                               : divisor % 8 == 5 ? 0
                                                  : (scale + luck % divisor) / divisor;
    starts[row + 1] = starts[row] + static_cast<int>(length);
  }
  return starts;
}

void spmv_job(Job& job) {
  const std::size_t rows = job.size()["rows"];
  const std::size_t width = std::bit_floor(std::min(rows, kLargestWidth));
  const auto starts = job.input("row_starts", row_starts_of(job));
  const std::size_t nonzeros = starts[rows];
  const auto columns =
      job.input<int>("columns", nonzeros, {static_cast<std::uint32_t>(width - 1), 0});
  const auto values = job.input<float>("values", nonzeros, kHalvesFromOne);
  const auto x = job.input<float>("x", width, kQuartersFromOne);
  job.number("width", width);
  job.number("nonzeros", nonzeros);
  job.output<float>("y", rows, each_element([=](std::size_t row) {
                      float sum = 0;
                      for (int element = starts[row], end = starts[row + 1]; element < end;
                           ++element)
                        sum += values[element] * x[columns[element]];
                      return Expected{sum, 0};
                    }));
}

TEST(spmv, builds) { expect_builds(); }
TEST(spmv, correct) { expect_correct(spmv_job); }
TEST(spmv, fast_on_gpu) { expect_fast_on_gpu(spmv_job); }
TEST(spmv, fast_in_model) { expect_fast_in_model(spmv_job); }

}  // namespace
}  // namespace warplab
