#include "attention_job.hpp"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void attention_job(Job& job) {
  add_attention<float>(job, {.sharp_queries = {kRandomFloats.mask, kRandomFloats.bias + (6 << 23)},
                             .error = 0x1p-17});
}

TEST(attention, builds) { expect_builds(); }
TEST(attention, correct) { expect_correct(attention_job); }
TEST(attention, fast_on_gpu) { expect_fast_on_gpu(attention_job); }
TEST(attention, fast_in_model) { expect_fast_in_model(attention_job); }

}  // namespace
}  // namespace warplab
