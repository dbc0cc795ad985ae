#include "harness/judge/exercise_tests.hpp"
#include "side_by_side.hpp"

namespace warplab {
namespace {

constexpr std::size_t kJobsPerLongJob = 64;

// The long jobs' places do not depend on the seed, so that everyone is timed on the same load.
bool is_long(std::size_t job, bool regular) {
  return (regular ? job : scramble(job + 1)) % kJobsPerLongJob == 0;
}

void scheduling_job(Job& job) {
  const std::size_t jobs = job.size()["jobs"];
  const std::uint64_t longest = job.size()["longest"];
  const bool regular = job.size()["regular"] != 0;
  std::vector<uint32_t> lengths(jobs);
  for (std::size_t j = 0; j < jobs; ++j) {
    lengths[j] = static_cast<uint32_t>(
        is_long(j, regular) ? longest : 1 + job.random() % (longest / kJobsPerLongJob + 1));
  }
  const auto rounds = job.input("rounds", lengths);
  const auto seeds = job.input<uint32_t>("seeds", jobs * kKeysPerJob, kRandomBits);
  job.scratch<uint32_t>("counter", 1);
  const auto run_jobs = [=](std::size_t first, std::span<uint32_t> keys) {
    seeds.copy(first, keys);
    for (std::size_t done = 0; done < keys.size();) {
      const auto j = static_cast<uint32_t>((first + done) / kKeysPerJob);
      const std::size_t count =
          std::min(kKeysPerJob - (first + done) % kKeysPerJob, keys.size() - done);
      hash_side_by_side<stretch>(
          keys.subspan(done, count), [j](std::size_t) { return j; }, rounds[j]);
      done += count;
    }
  };
  job.output<uint32_t>("keys", jobs * kKeysPerJob, Oracle::exactly<uint32_t>(run_jobs));
}

TEST(scheduling, builds) { expect_builds(); }
TEST(scheduling, correct) { expect_correct(scheduling_job); }
TEST(scheduling, fast_on_gpu) { expect_fast_on_gpu(scheduling_job); }
TEST(scheduling, fast_in_model) { expect_fast_in_model(scheduling_job); }

}  // namespace
}  // namespace warplab
