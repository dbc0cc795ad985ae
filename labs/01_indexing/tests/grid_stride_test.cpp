#include <array>

#include "../supplied/cipher.cuh"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void grid_stride_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto passphrase = job.input<uint32_t>("passphrase", kPassphraseWords, kRandomBits);
  const auto plain = job.input<uint32_t>("plain", n, kRandomBits);
  std::array<uint32_t, kPassphraseWords> words{};
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = passphrase[i];
  const uint32_t key = derive_key(words.data());
  const auto encrypt_all = [=](std::size_t first, std::span<uint32_t> cipher) {
    plain.copy(first, cipher);
    for (uint32_t& word : cipher) word = encrypt(word, key);
  };
  job.output<uint32_t>("cipher", n, Oracle::exactly<uint32_t>(encrypt_all));
}

TEST(grid_stride, builds) { expect_builds(); }
TEST(grid_stride, correct) { expect_correct(grid_stride_job); }
TEST(grid_stride, fast_on_gpu) { expect_fast_on_gpu(grid_stride_job); }
TEST(grid_stride, fast_in_model) { expect_fast_in_model(grid_stride_job); }

}  // namespace
}  // namespace warplab
