#include <thread>

#include "harness/support/text.hpp"
#include "tests/grader/study/workspace_fixture.hpp"

namespace warplab {
namespace {

using Study = InWorkspace;

TEST_F(Study, AWorkspaceHasTheLessonsAndSkeletonsButNoAnswers) {
  EXPECT_EQ(read_file(add), course_file("labs/01_indexing/skeleton/add.cu"));
  EXPECT_TRUE(fs::exists(workspace / "labs/01_indexing/supplied/cipher.cuh"));
  EXPECT_FALSE(fs::exists(workspace / "labs/01_indexing/reference"));
  EXPECT_FALSE(has_text(read_file(workspace / "labs/01_indexing/README.md"), "solutions/"));
  EXPECT_TRUE(has_text(grade({"init", workspace}, 2), "empty"));
}

TEST_F(Study, EachResetKeepsItsOwnBackup) {
  EXPECT_TRUE(has_text(grade({"reset", "add"}), "already"));
  write_file(add, "first\r\n");
  EXPECT_TRUE(has_text(grade({"reset", "add"}), ".warplab/backups/lab01/add.1.cu"));
  write_file(add, "second");
  grade({"reset", "01_indexing/add.cu"});
  EXPECT_EQ(read_file(workspace / ".warplab/backups/lab01/add.1.cu"), "first\r\n");
  EXPECT_EQ(read_file(workspace / ".warplab/backups/lab01/add.2.cu"), "second");
  EXPECT_EQ(read_file(add), course_file("labs/01_indexing/skeleton/add.cu"));
  fs::remove(add);
  EXPECT_TRUE(has_text(grade({"reset", "lab01/add"}), "the skeleton again"));
  EXPECT_TRUE(has_text(grade({"reset", "ad"}, 2), "lab01/add"));
  EXPECT_TRUE(has_text(grade({"reset", ""}, 2), "several"));
}

TEST_F(Study, AResetThatCannotKeepABackupChangesNothing) {
  write_file(add, "mine");
  write_file(workspace / ".warplab/backups", "in the way");
  grade({"reset", "add"}, 3);
  EXPECT_EQ(read_file(add), "mine");
}

TEST_F(Study, HintsStartFromThePresentFailureAndComeOneAtATime) {
  write_file(add, course_file("solutions/01_indexing/add/wrong/no_guard.cu"));
  EXPECT_TRUE(grade({"hint", "add"}).starts_with("It fails with out-of-bounds on line 11"));
  const std::string second = grade({"hint", "add"});
  EXPECT_TRUE(second.starts_with("Hint 1 of 3"));
  EXPECT_FALSE(has_text(second, "Hint 2"));

  write_file(add, course_file("solutions/01_indexing/add/1_small_blocks.cu"));
  EXPECT_TRUE(has_text(grade({"hint", "add"}), "The cause is small-blocks"));
  EXPECT_TRUE(has_text(grade({"hint", "add"}), "Hint 2 of 3"));
  EXPECT_FALSE(has_text(grade({"hint", "add"}), "no more"));
  EXPECT_TRUE(has_text(grade({"hint", "add"}), "no more hints"));
  EXPECT_TRUE(grade({"hint", "sum"}).starts_with("Hint 1 of 3"));
}

TEST_F(Study, WatchGradesEachSaveAndThenPointsToTheNext) {
  Process watch(command({"watch", "--lab", "1"}));
  const auto shows = [&](const std::string& text) {
    for (int i = 0; i < 3000 && !has_text(watch.output(), text); ++i)
      std::this_thread::sleep_for(Seconds{0.1});
    return has_text(watch.output(), text);
  };
  ASSERT_TRUE(shows("Next: labs/01_indexing/add.cu"));
  write_file(add, course_file("solutions/01_indexing/add/wrong/no_guard.cu"));
  ASSERT_TRUE(shows("./grade hint add"));
  // With the old date, as a coarse clock would leave it.
  const auto date = fs::last_write_time(add);
  write_file(add, course_file("labs/01_indexing/reference/add.cu"));
  fs::last_write_time(add, date);
  EXPECT_TRUE(shows("Next: labs/01_indexing/grid_stride.cu"));
  EXPECT_TRUE(has_text(watch.output(), "The fastest solution takes"));
  EXPECT_TRUE(has_text(grade({"--exercise", "add"}), "Next: labs/01_indexing/grid_stride.cu"));
}

TEST_F(Study, CtestWorksInAWorkspace) {
  write_file(add, course_file("labs/01_indexing/reference/add.cu"));
  const Completed tested = run({.arguments = {WARPLAB_CTEST, "-L", "lab01"},
                                .folder = workspace,
                                .environment = {{"WARPLAB_BACKEND", "sim"}}},
                               Seconds{600});
  EXPECT_TRUE(has_text(tested.output, "2 tests failed out of 12"));
  EXPECT_TRUE(has_text(tested.output,
                       "Next: read labs/01_indexing/README.md, and start on grid_stride.cu"));
}

}  // namespace
}  // namespace warplab
