#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void transpose_job(Job& job) {
  const std::size_t rows = job.size()["rows"];
  const std::size_t columns = job.size()["columns"];
  const auto in = job.input<float>("in", rows * columns, kRandomFloats);
  job.output<float>("out", rows * columns,
                    each_element([=](std::size_t i) { return in[i % rows * columns + i / rows]; }));
}

TEST(transpose, builds) { expect_builds(); }
TEST(transpose, correct) { expect_correct(transpose_job); }
TEST(transpose, fast_on_gpu) { expect_fast_on_gpu(transpose_job); }
TEST(transpose, fast_in_model) { expect_fast_in_model(transpose_job); }

}  // namespace
}  // namespace warplab
