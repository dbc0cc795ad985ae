#include <limits>

#include "harness/judge/exercise_tests.hpp"
#include "running_totals.hpp"

namespace warplab {
namespace {

// By a size's `kept`: none of the elements, about half, or all.
constexpr std::array kInputs{Pattern{0x1, 0U - 1}, kRandomOddInts, Pattern{0xffe, 1}};

constexpr Expected kAnything{0, std::numeric_limits<double>::infinity()};

void compact_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<int>("in", n, kInputs.at(job.size()["kept"]));
  const RunningTotals totals(in, n, [](int value) { return value > 0 ? 1 : 0; });
  job.scratch<int>("scratch", 2 * n + 1024);
  job.output<int>("count", 1, each_element([=](std::size_t) { return totals.of_all(); }));
  job.output<int>("out", n, [=](std::size_t first, std::size_t count) {
    const std::vector<int>& before = totals.before_stretches();
    const auto stretch = std::ranges::upper_bound(before, static_cast<int>(first)) - 1;
    std::size_t place = *stretch;
    std::vector<Expected> kept;
    for (std::size_t i = (stretch - before.begin()) * RunningTotals::kStretch;
         i < n && kept.size() < count; ++i) {
      if (in[i] > 0 && place++ >= first) kept.push_back({static_cast<double>(in[i])});
    }
    kept.resize(count, kAnything);
    return kept;
  });
}

TEST(compact, builds) { expect_builds(); }
TEST(compact, correct) { expect_correct(compact_job); }
TEST(compact, fast_on_gpu) { expect_fast_on_gpu(compact_job); }
TEST(compact, fast_in_model) { expect_fast_in_model(compact_job); }

}  // namespace
}  // namespace warplab
