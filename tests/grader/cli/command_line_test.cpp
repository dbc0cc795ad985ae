// The real grader, on inputs that need no kernel to run.
#include <nlohmann/json.hpp>

#include "harness/course/installation.hpp"
#include "harness/course/manifest.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

class CommandLine : public testing::Test {
 protected:
  Completed grader(std::vector<std::string> arguments,
                   const fs::path& course = installation().course) const {
    arguments.insert(arguments.begin(), installation().programs() / "grader");
    return run(
        {.arguments = arguments, .folder = here(), .environment = {{"WARPLAB_COURSE", course}}},
        Seconds{300});
  }

  void expect_exit(int status, const std::string& text, const Completed& done) const {
    EXPECT_EQ(done.ending.describe(), "exited with status " + std::to_string(status))
        << done.output;
    EXPECT_TRUE(has_text(done.output, text));
  }

  const fs::path& here() const { return folder_.path(); }

 private:
  TemporaryFolder folder_;
};

TEST_F(CommandLine, ExplainsItself) { expect_exit(0, "--submission", grader({"--help"})); }

TEST_F(CommandLine, ExitsWithTwoOnWrongUsage) {
  expect_exit(2, "--labs", grader({"--labs"}));
  expect_exit(2, "There are: lab01/add, ", grader({"--lab", "99"}));
  expect_exit(2, "no such lab or exercise", grader({"--lab", "1", "--exercise", "sum"}));
  expect_exit(2, "no such lab or exercise", grader({"verify", "--lab", "098"}));
  expect_exit(2, "expected a whole number", grader({"--lab", "three"}));
  expect_exit(2, "expected a whole number", grader({"--seed=-1"}));
  expect_exit(2, "--backend", grader({"--backend", "cpu"}));
  expect_exit(2, "--fail-under", grader({"--fail-under", "half"}));
  expect_exit(2, "nowhere", grader({"--submission", "nowhere"}));
  expect_exit(2, "holds no exercise file", grader({"--submission", "."}));
  expect_exit(2, "excludes", grader({"--submission", ".", "--solutions"}));
  expect_exit(2, "cannot write nowhere/out.json", grader({"--json", "nowhere/out.json"}));
}

TEST_F(CommandLine, RefusesACardThatItCannotUse) {
  expect_exit(2, "Choose from a100, h100, ", grader({"--card", "t5"}));
  write_file(here() / "mine.yaml", "name: Mine\nmeasured: false\n");
  expect_exit(2, "mine.yaml: `architecture` is missing", grader({"verify", "--card", "mine.yaml"}));
}

TEST_F(CommandLine, MeasuresACardOnlyIntoANewFile) {
  write_file(here() / "mine.yaml", "tuned by hand");
  expect_exit(2, "mine.yaml exists", grader({"measure-card", "mine.yaml"}));
  EXPECT_EQ(read_file(here() / "mine.yaml"), "tuned by hand");
  expect_exit(2, "must end in .yaml", grader({"measure-card", "sum.cu"}));
  expect_exit(2, "cannot write", grader({"measure-card", "nowhere/mine.yaml"}));
}

TEST_F(CommandLine, DoesNotWriteJsonOverASource) {
  write_file(here() / "sum.cu", "hours of work");
  expect_exit(2, "would overwrite", grader({"--json", "sum.cu"}));
  EXPECT_EQ(read_file(here() / "sum.cu"), "hours of work");
}

TEST_F(CommandLine, TellsABrokenManifestFromAMissingCourse) {
  expect_exit(3, "there are no labs", grader({}, here()));
  write_file(here() / "labs/01_first/lab.yaml", "format: 1\ntitel: First\n");
  expect_exit(2, "lab.yaml:2: unknown key 'titel'", grader({}, here()));
}

TEST_F(CommandLine, GradesUntouchedBrokenAndMissingFilesEachByItself) {
  const fs::path skeleton = load_exercise(installation().course, "lab03/tree").skeleton();
  write_file(here() / "tree.cu", "\xef\xbb\xbf// Ada\r\n" + read_file(skeleton));
  write_file(here() / "unroll.cu", "\n#error \x1b[2J\n");
  std::vector<std::string> arguments{"--lab", "03",     "--backend", "sim",          "--seed",
                                     "010",   "--json", "out.json",  "--submission", "."};
  const Completed done = grader(arguments);
  expect_exit(0, "unroll.cu:2: error: compile-error", done);
  EXPECT_TRUE(has_text(done.output, "The submission has no sum.cu."));
  EXPECT_FALSE(has_text(done.output, "\x1b"));

  const auto report = nlohmann::json::parse(read_file(here() / "out.json"));
  EXPECT_EQ(report.at("seed"), 10);
  EXPECT_EQ(report.at("score"), 0);
  std::vector<std::string> statuses;
  for (const auto& exercise : report.at("exercises")) statuses.push_back(exercise.at("status"));
  EXPECT_EQ(statuses, (std::vector<std::string>{"not-started", "compile-error", "not-started"}));

  arguments.insert(arguments.end(), {"--fail-under", "1"});
  expect_exit(1, "Score: 0/", grader(arguments));
}

}  // namespace
}  // namespace warplab
