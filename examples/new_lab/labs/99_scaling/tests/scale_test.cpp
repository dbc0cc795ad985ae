#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void scale_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<float>("in", n, kRandomFloats);
  job.output<float>("out", n, each_element([=](std::size_t i) { return 3 * in[i]; }));
}

TEST(scale, builds) { expect_builds(); }
TEST(scale, correct) { expect_correct(scale_job); }
TEST(scale, fast_on_gpu) { expect_fast_on_gpu(scale_job); }
TEST(scale, fast_in_model) { expect_fast_in_model(scale_job); }

}  // namespace
}  // namespace warplab
