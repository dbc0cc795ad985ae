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

void blur_job(Job& job) {
  const std::size_t width = job.size()["width"];
  const std::size_t height = job.size()["height"];
  const std::size_t pitch = width + 2 * kRadius;
  const auto in = job.input<float>("in", pitch * (height + 2 * kRadius), kRandomFloats);
  const auto weights = job.input<float>("weights", kSide * kSide, kRandomFloats);
  job.keep_on_host("weights");
  job.output<float>("out", width * height, each_element([=](std::size_t i) {
                      Expected pixel;
                      for (std::size_t tap = 0; tap < kSide * kSide; ++tap) {
                        const std::size_t x = i % width + tap % kSide;
                        const std::size_t y = i / width + tap / kSide;
                        const double term = double{weights[tap]} * in[y * pitch + x];
                        pixel.value += term;
                        pixel.tolerance += kRelativeError * std::abs(term);
                      }
                      return pixel;
                    }));
}

TEST(blur, builds) { expect_builds(); }
TEST(blur, correct) { expect_correct(blur_job); }
TEST(blur, fast_on_gpu) { expect_fast_on_gpu(blur_job); }
TEST(blur, fast_in_model) { expect_fast_in_model(blur_job); }

}  // namespace
}  // namespace warplab
