// The advice on whole solutions. Each file in advice/ starts with its exercise and a word that the
// explanation must use, and `// <-` marks the lines that it may point to.
#include <regex>

#include "harness/support/text.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/study/graded.hpp"

namespace warplab {
namespace {

class Advice : public testing::Test {
  void SetUp() override {
    if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  }
};

TEST_F(Advice, HasItsWordAMarkedLineAndAboutTheMeasuredGain) {
  const std::regex heading(R"(^// (\w+): (\w+)\n// (\d+) us on the H100\..*, (\d+) us\.)");
  for (const fs::path& file : sorted_entries(fs::path(WARPLAB_TESTS) / "../grader/study/advice")) {
    SCOPED_TRACE(file);
    const std::string source = read_file(file);
    std::smatch match;
    ASSERT_TRUE(std::regex_search(source, match, heading));
    const nlohmann::json why = grade_source(match[1], source).only().at("explanation");
    EXPECT_TRUE(has_text(why.at("text").get<std::string>(), match[2].str())) << why;
    EXPECT_TRUE(has_text(split_lines(source).at(why.at("line").get<std::size_t>() - 1), "// <-"))
        << why;
    EXPECT_NEAR(why.at("saves_us").get<double>() / (std::stod(match[3]) - std::stod(match[4])), 1,
                0.5)
        << why;
  }
}

// Each of the four calls takes 64 us. The first one overlaps the emptying of L2 that precedes the
// timer.
TEST_F(Advice, AnAllocationInsideASolutionCostsWhatItCosts) {
  const Graded graded = grade_add(
      std::string("void *one, *two;\ncudaMalloc(&one, 4 << 20); cudaMalloc(&two, 4 << 20);\n") +
      kLaunch + "cudaFree(one); cudaFree(two);");
  EXPECT_EQ(graded.only().at("status"), "slow");
  const nlohmann::json why = graded.only().at("explanation");
  EXPECT_EQ(why.at("cause"), "host-calls");
  EXPECT_EQ(why.at("line"), 11);
  EXPECT_NEAR(why.at("saves_us").get<double>(), 3 * 64, 10);
}

TEST(WithoutNvdisasm, CorrectnessIsGradedAndSpeedIsNot) {
  const TemporaryFolder folder;
  write_file(
      folder.path() / "add.cu",
      read_file(installation().course / "labs/01_indexing/reference/add.cu") + "int unlisted;\n");
  const Completed graded =
      run({.arguments = {installation().programs() / "grader", "--backend", "sim", "--exercise",
                         "add", "--submission", folder.path()},
           .environment = {{"WARPLAB_NVDISASM", "none"}}},
          Seconds{600});
  const std::string words = std::regex_replace(graded.output, std::regex("\\s+"), " ");
  EXPECT_TRUE(has_text(words, "3/5 ungraded"));
  EXPECT_TRUE(has_text(words, "its speed is not graded, because nvdisasm"));
  EXPECT_TRUE(has_text(words, "./grade doctor"));
}

}  // namespace
}  // namespace warplab
