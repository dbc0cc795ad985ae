#include "grader/submission.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "tests/grader/made_up_results.hpp"
#include "tests/harness/assertions.hpp"

namespace warplab {
namespace {

TEST(Submission, MayHaveAnyOfThreeLayouts) {
  for (const char* place : {"scan.cu", "07_scans/scan.cu", "labs/07_scans/scan.cu"}) {
    const TemporaryFolder folder;
    write_file(folder.path() / place, "");
    EXPECT_EQ(find_in_submission(folder.path(), made_up_exercise()), folder.path() / place);
  }
}

TEST(Submission, IsNotSearchedForReferencesOrOtherLabs) {
  const TemporaryFolder folder;
  write_file(folder.path() / "labs/07_scans/reference/scan.cu", "");
  write_file(folder.path() / "08_other/scan.cu", "");
  EXPECT_EQ(find_in_submission(folder.path(), made_up_exercise()), std::nullopt);
}

TEST(Submission, MayHoldTwoCopiesOnlyIfTheyAgree) {
  const TemporaryFolder folder;
  const auto find = [&] { return find_in_submission(folder.path(), made_up_exercise()); };
  write_file(folder.path() / "07_scans/scan.cu", "int i;\n");
  write_file(folder.path() / "scan.cu", "int i;\r\n");
  EXPECT_TRUE(find().has_value());
  write_file(folder.path() / "scan.cu", "int j;\n");
  EXPECT_TRUE(has_text(message_of<UsageError>(find), "differ. Remove the one"));
}

}  // namespace
}  // namespace warplab
