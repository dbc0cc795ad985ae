// The `user` sandbox, on files of the test's own. Choosing it would change the checkout's modes.
#include "harness/sandbox/file_modes.hpp"

#include <gtest/gtest.h>

#include "harness/sandbox/sandbox.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

class UserSandbox : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto reason = why_unusable(SandboxKind::user)) GTEST_SKIP() << *reason;
    fs::permissions(folder.path(), fs::perms::all);
  }

  static bool succeeds(const std::string& script, const Access& access = {}) {
    return run(confine({.arguments = {"/bin/bash", "-c", script}}, {SandboxKind::user}, access),
               Seconds{60})
        .ending.succeeded();
  }

  TemporaryFolder folder;
  const std::string file = folder.path() / "answers";
};

TEST_F(UserSandbox, WhatIsClosedCannotBeReadAndNeitherCanWhatIsWrittenLater) {
  write_file(file, "42");
  ASSERT_TRUE(succeeds("((EUID != 0)) && cat " + file));
  EXPECT_EQ(close_to_others({file, file + "_later"}), 1U);
  write_file(file + "_later", "43");
  EXPECT_FALSE(succeeds("cat " + file));
  EXPECT_FALSE(succeeds("cat " + file + "_later"));
  EXPECT_TRUE(succeeds("cat " + file, {.readable = {file}}));
}

TEST_F(UserSandbox, StudentsCodeLeavesNothingEvenInAFolderThatIsOpenToAll) {
  EXPECT_FALSE(succeeds("echo 1 >" + file));
  EXPECT_FALSE(succeeds("mkdir " + file));
  EXPECT_FALSE(fs::exists(file));
  EXPECT_TRUE(succeeds("echo 1 >" + file, {.writable = folder.path()}));
}

TEST(RootWithOneId, GetsASandbox) {
  const auto as_such_a_root = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"unshare", "--map-root-user"});
    return run({.arguments = words}, Seconds{60});
  };
  if (!as_such_a_root({"true"}).ending.succeeded() || why_unusable(SandboxKind::bubblewrap))
    GTEST_SKIP() << "This machine has no user namespaces, or no bubblewrap.";
  const Command confined = confine({.arguments = {"/bin/grep", "CapEff", "/proc/self/status"}},
                                   {SandboxKind::bubblewrap}, {});
  EXPECT_EQ(as_such_a_root(confined.arguments).output, "CapEff:\t0000000000000000\n");
}

}  // namespace
}  // namespace warplab
