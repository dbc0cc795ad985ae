// Exercises whose time is mostly that of the host's calls and of copies.
#include <regex>

#include "harness/support/text.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/study/graded.hpp"

namespace warplab {
namespace {

// The naive solution makes so many launches that its estimate is cut short.
TEST(StreamsLab, AnEstimateCountsTheHostsCallsToo) {
  const Graded graded = run_grader({"--solutions", "--exercise", "launches"});
  const nlohmann::json& timing = graded.only().at("timings").at(0);
  EXPECT_GT(timing.at("naive_us").get<double>(), 12 * timing.at("reference_us").get<double>());
}

std::string profile_of(const std::string& exercise, const std::string& rung) {
  const TemporaryFolder folder;
  fs::copy_file(installation().course / "solutions/08_streams" / exercise / rung,
                folder.path() / (exercise + ".cu"));
  return run({.arguments = {installation().programs() / "grader", "profile", exercise, "--backend",
                            "sim", "--seed", "1", "--submission", folder.path()}},
             Seconds{600})
      .output;
}

TEST(StreamsLab, AProfileNamesTheLineThatKeepsWorkApart) {
  EXPECT_TRUE(has_text(profile_of("pipeline", "2_kernel_in_default_stream.cu"),
                       "pipeline.cu:28: the launch of hash_kernel waits"));
}

TEST(StreamsLab, AProfileCountsEveryLaunch) {
  const std::string profile = profile_of("launches", "3_fused.cu");
  EXPECT_TRUE(std::regex_search(profile, std::regex("Launches +1024 +1024"))) << profile;
}

}  // namespace
}  // namespace warplab
