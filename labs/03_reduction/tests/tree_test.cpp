#include "harness/judge/exercise_tests.hpp"
#include "segment_sums.hpp"

namespace warplab {
namespace {

void tree_job(Job& job) {
  constexpr std::size_t kThreads = 256;
  const std::size_t n = job.size()["n"];
  const std::size_t blocks = (n + kThreads - 1) / kThreads;
  job.number("blocks", blocks);
  job.number("threads", kThreads);
  const auto in = job.input<int>("in", n, kRandomOddInts);
  job.output<int>("sums", blocks, segment_sums(in, n, kThreads));
}

TEST(tree, builds) { expect_builds(); }
TEST(tree, correct) { expect_correct(tree_job); }
TEST(tree, fast_on_gpu) { expect_fast_on_gpu(tree_job); }
TEST(tree, fast_in_model) { expect_fast_in_model(tree_job); }

}  // namespace
}  // namespace warplab
