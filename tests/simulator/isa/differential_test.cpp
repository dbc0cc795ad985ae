// Instructions against what an H100 gave for the same operands.
#include "harness/compile/nvcc.hpp"
#include "harness/compile/program.hpp"
#include "simulator/isa/vectorised.hpp"
#include "simulator/runtime/report_file.hpp"
#include "tests/simulator/programs.hpp"

namespace warplab {
namespace {

class Differential : public testing::TestWithParam<std::string> {};

TEST_P(Differential, PrintsWhatTheCardPrinted) {
  const std::string name = "isa/differential/" + GetParam();
  if (GetParam() == "api" && installation().cuda_major < 13)
    GTEST_SKIP() << "CUDA 13 changed some codes";
  const TemporaryFolder folder;
  const BuiltProgram program = build_program({{test_file(name + ".cu")}}, sim::default_card());
  ASSERT_FALSE(program.failure) << program.failure->message << program.failure->detail;
  for (const char* vectors : {"baseline", "avx2", "avx512"}) {
    for (const char* checks : {"all", "none"}) {
      const Completed completed =
          run({.arguments = {program.path},
               .environment = {{sim::kReportVariable, folder.path() / "report"},
                               {sim::kChecksVariable, checks},
                               {sim::kVectorsVariable, vectors}}},
              kProgramLimit);
      EXPECT_EQ(completed.output, read_file(test_file(name + "_on_h100.txt")))
          << vectors << ", checks " << checks;
    }
  }
  const bool has_finding =
      read_file(folder.path() / "report").find(R"({"finding")") != std::string::npos;
  EXPECT_EQ(has_finding, GetParam() == "api");
}

INSTANTIATE_TEST_SUITE_P(Simulator, Differential,
                         testing::Values("exact", "matrices", "textures", "api", "hopper"),
                         own_name);

TEST(DifferentialBounds, ApproximateInstructionsStayWithinTheirError) {
  const SimOutcome outcome = grader_sim({test_file("isa/differential/approximate.cu")});
  EXPECT_TRUE(outcome.completed.ending.succeeded()) << outcome.completed.output;
}

}  // namespace
}  // namespace warplab
