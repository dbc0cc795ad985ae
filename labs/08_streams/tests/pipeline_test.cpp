#include "../supplied/given.cuh"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void pipeline_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<unsigned>("in", n, kRandomBits);
  job.output<unsigned>(
      "out", n, Oracle::exactly<unsigned>([=](std::size_t first, std::span<unsigned> hashes) {
        // Round by round over many elements, so that the loop is vectorised.
        std::array<unsigned, 128> some{};
        for (std::size_t done = 0; done < hashes.size(); done += some.size()) {
          const std::size_t count = std::min(some.size(), hashes.size() - done);
          in.copy(first + done, {some.data(), count});
          for (int round = 0; round < kHashRounds; ++round) {
            for (unsigned& value : some) value = hash_round(value);
          }
          std::copy_n(some.begin(), count, &hashes[done]);
        }
      }));
  job.scratch<unsigned>("on_gpu", n);
  job.place("in", Place::pinned);
  job.place("out", Place::pinned);
}

TEST(pipeline, builds) { expect_builds(); }
TEST(pipeline, correct) { expect_correct(pipeline_job); }
TEST(pipeline, fast_on_gpu) { expect_fast_on_gpu(pipeline_job); }
TEST(pipeline, fast_in_model) { expect_fast_in_model(pipeline_job); }

}  // namespace
}  // namespace warplab
