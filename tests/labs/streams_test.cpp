// Exercises whose time is mostly that of the host's calls and of copies.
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

TEST(StreamsLab, AProfileNamesTheLineThatKeepsWorkApart) {
  const TemporaryFolder folder;
  fs::copy_file(
      installation().course / "solutions/08_streams/pipeline/2_kernel_in_default_stream.cu",
      folder.path() / "pipeline.cu");
  const Completed profiled =
      run({.arguments = {installation().programs() / "grader", "profile", "pipeline", "--backend",
                         "sim", "--submission", folder.path(), "--timeline",
                         folder.path() / "timeline.json"}},
          Seconds{600});
  EXPECT_TRUE(has_text(profiled.output, "pipeline.cu:28: the launch of hash_kernel waits"));
  EXPECT_TRUE(has_text(read_file(folder.path() / "timeline.json"), "copy to host"));
}

}  // namespace
}  // namespace warplab
