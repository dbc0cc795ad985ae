// What the model reads from ptxas's output, for each card.
#include "tests/assertions.hpp"
#include "tests/simulator/programs.hpp"

namespace warplab {
namespace {

// The launches of pipes.cu.
enum : std::uint8_t { floats, doubles, sines, in_registers, spilling };

SimOutcome pipes_on(const std::string& card) {
  return grader_sim({test_file("model/pipes.cu"), "--checks", "some", "--card", card});
}

double doubles_over_floats(const json& launches) {
  return launches.at(doubles).at("microseconds").get<double>() /
         launches.at(floats).at("microseconds").get<double>();
}

class MachineCode : public testing::Test {
  void SetUp() override {
    if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  }
};

TEST_F(MachineCode, ShowsPipesAndSpills) {
  const json launches = pipes_on("h100").launches;
  for (const json& launch : launches) EXPECT_EQ(launch.at("is_from_machine_code"), true);
  EXPECT_EQ(launches.at(doubles).at("bound"), "fp64");
  EXPECT_EQ(launches.at(sines).at("bound"), "special");
  EXPECT_NEAR(doubles_over_floats(launches), 2, 0.4);
  EXPECT_EQ(launches.at(in_registers).at("counters").at("spill_requests"), 0);
  EXPECT_GT(launches.at(spilling).at("counters").at("spill_requests"), 0);
}

TEST_F(MachineCode, IsThatOfTheChosenCard) {
  const SimOutcome t4 = pipes_on("t4");
  EXPECT_TRUE(has_text(t4.completed.output, "40 SMs of compute capability 7.5"));
  EXPECT_EQ(t4.launches.at(floats).at("resident_blocks"), 40 * 4);
  EXPECT_NEAR(doubles_over_floats(t4.launches), 32, 6);
}

TEST_F(MachineCode, ShowsThatALoopOfAsynchronousCopiesWaitsOnlyWhereItSaysSo) {
  enum : std::uint8_t { unrolled, in_a_loop, with_a_barrier_object, waiting_for_each };
  const json launches = grader_sim({test_file("model/copy_loops.cu"), "--checks", "some"}).launches;
  const auto over_unrolled = [&](std::size_t launch) {
    return launches.at(launch).at("microseconds").get<double>() /
           launches.at(unrolled).at("microseconds").get<double>();
  };
  // By Nsight Compute, an H100 takes 10.4, 12.5, 12.5 and 54.3 us.
  EXPECT_NEAR(over_unrolled(in_a_loop), 1.2, 0.2);
  EXPECT_NEAR(over_unrolled(with_a_barrier_object), 1.2, 0.2);
  EXPECT_NEAR(over_unrolled(waiting_for_each), 5.2, 1);
}

TEST_F(MachineCode, ShowsWhichLoopAWaitForCopiesBelongsTo) {
  enum : std::uint8_t { in_the_loop_before, in_an_inner_loop };
  const json launches =
      grader_sim({test_file("model/neighbouring_loops.cu"), "--checks", "some"}).launches;
  // An H100's times, by Nsight Compute.
  EXPECT_NEAR(launches.at(in_the_loop_before).at("microseconds").get<double>(), 25.9, 5);
  EXPECT_NEAR(launches.at(in_an_inner_loop).at("microseconds").get<double>(), 111.3, 20);
}

TEST_F(MachineCode, IsThatOfAllTheFilesThatWereLinked) {
  const TemporaryFolder folder;
  write_file(folder.path() / "main.cu", R"(__device__ float wave(float x);
__global__ void fill(float* out) { out[threadIdx.x] = wave(threadIdx.x); }
int main() { float* out; cudaMalloc(&out, 128); fill<<<1, 32>>>(out); return cudaDeviceSynchronize(); })");
  write_file(folder.path() / "wave.cu", R"(__device__ float wave(float x) {
#pragma unroll 1
  for (int i = 0; i < 1000; ++i) x = __sinf(x);
  return x;
})");
  const json launch =
      grader_sim({folder.path() / "main.cu", folder.path() / "wave.cu"}).launches.at(0);
  EXPECT_EQ(launch.at("is_from_machine_code"), true);
  EXPECT_GE(launch.at("counters").at("instructions"), 4000);
  EXPECT_GT(launch.at("microseconds"), 15);
}

TEST(WithoutNvdisasm, AProgramHasCountersButNoTime) {
  const Completed listed = run({.arguments = {installation().programs() / "grader", "sim",
                                              "--checks", "some", test_file("model/pipes.cu")},
                                .environment = {{"WARPLAB_NVDISASM", "none"}}},
                               kProgramLimit);
  const std::string words = std::regex_replace(listed.output, std::regex("\\s+"), " ");
  EXPECT_TRUE(has_text(words, "It has no time"));
  EXPECT_TRUE(has_text(words, "global_load_requests"));
  EXPECT_FALSE(has_text(words, " us in all"));
}

}  // namespace
}  // namespace warplab
