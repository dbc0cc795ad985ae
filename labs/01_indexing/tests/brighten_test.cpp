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
  job.changes_in_place("pixels", each_element([=](std::size_t i) {
                         return static_cast<int>(std::min<std::uint64_t>(before[i] + amount, 255));
                       }));
}

TEST(brighten, builds) { expect_builds(); }
TEST(brighten, correct) { expect_correct(brighten_job); }
TEST(brighten, fast_on_gpu) { expect_fast_on_gpu(brighten_job); }
TEST(brighten, fast_in_model) { expect_fast_in_model(brighten_job); }

}  // namespace
}  // namespace warplab
