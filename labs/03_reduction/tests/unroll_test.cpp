#include "harness/judge/exercise_tests.hpp"
#include "segment_sums.hpp"

namespace warplab {
namespace {

void unroll_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const std::size_t segment = 256 * job.size()["loads"];
  const std::size_t segments = (n + segment - 1) / segment;
  const auto in = job.input<int>("in", n, kRandomOddInts);
  job.output<int>("sums", segments, segment_sums(in, n, segment));
  job.returns = segments;
}

TEST(unroll, builds) { expect_builds(); }
TEST(unroll, correct) { expect_correct(unroll_job); }
TEST(unroll, fast_on_gpu) { expect_fast_on_gpu(unroll_job); }
TEST(unroll, fast_in_model) { expect_fast_in_model(unroll_job); }

}  // namespace
}  // namespace warplab
