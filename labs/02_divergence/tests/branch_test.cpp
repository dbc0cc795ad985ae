#include "../supplied/hashing.cuh"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void branch_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto salt = static_cast<uint32_t>(job.random());
  job.number("salt", salt);
  const auto fields = job.input<uint32_t>("fields", n, kRandomBits);
  job.output<uint32_t>("hashes", n, each_element([=](std::size_t i) {
                         return i % 2 == 0 ? hash_name(fields[i], salt)
                                           : hash_password(fields[i], salt);
                       }));
}

TEST(branch, builds) { expect_builds(); }
TEST(branch, correct) { expect_correct(branch_job); }
TEST(branch, fast_on_gpu) { expect_fast_on_gpu(branch_job); }
TEST(branch, fast_in_model) { expect_fast_in_model(branch_job); }

}  // namespace
}  // namespace warplab
