#include <cmath>

#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

constexpr std::size_t kRadius = 3;
constexpr std::size_t kSide = 2 * kRadius + 1;

// However a float dot product of m terms is ordered, a term is rounded at most m times, each time
// by at most u = 2^-24 of its size. So the error is at most m u / (1 - m u) of the terms' sizes.
constexpr double kRoundings = kSide * kSide * 0x1p-24;
constexpr double kRelativeError = kRoundings / (1 - kRoundings);

// Neighbouring pixels of one row. `corner` is the index of the first one's top left input.
void blur_row(const Values<float>& in, std::size_t corner, std::size_t pitch,
              const std::vector<float>& filter, std::span<Expected> pixels) {
  std::vector<double> sums(pixels.size());
  std::vector<double> sizes(pixels.size());
  for (std::size_t row = 0; row < kSide; ++row) {
    const std::vector<float> inputs = in.slice(corner + row * pitch, pixels.size() + 2 * kRadius);
    std::array<double, kSide> weights{};
    std::copy_n(&filter[row * kSide], kSide, weights.begin());
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      double sum = 0;
      double size = 0;
      for (std::size_t column = 0; column < kSide; ++column) {
        const double term = weights[column] * inputs[x + column];
        sum += term;
        size += std::abs(term);
      }
      sums[x] += sum;
      sizes[x] += size;
    }
  }
  for (std::size_t x = 0; x < pixels.size(); ++x) pixels[x] = {sums[x], kRelativeError * sizes[x]};
}

void blur_job(Job& job) {
  const std::size_t width = job.size()["width"];
  const std::size_t height = job.size()["height"];
  const std::size_t pitch = width + 2 * kRadius;
  const auto in = job.input<float>("in", pitch * (height + 2 * kRadius), kRandomFloats);
  const auto weights = job.input<float>("weights", kSide * kSide, kRandomFloats);
  job.keep_on_host("weights");
  job.output<float>("out", width * height, [=](std::size_t first, std::size_t count) {
    const std::vector<float> filter = weights.slice(0, kSide * kSide);
    std::vector<Expected> pixels(count);
    for (std::size_t done = 0; done < count;) {
      const std::size_t x = (first + done) % width;
      const std::size_t y = (first + done) / width;
      const std::span<Expected> row(&pixels[done], std::min(width - x, count - done));
      sim::call_vectorised([&] { blur_row(in, y * pitch + x, pitch, filter, row); });
      done += row.size();
    }
    return pixels;
  });
}

TEST(blur, builds) { expect_builds(); }
TEST(blur, correct) { expect_correct(blur_job); }
TEST(blur, fast_on_gpu) { expect_fast_on_gpu(blur_job); }
TEST(blur, fast_in_model) { expect_fast_in_model(blur_job); }

}  // namespace
}  // namespace warplab
