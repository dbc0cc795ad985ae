#include "harness/judge/exercise_tests.hpp"
#include "product_job.hpp"

namespace warplab {
namespace {

void matmul_job(Job& job) { product_job<float>(job, {}); }

TEST(matmul, builds) { expect_builds(); }
TEST(matmul, correct) { expect_correct(matmul_job); }
TEST(matmul, fast_on_gpu) { expect_fast_on_gpu(matmul_job); }
TEST(matmul, fast_in_model) { expect_fast_in_model(matmul_job); }

}  // namespace
}  // namespace warplab
