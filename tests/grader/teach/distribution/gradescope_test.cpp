#include <nlohmann/json.hpp>

#include "grader/teach/distribution/gradescope_results.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "tests/grader/made_up_results.hpp"
#include "tests/grader/teach/distribution/small_course.hpp"

namespace warplab {
namespace {

Result faulty_result() {
  Judgement judgement = judgement_at(Progress::built, "other");
  judgement.fault = "the disk is full";
  return score(made_up_exercise("other"), judgement);
}

nlohmann::json gradescope_json(std::vector<Result> results) {
  return nlohmann::json::parse(
      render_gradescope_results(report_of(std::move(results)), {"two files \x1b"}).value());
}

TEST(GradescopeResults, HaveOneTestOfPlainTextForEachExercise) {
  const nlohmann::json results =
      gradescope_json({timed_result({exactly(1)}),
                       wrong_result({.kind = FindingKind::race, .message = "<b>\xff"})});
  EXPECT_EQ(results.at("score"), 10);
  EXPECT_EQ(results.at("output_format"), "text");
  EXPECT_TRUE(has_text(results.at("output").get<std::string>(), "two files"));
  EXPECT_FALSE(has_text(results.at("output").get<std::string>(), "\x1b"));
  ASSERT_EQ(results.at("tests").size(), 2U);
  EXPECT_EQ(results["tests"][0].at("status"), "passed");
  EXPECT_TRUE(has_text(results["tests"][0].at("output").get<std::string>(), "checked for races"));
  const nlohmann::json& wrong = results["tests"][1];
  EXPECT_EQ(wrong.at("name"), "lab07/scan");
  EXPECT_EQ(wrong.at("score"), 0);
  EXPECT_EQ(wrong.at("max_score"), 10);
  EXPECT_EQ(wrong.at("output_format"), "text");
  EXPECT_TRUE(has_text(wrong.at("output").get<std::string>(), "race: <b>"));
}

TEST(GradescopeResults, NeverShowOurFaultAsAZero) {
  const nlohmann::json results = gradescope_json({timed_result({exactly(1)}), faulty_result()});
  EXPECT_EQ(results.at("score"), 10);
  EXPECT_FALSE(results["tests"][1].contains("score"));
  EXPECT_EQ(results["tests"][1].at("output"), "    Not your fault: the disk is full\n");
  EXPECT_TRUE(has_text(results.at("output").get<std::string>(), "INCOMPLETE: lab07/other"));

  const Result not_started = result_at(Progress::not_started);
  EXPECT_FALSE(render_gradescope_results(report_of({not_started, faulty_result()}), {}));
  EXPECT_EQ(gradescope_json({not_started}).at("score"), 0);
}

using Gradescope = SmallCourse;

// The tree that Gradescope makes of the zip, with this build in place of the one of setup.sh.
TEST_F(Gradescope, TheZipGradesASubmission) {
  const bool has_sandbox =
      !why_unusable(SandboxKind::bubblewrap) || !why_unusable(SandboxKind::landlock);
  std::vector<std::string> command{"gradescope", "autograder.zip"};
  if (!has_sandbox) command.emplace_back("--no-sandbox");
  const Completed zipping = grader(command, course());
  if (has_text(zipping.output, "without libarchive")) GTEST_SKIP() << zipping.output;
  expect_exit(0, std::to_string(std::lround(exercise().points())) + " points", zipping);
  expect_exit(2, "there already", grader(command, course()));
  expect_exit(2, "name a zip file", grader({"gradescope", "add.cu"}, course()));

  const fs::path source = here() / "source";
  fs::create_directory(source);
  expect_exit(
      0, "",
      run({.arguments = {"cmake", "-E", "tar", "xf", "../autograder.zip"}, .folder = source},
          Seconds{60}));
  EXPECT_TRUE(fs::exists(source / "setup.sh"));
  fs::copy(source / "run_autograder", here());
  fs::create_directory_symlink(installation().build, source / "course/build");
  write_file(here() / "submission/my work/Add.CU", read_file(exercise().reference()));
  expect_exit(0, has_sandbox ? "Sandbox: " : "Sandbox: none",
              run({.arguments = {here() / "run_autograder"},
                   .environment = {{"WARPLAB_COURSE", source / "course"}}},
                  Seconds{600}));
  const auto results = nlohmann::json::parse(read_file(here() / "results/results.json"));
  EXPECT_EQ(results.at("score"), exercise().points());
  EXPECT_EQ(results.at("tests").size(), 1U);
}

TEST_F(Gradescope, GivesNoScoreWhenTimeRunsOutBeforeAnyPoint) {
  write_file(here() / "submission/add.cu",
             read_file(exercise().reference()) + "\n// " + here().string());
  expect_exit(3, "ran out",
              grader({"gradescope-results", "--no-sandbox", "--seconds", "0", "submission",
                      "results/results.json"},
                     course()));
  EXPECT_FALSE(fs::exists(here() / "results/results.json"));
}

}  // namespace
}  // namespace warplab
