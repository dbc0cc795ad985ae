#include <future>
#include <numeric>

#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

// By a size's `repeats`: any keys, or only 256 different ones, among them the largest.
constexpr std::array kKeys{kRandomBits, Pattern{0x81818181, 0x7e7e7e7e}};

// Several times as fast as std::sort, which a timed round would otherwise wait for.
std::vector<unsigned> radix_sorted(std::vector<unsigned> keys) {
  constexpr unsigned kBits = 11;
  std::vector<unsigned> moved(keys.size());
  for (unsigned shift = 0; shift < 32; shift += kBits) {
    std::array<std::size_t, 1 << kBits> places{};
    for (const unsigned key : keys) ++places[(key >> shift) % places.size()];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const unsigned key : keys) moved[places[(key >> shift) % places.size()]++] = key;
    keys.swap(moved);
  }
  return keys;
}

void sort_job(Job& job) {
  const std::size_t n = job.size()["n"];
  const auto in = job.input<unsigned>("in", n, kKeys.at(job.size()["repeats"]));
  const std::shared_future sorted =
      std::async(std::launch::deferred, [=] { return radix_sorted(in.slice(0, n)); }).share();
  job.output<unsigned>("out", n,
                       Oracle::exactly<unsigned>([=](std::size_t first, std::span<unsigned> keys) {
                         std::copy_n(sorted.get().data() + first, keys.size(), keys.begin());
                       }));
  job.scratch<unsigned>("scratch", 2 * n + 65536);
}

TEST(sort, builds) { expect_builds(); }
TEST(sort, correct) { expect_correct(sort_job); }
TEST(sort, fast_on_gpu) { expect_fast_on_gpu(sort_job); }
TEST(sort, fast_in_model) { expect_fast_in_model(sort_job); }

}  // namespace
}  // namespace warplab
