#include "harness/judge/exercise_tests.hpp"
#include "side_by_side.hpp"

namespace warplab {
namespace {

// Turns the checksums of index records into their results.
void prove_and_seal(std::span<uint32_t> records) {
  std::vector<uint32_t> proofs(records.size() * kProofs);
  for (std::size_t i = 0; i < proofs.size(); ++i) proofs[i] = records[i / kProofs];
  hash_side_by_side<stretch>(
      proofs, [](std::size_t i) { return 2 + i % kProofs; }, kProofRounds);
  std::ranges::fill(records, 0);
  for (std::size_t i = 0; i < proofs.size(); ++i) records[i / kProofs] ^= proofs[i];
  hash_side_by_side<digest>(
      records, [](std::size_t) { return 1U; }, kSealRounds);
}

void slow_warp_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto records = job.input<uint32_t>("records", n, kRandomBits);
  const auto audit = [=](std::size_t first, std::span<uint32_t> results) {
    records.copy(first, results);
    hash_side_by_side<stretch>(
        results, [](std::size_t) { return 1U; }, kChecksumRounds);
    for (std::size_t i = 0; i < results.size();) {
      const std::size_t place = (first + i) % kPageRecords;
      if (place < kIndexRecords)
        prove_and_seal(results.subspan(i, std::min(kIndexRecords - place, results.size() - i)));
      i += kPageRecords - place;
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
