#include "harness/judge/exercise_tests.hpp"
#include "segment_sums.hpp"

namespace warplab {
namespace {

void sum_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<int>("in", n, kRandomOddInts);
  job.scratch<int>("partials", 1024);
  job.output<int>("total", 1, segment_sums(in, n, n));
}

TEST(sum, builds) { expect_builds(); }
TEST(sum, correct) { expect_correct(sum_job); }
TEST(sum, fast_on_gpu) { expect_fast_on_gpu(sum_job); }
TEST(sum, fast_in_model) { expect_fast_in_model(sum_job); }

}  // namespace
}  // namespace warplab
