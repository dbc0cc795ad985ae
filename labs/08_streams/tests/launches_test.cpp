#include "harness/judge/exercise_tests.hpp"
#include "rod.hpp"

namespace warplab {
namespace {

constexpr Pattern kHeating{0xff, 1};

void launches_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto rod = job.input<unsigned>("rod", n, kTemperatures);
  const auto heating = job.input<unsigned>("heating", n, kHeating);
  job.changes_in_place("rod", rod_after(rod, heating, n, job.size()["steps"]));
  job.scratch<unsigned>("scratch", n);
}

TEST(launches, builds) { expect_builds(); }
TEST(launches, correct) { expect_correct(launches_job); }
TEST(launches, fast_on_gpu) { expect_fast_on_gpu(launches_job); }
TEST(launches, fast_in_model) { expect_fast_in_model(launches_job); }

}  // namespace
}  // namespace warplab
