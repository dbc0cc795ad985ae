#include <cuda_fp16.h>

#include "harness/judge/exercise_tests.hpp"
#include "product_job.hpp"

namespace warplab {
namespace {

// Tensor cores cut their sums off where other units round them, which can double the error.
void tensor_job(Job& job) {
  product_job<__half>(job,
                      {.pattern = kRandomHalves, .is_b_transposed = true, .rounding = 0x1p-23});
}

TEST(tensor, builds) { expect_builds(); }
TEST(tensor, correct) { expect_correct(tensor_job); }
TEST(tensor, fast_on_gpu) { expect_fast_on_gpu(tensor_job); }
TEST(tensor, fast_in_model) { expect_fast_in_model(tensor_job); }

}  // namespace
}  // namespace warplab
