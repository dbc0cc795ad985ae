#include "../supplied/hashing.cuh"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void slow_warp_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto records = job.input<uint32_t>("records", n, kRandomBits);
  job.output<uint32_t>("results", n, each_element([=](std::size_t i) {
                         const uint32_t sum = checksum(records[i]);
                         if (i % kPageRecords >= kIndexRecords) return sum;
                         uint32_t proofs = 0;
                         for (int p = 0; p < kProofs; ++p) proofs ^= proof(sum, p);
                         return seal(proofs);
                       }));
}

TEST(slow_warp, builds) { expect_builds(); }
TEST(slow_warp, correct) { expect_correct(slow_warp_job); }
TEST(slow_warp, fast_on_gpu) { expect_fast_on_gpu(slow_warp_job); }
TEST(slow_warp, fast_in_model) { expect_fast_in_model(slow_warp_job); }

}  // namespace
}  // namespace warplab
