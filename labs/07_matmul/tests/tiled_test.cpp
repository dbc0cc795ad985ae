#include "harness/judge/exercise_tests.hpp"
#include "product_job.hpp"

namespace warplab {
namespace {

void tiled_job(Job& job) { product_job<float>(job, {}); }

TEST(tiled, builds) { expect_builds(); }
TEST(tiled, correct) { expect_correct(tiled_job); }
TEST(tiled, fast_on_gpu) { expect_fast_on_gpu(tiled_job); }
TEST(tiled, fast_in_model) { expect_fast_in_model(tiled_job); }

}  // namespace
}  // namespace warplab
