#include <gtest/gtest.h>

#include "harness/course/installation.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "harness/support/files.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

// Where bubblewrap works, the checkout is out of sight, as if it had been deleted.
Completed run_without_checkout(Command command) {
  const Installation& ours = installation();
  if (!why_unusable(SandboxKind::bubblewrap)) {
    std::vector<std::string> hiding{"bwrap",   "--dev-bind", "/",       "/",
                                    "--tmpfs", ours.build,   "--tmpfs", ours.course};
    if (is_inside(ours.nvcc, ours.course))
      hiding.insert(hiding.end(), {"--bind", ours.course / ".tools", ours.course / ".tools"});
    command.arguments.insert(command.arguments.begin(), hiding.begin(), hiding.end());
  }
  return run(command, Seconds{600});
}

TEST(Install, TheArchiveWorksWhereverItIsUnpacked) {
  if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  const TemporaryFolder folder;
  const fs::path& here = folder.path();
  const Completed packed =
      run({.arguments = {WARPLAB_CPACK, "--config", installation().build / "CPackConfig.cmake",
                         "-B", here, "-D", "CPACK_PACKAGE_FILE_NAME=warplab"}},
          Seconds{600});
  ASSERT_TRUE(packed.ending.succeeded()) << packed.output;
  ASSERT_TRUE(run({.arguments = {"tar", "xf", "warplab.tar.gz"}, .folder = here}, Seconds{60})
                  .ending.succeeded());
  fs::remove_all(here / "_CPack_Packages");
  fs::rename(here / "warplab", here / "first place");
  EXPECT_FALSE(fs::exists(here / "first place/lib/warplab/course/labs/01_indexing/add.cu"));

  // An installation takes nvdisasm from the toolkit or from PATH, and this one may be the
  // checkout's.
  fs::copy_file(installation().nvdisasm, here / "first place/bin/nvdisasm");

  const auto in = [&](const fs::path& where, std::vector<std::string> arguments) {
    return run_without_checkout(
        {.arguments = std::move(arguments),
         .folder = where,
         .environment = {{"XDG_CACHE_HOME", here / "cache"},
                         {"PATH", (here / "second place/bin:").string() + std::getenv("PATH")}}});
  };
  EXPECT_TRUE(has_text(in(here, {here / "first place/bin/grader"}).output, "grader init DIR"));
  const Completed made = in(here, {here / "first place/bin/grader", "init", "my work"});
  ASSERT_TRUE(made.ending.succeeded()) << made.output;

  fs::rename(here / "first place", here / "second place");
  write_file(here / "my work/labs/01_indexing/add.cu",
             read_file(installation().course / "labs/01_indexing/reference/add.cu"));
  const Completed graded = in(here / "my work", {"./grade", "--exercise", "add", "--backend", "sim",
                                                 "--html", "sheet.html"});
  EXPECT_TRUE(has_text(graded.output, "passed"));
  EXPECT_TRUE(has_text(read_file(here / "my work/sheet.html"), "copy (limit)"));
  EXPECT_FALSE(fs::is_empty(here / "cache/warplab/kernels"));
}

}  // namespace
}  // namespace warplab
