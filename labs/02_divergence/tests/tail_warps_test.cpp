#include "../supplied/hashing.cuh"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void tail_warps_job(Job& job) {
  const std::size_t accounts = job.size()["accounts"];
  const std::size_t k = job.size()["k"];
  const auto salts = job.input<uint32_t>("salts", accounts, kRandomBits);
  const auto guesses = job.input<uint32_t>("guesses", accounts * k, kRandomBits);
  job.output<uint32_t>("hashes", accounts * k, each_element([=](std::size_t i) {
                         return hash_password(guesses[i], salts[i / k]);
                       }));
}

TEST(tail_warps, builds) { expect_builds(); }
TEST(tail_warps, correct) { expect_correct(tail_warps_job); }
TEST(tail_warps, fast_on_gpu) { expect_fast_on_gpu(tail_warps_job); }
TEST(tail_warps, fast_in_model) { expect_fast_in_model(tail_warps_job); }

}  // namespace
}  // namespace warplab
