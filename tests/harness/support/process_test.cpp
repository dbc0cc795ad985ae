#include "harness/support/process.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <csignal>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

// Only a broken test waits this long.
constexpr Seconds kAmpleTime{120};

Completed run_script(const std::string& script) {
  return run({.arguments = {"sh", "-c", script}}, kAmpleTime);
}

TEST(Process, ReportsBothStreamsAndTheStatus) {
  const Completed done = run_script("cat; echo out; echo err >&2; exit 7");
  EXPECT_EQ(done.output, "out\nerr\n");
  EXPECT_EQ(done.ending.describe(), "exited with status 7");
  EXPECT_FALSE(done.ending.succeeded());
  EXPECT_TRUE(run_script("true").ending.succeeded());
}

TEST(Process, TimeForWhichItIsStoppedDoesNotCountAgainstItsLimit) {
  // A helper in a group of its own lets it go on after three times the limit.
  const std::string script = "setsid sh -c \"sleep 3; kill -CONT $$\" & kill -STOP $$; echo done";
  EXPECT_EQ(run({.arguments = {"sh", "-c", script}}, Seconds{1}).output, "done\n");
}

TEST(Process, PassesArgumentsAsText) {
  EXPECT_EQ(run({.arguments = {"printf", "%s|", "a b", "$HOME;*"}}, kAmpleTime).output,
            "a b|$HOME;*|");
}

TEST(Process, SetsTheFolderAndTheEnvironment) {
  const TemporaryFolder folder;
  write_file(folder.path() / "here", "found ");
  const Command command{.arguments = {"sh", "-c", "cat here; echo $HOME"},
                        .folder = folder.path(),
                        .environment = {{"HOME", "elsewhere"}}};
  EXPECT_EQ(run(command, kAmpleTime).output, "found elsewhere\n");
}

TEST(Process, ReportsASignal) {
  const Ending ending = run_script("kill -TERM $$").ending;
  EXPECT_EQ(ending.signal, SIGTERM);
  EXPECT_FALSE(ending.timed_out);
  EXPECT_TRUE(has_text(ending.describe(), "was killed by signal 15"));
}

TEST(Process, KillsAChildThatOutlastsItsLimit) {
  const Ending ending = run({.arguments = {"sleep", "1000"}}, Seconds{0.05}).ending;
  EXPECT_EQ(ending.signal, SIGKILL);
  EXPECT_EQ(ending.describe(), "ran out of time");
}

TEST(Process, KeepsOnlyTheStartOfAFlood) {
  const Completed done = run_script("echo first; head -c 50000000 /dev/zero; exit 0");
  EXPECT_TRUE(done.ending.succeeded());
  EXPECT_TRUE(done.output.starts_with("first\n"));
  EXPECT_LE(done.output.size(), 1U << 20);
}

TEST(Process, LeavesNoGrandchildBehind) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  const Descriptor reader(ends[0]);
  {
    const Descriptor writer(ends[1]);
    run({.arguments = {"sh", "-c", "sleep 200 &"}, .channel = writer.number()}, kAmpleTime);
  }
  // The pipe hangs up once the last process that holds it has died.
  pollfd watched{reader.number(), POLLIN, 0};
  ASSERT_EQ(poll(&watched, 1, 120'000), 1);
  EXPECT_EQ(watched.revents, POLLHUP);
}

TEST(Process, BlamesTheMachineForAMissingProgram) {
  EXPECT_EQ(message_of<MachineFault>([] { run({.arguments = {"/no/such/tool"}}, kAmpleTime); }),
            "cannot start /no/such/tool: No such file or directory");
}

}  // namespace
}  // namespace warplab
