#include <algorithm>

#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void brighten_job(Job& job) {
  // Small enough that brightening twice shows on most pixels, large enough that many saturate.
  const std::uint64_t amount = 16 + job.random() % 64;
  job.number("amount", amount);
  const auto before = job.input<std::uint8_t>("pixels", job.size()["n"], kRandomBits);
  job.misalign("pixels", job.size()["offset"]);
  const auto brighten = [=](std::size_t first, std::span<std::uint8_t> pixels) {
    before.copy(first, pixels);
    const int added = static_cast<int>(amount);
    for (std::uint8_t& pixel : pixels)
      pixel = static_cast<std::uint8_t>(std::min(pixel + added, 255));
  };
  job.changes_in_place("pixels", Oracle::exactly<std::uint8_t>(brighten));
}

TEST(brighten, builds) { expect_builds(); }
TEST(brighten, correct) { expect_correct(brighten_job); }
TEST(brighten, fast_on_gpu) { expect_fast_on_gpu(brighten_job); }
TEST(brighten, fast_in_model) { expect_fast_in_model(brighten_job); }

}  // namespace
}  // namespace warplab
