#include "harness/judge/exercise_tests.hpp"
#include "rod.hpp"

namespace warplab {
namespace {

void transfer_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<unsigned>("in", n, kTemperatures);
  job.output<unsigned>("out", n, rod_after(in, std::nullopt, n, job.size()["steps"]));
  job.place("in", Place::pageable);
  job.place("out", Place::pageable);
  job.must_free_all = true;
}

TEST(transfer, builds) { expect_builds(); }
TEST(transfer, correct) { expect_correct(transfer_job); }
TEST(transfer, fast_on_gpu) { expect_fast_on_gpu(transfer_job); }
TEST(transfer, fast_in_model) { expect_fast_in_model(transfer_job); }

}  // namespace
}  // namespace warplab
