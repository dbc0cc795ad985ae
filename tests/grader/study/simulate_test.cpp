// `grader sim`.
#include "tests/simulator/programs.hpp"

namespace warplab {
namespace {

TEST(GraderSim, PassesOnArgumentsDefinitionsAndTheExitStatus) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "a $(b) `c`.cu";
  write_file(folder.path() / "my headers/base.h", "constexpr int kBase = 40;\n");
  write_file(
      file,
      "\xef\xbb\xbf#include <base.h>\r\nint main(int n, char**) { return kBase + EXTRA + n; }\r\n");
  const SimOutcome outcome =
      grader_sim({file, "-DEXTRA=(1,2)", "-I", folder.path() / "my headers", "--", "x", "--json"});
  EXPECT_EQ(outcome.completed.ending.exit_status, 45) << outcome.completed.output;
}

TEST(GraderSim, WithNoChecksARaceGoesUnreported) {
  const SimOutcome outcome =
      grader_sim({test_file("checks/mistakes/blocks_add_without_atomic.cu"), "--checks", "none"});
  EXPECT_EQ(outcome.findings, json::array()) << outcome.completed.output;
  EXPECT_EQ(outcome.launches, json::array());
}

TEST(GraderSim, ALongRunChecksARepeatedLaunchOnceAndNamesTheUsersHeader) {
  const TemporaryFolder folder;
  const fs::path header = fs::canonical(folder.path()) / "kernel.cuh";
  write_file(header, R"(__global__ void work(unsigned* out, bool races) {
  unsigned x = threadIdx.x;
  for (int i = 0; i < 2000; ++i) x = x * x + i;
  out[races ? 0 : blockIdx.x * blockDim.x + threadIdx.x] = x + threadIdx.x;
})");
  write_file(folder.path() / "loop.cu", R"(#include "kernel.cuh"
int main() {
  unsigned* out;
  cudaMalloc(&out, 4 << 15);
  for (int i = 0; i < 20; ++i) work<<<128, 256>>>(out, i == 19);
  return cudaDeviceSynchronize();
})");
  const SimOutcome outcome = grader_sim({folder.path() / "loop.cu"});
  EXPECT_LT(outcome.launches.size(), 12U);
  EXPECT_NE(outcome.completed.output.find("repeated an earlier one"), std::string::npos);
  ASSERT_EQ(outcome.findings.size(), 1U) << outcome.completed.output;
  EXPECT_EQ(fs::weakly_canonical(outcome.findings[0].at("file").get<std::string>()), header);
  EXPECT_EQ(grader_sim({folder.path() / "loop.cu", "--checks", "all"}).launches.size(), 20U);
}

TEST(GraderSim, TheStandInWinsOverTheRuntimeOnTheLibraryPath) {
  const Completed completed =
      run({.arguments = {installation().programs() / "grader", "sim",
                         test_file("checks/mistakes/missing_guard.cu")},
           .environment = {{"LD_LIBRARY_PATH", installation().cuda_runtime.parent_path()}}},
          kProgramLimit);
  EXPECT_EQ(completed.ending.exit_status, 1);
  EXPECT_NE(completed.output.find("out-of-bounds"), std::string::npos) << completed.output;
}

TEST(GraderSim, AMissingRuntimeCallIsOurFault) {
  const TemporaryFolder folder;
  write_file(folder.path() / "shared.cu",
             "int main() { return cudaIpcCloseMemHandle(nullptr); }\n");
  const SimOutcome outcome = grader_sim({folder.path() / "shared.cu"});
  EXPECT_EQ(outcome.completed.ending.exit_status, 3);
  EXPECT_EQ(outcome.findings.at(0).at("kind"), "unsupported");
  EXPECT_NE(outcome.completed.output.find("cudaIpcCloseMemHandle"), std::string::npos);
}

}  // namespace
}  // namespace warplab
