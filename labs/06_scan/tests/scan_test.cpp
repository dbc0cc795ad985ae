#include "harness/judge/exercise_tests.hpp"
#include "running_totals.hpp"

namespace warplab {
namespace {

void scan_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<int>("in", n, kRandomOddInts);
  const RunningTotals totals(in, n, [](int value) { return value; });
  job.scratch<int>("scratch", 2 * n + 1024);
  job.output<int>("out", n, [=](std::size_t first, std::size_t count) {
    const std::size_t stretch = first / RunningTotals::kStretch;
    int sum = totals.before_stretches()[stretch];
    std::vector<Expected> sums;
    for (std::size_t i = stretch * RunningTotals::kStretch; i < first + count; ++i) {
      sum += in[i];
      if (i >= first) sums.push_back({static_cast<double>(sum)});
    }
    return sums;
  });
}

TEST(scan, builds) { expect_builds(); }
TEST(scan, correct) { expect_correct(scan_job); }
TEST(scan, fast_on_gpu) { expect_fast_on_gpu(scan_job); }
TEST(scan, fast_in_model) { expect_fast_in_model(scan_job); }

}  // namespace
}  // namespace warplab
