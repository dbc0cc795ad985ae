// Small programs that use the language and the runtime's API, rightly and wrongly.
#include "tests/simulator/programs.hpp"

#include "harness/compile/host_lines.hpp"
#include "harness/compile/program.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

class Cases : public testing::TestWithParam<std::string> {};

TEST_P(Cases, EachRaisesWhatItDeclares) {
  const fs::path file = test_file("runtime/programs/" + GetParam() + ".cu");
  const TemporaryFolder folder;
  const BuiltProgram program = build_program({{file}}, sim::default_card());
  for (const char* header : {"cublas_v2.h", "cublasLt.h", "curand.h"}) {
    if (program.failure && program.failure->detail.find(header) != std::string::npos)
      GTEST_SKIP() << "this toolkit has no " << header;
  }
  ASSERT_FALSE(program.failure) << program.failure->message << program.failure->detail;

  const std::string source = read_file(file);
  const std::regex declaration(R"(CASE\((\w+), (\w+)\))");
  const std::sregex_iterator first(source.begin(), source.end(), declaration);
  ASSERT_NE(first, std::sregex_iterator());
  for (auto match = first; match != std::sregex_iterator(); ++match) {
    const std::string name = (*match)[1];
    const std::string kind = replace_all((*match)[2], "_", "-");
    SCOPED_TRACE(name);
    const fs::path report = folder.path() / name;
    write_file(report, "");
    const Completed completed =
        run({.arguments = {program.path, name},
             .environment = {{sim::kReportVariable, report}, {sim::kHangVariable, "2"}}},
            kProgramLimit);
    json findings = json::array();
    for (const std::string& line : split_lines(read_file(report))) {
      const json entry = json::parse(line);
      if (!entry.contains("finding") && !entry.contains("warning")) continue;
      Finding finding = entry.front();
      find_host_lines(finding, program.path);
      findings.push_back(finding);
      if (entry.contains("warning")) findings.back()["kind"] = "warning";
    }
    // One mistake between threads or streams can show at several variables.
    EXPECT_TRUE(kind == "race" ? !findings.empty() : findings.size() == (kind == "silent" ? 0 : 1))
        << findings;
    if (kind == "silent") {
      EXPECT_TRUE(completed.ending.succeeded()) << completed.output;
      EXPECT_EQ(completed.output, name == "printing" ? "text  1.50 1099511627776 z 0xff%\n" : "");
    } else if (!findings.empty()) {
      EXPECT_EQ(findings[0].at("kind"), kind) << findings;
      expect_at_mark(findings[0], source, name);
    }
  }
}

TEST(SeparateCompilation, JoinsFunctionsAndVariablesOfTwoFiles) {
  const TemporaryFolder folder;
  write_file(folder.path() / "main.cu", R"(#include <cstdio>
extern __device__ int table[2];
__device__ int describe(int index);
__global__ void show() { printf("main %d\n", describe(threadIdx.x) + table[0]); }
int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); show<<<1, 3>>>(); cudaDeviceSynchronize(); })");
  write_file(folder.path() / "other.cu", R"(#include <cstdio>
__device__ int table[2] = {20, 30};
__device__ int describe(int index) { printf("other, "); return table[index] + 2; })");
  const SimOutcome outcome = grader_sim({folder.path() / "main.cu", folder.path() / "other.cu"});
  EXPECT_NE(outcome.completed.output.find("other, main 42\n"), std::string::npos)
      << outcome.completed.output;
  ASSERT_EQ(outcome.findings.size(), 1U);
  EXPECT_EQ(outcome.findings[0].at("file"), (folder.path() / "other.cu").string());
  EXPECT_EQ(outcome.findings[0].at("line"), 3);
}

INSTANTIATE_TEST_SUITE_P(Simulator, Cases, testing::ValuesIn(programs_in("runtime/programs")),
                         own_name);

}  // namespace
}  // namespace warplab
