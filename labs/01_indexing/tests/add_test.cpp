#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void add_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto a = job.input<float>("a", n, kRandomFloats);
  const auto b = job.input<float>("b", n, kRandomFloats);
  // No tolerance: IEEE 754 fixes the result of one addition.
  job.output<float>("sum", n, Oracle::exactly<float>([=](std::size_t first, std::span<float> sums) {
                      const std::vector<float> right = b.slice(first, sums.size());
                      a.copy(first, sums);
                      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += right[i];
                    }));
}

TEST(add, builds) { expect_builds(); }
TEST(add, correct) { expect_correct(add_job); }
TEST(add, fast_on_gpu) { expect_fast_on_gpu(add_job); }
TEST(add, fast_in_model) { expect_fast_in_model(add_job); }

}  // namespace
}  // namespace warplab
