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

TEST(GraderSim, ALongRunCountsARepeatedLaunchOnceAndNamesTheUsersHeader) {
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

// Its arguments are the same in every round, and only its input makes the last round race.
TEST(GraderSim, ARepeatedLaunchIsStillCheckedAndPrintsOnce) {
  const TemporaryFolder folder;
  write_file(folder.path() / "loop.cu", R"(#include <cstdio>
__global__ void work(const int* races, unsigned* out) {
  unsigned x = threadIdx.x;
  for (int i = 0; i < 2000; ++i) x = x * x + i;
  if (*races && blockIdx.x + threadIdx.x == 0) printf("the last round\n");
  out[*races ? threadIdx.x : blockIdx.x * blockDim.x + threadIdx.x] = x + blockIdx.x;
}
int main() {
  int* races;
  unsigned* out;
  cudaMalloc(&races, 4), cudaMalloc(&out, 4 << 15);
  for (int i = 0; i < 20; ++i) cudaMemset(races, i == 19, 4), work<<<128, 256>>>(races, out);
  return cudaDeviceSynchronize();
})");
  const SimOutcome outcome = grader_sim({folder.path() / "loop.cu"});
  const std::string& output = outcome.completed.output;
  EXPECT_LT(outcome.launches.size(), 12U);
  ASSERT_EQ(outcome.findings.size(), 1U) << output;
  EXPECT_EQ(outcome.findings[0].at("kind"), "race");
  EXPECT_NE(output.find("the last round"), std::string::npos);
  EXPECT_EQ(output.find("the last round"), output.rfind("the last round"));
}

// Were each round run, the loops would take hours.
TEST(GraderSim, ARepeatedLaunchIsSkippedOnlyWhileItsResultsAreInMemory) {
  const TemporaryFolder folder;
  write_file(folder.path() / "loop.cu", R"(
__global__ void copy(const int* from, int* to, int rounds) {
  int x = *from;
  for (int i = 0; i < rounds; ++i) x = x * x + x;
  to[blockIdx.x * blockDim.x + threadIdx.x] = x == 7 ? 0 : *from;
}
__global__ void increment(int* value) { ++*value; }
int first_of(const int* device) {
  int value;
  cudaMemcpy(&value, device, 4, cudaMemcpyDefault);
  return value;
}
int main() {
  int *from, *to, *flush;
  cudaMalloc(&from, 4), cudaMalloc(&to, 4 << 15), cudaMalloc(&flush, 64 << 20);
  cudaMemset(from, 0, 4);
  const auto copied = [&](int times) {
    for (int i = 0; i < times; ++i) cudaMemset(flush, 0, 64 << 20), copy<<<128, 256>>>(from, to, 20000);
    return first_of(to);
  };
  if (copied(50000) != 0) return 10;
  cudaMemset(to, 1, 4);
  if (copied(3) != 0) return 11;
  for (int i = 0; i < 5; ++i) increment<<<1, 1>>>(from);
  if (copied(3) != 5) return 12;
  cudaMemset(from, 0, 4);
  if (copied(3) != 0) return 13;
  cudaFree(from);
  copied(1);
})");
  const SimOutcome outcome = grader_sim({folder.path() / "loop.cu"});
  ASSERT_EQ(outcome.findings.size(), 1U)
      << outcome.completed.ending.describe() << outcome.completed.output;
  EXPECT_EQ(outcome.findings[0].at("line"), 3);
}

TEST(GraderSim, OneThreadThatGoesThroughALargeArrayIsNoHang) {
  const TemporaryFolder folder;
  write_file(folder.path() / "alone.cu", R"(
__global__ void fill(int* values, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] = i;
}
int main() {
  int* values;
  cudaMalloc(&values, 4 << 24);
  fill<<<1, 1>>>(values, 1 << 24);
  return cudaDeviceSynchronize();
})");
  const Completed completed = run({.arguments = {installation().programs() / "grader", "sim",
                                                 "--checks", "none", folder.path() / "alone.cu"}},
                                  kProgramLimit);
  EXPECT_TRUE(completed.ending.succeeded()) << completed.output;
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
