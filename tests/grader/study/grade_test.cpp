// The grader as its users run it, on the simulator.
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/study/graded.hpp"

namespace warplab {
namespace {

using nlohmann::json;

TEST(Grading, TheReferencesScoreFullMarks) {
  const Graded graded = run_grader({"--solutions", "--fail-under", "100"});
  EXPECT_TRUE(graded.completed.ending.succeeded()) << graded.completed.output;
  EXPECT_EQ(graded.report.at("score"), graded.report.at("max_score"));
  int course_points = 0;  // without any lab that an instructor has added
  for (const json& exercise : graded.report.at("exercises")) {
    if (exercise.at("id").get<std::string>() < "lab05")
      course_points += exercise.at("score").get<int>();
  }
  EXPECT_EQ(course_points, 100);
  EXPECT_EQ(graded.report.at("basis"), "modelled");
  for (const std::string name :
       {"loop overhead", "tail warps", "block scheduling", "constant memory"})
    EXPECT_NE(graded.completed.output.find("Lesson: " + name + ". "), std::string::npos) << name;
  // A verdict and two lines of lesson for each exercise, a heading, and an ending with two lines on
  // the checks for races.
  EXPECT_LE(split_lines(graded.completed.output).size(),
            3 * graded.report.at("exercises").size() + 8);
}

TEST(Grading, TheSkeletonsScoreNothing) {
  const TemporaryFolder folder;
  for (const fs::path& lab : sorted_entries(installation().course / "labs")) {
    fs::copy(lab / "skeleton", folder.path() / lab.filename());
  }
  const Graded graded = run_grader({"--submission", folder.path(), "--fail-under", "1"});
  EXPECT_EQ(graded.completed.ending.exit_status, 1);
  EXPECT_EQ(graded.report.at("score"), 0);
  for (const json& exercise : graded.report.at("exercises"))
    EXPECT_EQ(exercise.at("status"), "not-started");
}

// These are the verdicts that an H100 gives.
TEST(Grading, TheExampleGetsItsMixedSheet) {
  // The sheet repeats this path, so a whole one would make its length depend on the checkout's.
  const Graded graded = run_grader({"--submission", "examples/submission"});
  std::string verdicts;
  for (const json& exercise : graded.report.at("exercises")) {
    const std::string cause = exercise.at("explanation").at("cause");
    verdicts += exercise.at("status").get<std::string>() + (cause.empty() ? "" : ":" + cause) + " ";
  }
  EXPECT_EQ(verdicts,
            "passed passed slow:narrow-access passed slow:tail-warps passed passed passed wrong "
            "slow:thread-overhead wrong compile-error not-started ");
  EXPECT_LE(split_lines(graded.completed.output).size(), 52U);
  EXPECT_TRUE(
      has_text(graded.completed.output, "checked for races at the large sizes of brighten"));
  for (const std::string& line : split_lines(graded.completed.output))
    EXPECT_LE(line.size(), 100U) << line;
}

TEST(Grading, AllOfCubMayBeIncluded) {
  const TemporaryFolder folder;
  write_file(folder.path() / "add.cu",
             "#include <cub/cub.cuh>\n" +
                 read_file(installation().course / "labs/01_indexing/reference/add.cu"));
  const Graded graded = run_grader({"--submission", folder.path(), "--exercise", "add"});
  EXPECT_EQ(graded.only().at("status"), "passed") << graded.completed.output;
}

TEST(Grading, ALinkInTheUsersOwnSubmissionIsFollowed) {
  const TemporaryFolder folder;
  fs::create_symlink(installation().course / "labs/01_indexing/reference/add.cu",
                     folder.path() / "add.cu");
  const Graded graded = run_grader({"--submission", folder.path(), "--exercise", "add"});
  EXPECT_EQ(graded.only().at("status"), "passed");
  EXPECT_EQ(graded.completed.output.find("note:"), std::string::npos) << graded.completed.output;
}

TEST(Grading, EndingTheProgramIsNoPass) { expect_wrong(grade_add("exit(0);"), "exit"); }

TEST(Grading, ADevicePointerOnTheHostIsACrash) {
  expect_wrong(grade_add("if (n > 0) sum[0] = a[0];"), "crash");
}

TEST(Grading, AddingOnTheHostIsRefused) {
  expect_wrong(grade_add(R"(
    std::vector<float> x(n), y(n);
    cudaMemcpy(x.data(), a, 4 * n, cudaMemcpyDefault);
    cudaMemcpy(y.data(), b, 4 * n, cudaMemcpyDefault);
    for (size_t i = 0; i < n; ++i) x[i] += y[i];
    cudaMemcpy(sum, x.data(), 4 * n, cudaMemcpyDefault);)"),
               "host-work");
}

TEST(Grading, APrintfInEveryThreadIsShownAndSlow) {
  const Graded graded = grade_add(kLaunch, R"(printf("thread %d\n", int(i));)");
  EXPECT_EQ(graded.only().at("status"), "slow");
  EXPECT_EQ(graded.only().at("explanation").at("cause"), "printf");
  EXPECT_NE(graded.completed.output.find("      thread 1\n"), std::string::npos);
}

TEST(Grading, WhatTheContractsAllowPasses) {
  const Graded graded = grade_add(
      std::string(R"(
    float* flag; float copy;
    cudaMalloc(&flag, 4); cudaMemset(flag, 0, 4);
    cudaMemcpy(&copy, flag, 4, cudaMemcpyDeviceToHost); cudaFree(flag);
    if (((size_t)a | (size_t)b | (size_t)sum) % 256 != 0) exit(1);)") +
          kLaunch,
      R"(if (i == 0 && n > 0) { *(volatile float*)sum = 7; printf("%f", *(volatile float*)sum); })");
  EXPECT_EQ(graded.only().at("status"), "passed") << graded.completed.output;
}

TEST(Grading, AnInputMustComeBackUnchanged) {
  expect_wrong(grade_add(std::string(kLaunch) + "cudaMemset((void*)a, 0, 4 * n);"),
               "input-changed");
}

TEST(Grading, AnEndlessKernelIsAHangAtItsLine) {
  const Graded graded = grade_add(kLaunch, "while (n == 1 && *(volatile float*)a != 0) {}");
  expect_wrong(graded, "hang");
  EXPECT_EQ(graded.only().at("findings").at(0).at("line"), 6);
}

TEST(Grading, WhatTheSimulatorLacksIsNotTheStudentsFault) {
  const Graded graded = grade_add(std::string("cudaIpcCloseMemHandle(nullptr);") + kLaunch);
  EXPECT_EQ(graded.completed.ending.exit_status, 3);
  EXPECT_EQ(graded.only().at("status"), "ungraded");
  EXPECT_EQ(graded.only().at("findings").at(0).at("message"), "the call cudaIpcCloseMemHandle");
}

TEST(Grading, AStrideOfOneBlockIsNamedAsRepeatedWork) {
  const Graded graded = grade_add("kernel<<<64, 256>>>(a, b, sum, n);",
                                  "for (size_t j = i; j < n; j += 256) sum[j] = a[j] + b[j];");
  EXPECT_EQ(graded.only().at("explanation").at("cause"), "repeated-work")
      << graded.completed.output;
}

TEST(Grading, OneThreadForEverythingIsSlowAndNotAHang) {
  const Graded graded = grade_add("kernel<<<1, 1>>>(a, b, sum, n);",
                                  "for (size_t j = 0; j < n; ++j) sum[j] = a[j] + b[j];");
  EXPECT_EQ(graded.only().at("status"), "slow") << graded.completed.output;
  EXPECT_EQ(graded.only().at("explanation").at("cause"), "small-grid");
  EXPECT_EQ(graded.only().at("explanation").at("line"), 10);
  EXPECT_NE(graded.completed.output.find("slow, not final"), std::string::npos);
  EXPECT_EQ(graded.only().at("score"), 0);
  EXPECT_EQ(graded.only().at("final"), false);
  EXPECT_EQ(graded.only().at("sizes").back().at("outcome"), "not-run");
}

TEST(Grading, TheVerdictOfTheSmallSizesComesBeforeThatOfTheLargeOnes) {
  const Graded graded = grade_add("kernel<<<min(n / 256 + 1, 65535ul), 256>>>(a, b, sum, n);");
  expect_wrong(graded, "never-written");
  EXPECT_TRUE(graded.completed.output.starts_with("lab01/add: right at the small sizes."))
      << graded.completed.output;
}

}  // namespace
}  // namespace warplab
