#include <numeric>

#include "harness/judge/exercise_tests.hpp"
#include "side_by_side.hpp"

namespace warplab {
namespace {

void slow_warp_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto records = job.input<uint32_t>("records", n, kRandomBits);
  const auto audit = [=](std::size_t first, std::span<uint32_t> results) {
    records.copy(first, results);
    hash_side_by_side<stretch>(
        results, [](std::size_t) { return 1U; }, kChecksumRounds);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if ((first + i) % kPageRecords >= kIndexRecords) continue;
      std::array<uint32_t, kProofs> proofs{};
      for (int p = 0; p < kProofs; ++p) proofs[p] = proof(results[i], p);
      results[i] = seal(std::reduce(proofs.begin(), proofs.end(), 0U, std::bit_xor()));
    }
  };
  job.output<uint32_t>("results", n, Oracle::exactly<uint32_t>(audit));
}

TEST(slow_warp, builds) { expect_builds(); }
TEST(slow_warp, correct) { expect_correct(slow_warp_job); }
TEST(slow_warp, fast_on_gpu) { expect_fast_on_gpu(slow_warp_job); }
TEST(slow_warp, fast_in_model) { expect_fast_in_model(slow_warp_job); }

}  // namespace
}  // namespace warplab
