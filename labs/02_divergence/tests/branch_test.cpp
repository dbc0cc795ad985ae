#include "harness/judge/exercise_tests.hpp"
#include "side_by_side.hpp"

namespace warplab {
namespace {

void branch_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto salt = static_cast<uint32_t>(job.random());
  job.number("salt", salt);
  const auto fields = job.input<uint32_t>("fields", n, kRandomBits);
  const auto hash_all = [=](std::size_t first, std::span<uint32_t> hashes) {
    const auto same_salt = [=](std::size_t) { return salt; };
    std::vector<uint32_t> passwords = fields.slice(first, hashes.size());
    std::ranges::copy(passwords, hashes.begin());
    hash_side_by_side<digest>(hashes, same_salt, kLoginRounds);
    hash_side_by_side<stretch>(passwords, same_salt, kLoginRounds);
    for (std::size_t i = 1 - first % 2; i < hashes.size(); i += 2) hashes[i] = passwords[i];
  };
  job.output<uint32_t>("hashes", n, Oracle::exactly<uint32_t>(hash_all));
}

TEST(branch, builds) { expect_builds(); }
TEST(branch, correct) { expect_correct(branch_job); }
TEST(branch, fast_on_gpu) { expect_fast_on_gpu(branch_job); }
TEST(branch, fast_in_model) { expect_fast_in_model(branch_job); }

}  // namespace
}  // namespace warplab
