#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void add_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto a = job.input<float>("a", n, kRandomFloats);
  const auto b = job.input<float>("b", n, kRandomFloats);
  // No tolerance: IEEE 754 fixes the result of one addition.
  job.output<float>("sum", n, each_element([=](std::size_t i) { return a[i] + b[i]; }));
}

TEST(add, builds) { expect_builds(); }
TEST(add, correct) { expect_correct(add_job); }
TEST(add, fast_on_gpu) { expect_fast_on_gpu(add_job); }
TEST(add, fast_in_model) { expect_fast_in_model(add_job); }

}  // namespace
}  // namespace warplab
