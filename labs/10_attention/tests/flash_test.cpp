#include "attention_job.hpp"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

// A weight and a result are each rounded to half, by up to 2^-11.
void flash_job(Job& job) {
  add_attention<__half>(job,
                        {.pattern = kRandomHalves,
                         .sharp_queries = {kRandomHalves.mask, kRandomHalves.bias + 0x18001800},
                         .is_causal = true,
                         .error = 0x1p-10});
}

TEST(flash, builds) { expect_builds(); }
TEST(flash, correct) { expect_correct(flash_job); }
TEST(flash, fast_on_gpu) { expect_fast_on_gpu(flash_job); }
TEST(flash, fast_in_model) { expect_fast_in_model(flash_job); }

}  // namespace
}  // namespace warplab
