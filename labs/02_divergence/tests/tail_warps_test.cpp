#include "harness/judge/exercise_tests.hpp"
#include "side_by_side.hpp"

namespace warplab {
namespace {

void tail_warps_job(Job& job) {
  const std::size_t accounts = job.size()["accounts"];
  const std::size_t k = job.size()["k"];
  const auto salts = job.input<uint32_t>("salts", accounts, kRandomBits);
  const auto guesses = job.input<uint32_t>("guesses", accounts * k, kRandomBits);
  const auto hash_all = [=](std::size_t first, std::span<uint32_t> hashes) {
    guesses.copy(first, hashes);
    const auto salt_of = [&](std::size_t i) { return salts[(first + i) / k]; };
    hash_side_by_side<stretch>(hashes, salt_of, kLoginRounds);
  };
  job.output<uint32_t>("hashes", accounts * k, Oracle::exactly<uint32_t>(hash_all));
}

TEST(tail_warps, builds) { expect_builds(); }
TEST(tail_warps, correct) { expect_correct(tail_warps_job); }
TEST(tail_warps, fast_on_gpu) { expect_fast_on_gpu(tail_warps_job); }
TEST(tail_warps, fast_in_model) { expect_fast_in_model(tail_warps_job); }

}  // namespace
}  // namespace warplab
