#include "harness/support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

void require(bool succeeded, const std::string& action) {
  if (!succeeded) throw MachineFault(fmt::format("cannot {}: {}", action, std::strerror(errno)));
}

// A file in memory that cannot grow: a flood of output neither blocks the child nor fills a disk.
Descriptor make_output_file() {
  Descriptor file(memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  require(file.number() >= 0 && ftruncate(file.number(), kOutputLimit) == 0 &&
              fcntl(file.number(), F_ADD_SEALS, F_SEAL_GROW) == 0,
          "create a buffer for output");
  return file;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!added.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Runs between fork and exec, so it must not allocate. Returns only on failure.
void become(const Command& command, int output, char** arguments, char** environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (command.capture_output) {
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  if (!command.output_file.empty()) {
    const int file = open(command.output_file.c_str(), O_WRONLY | O_CLOEXEC);
    if (dup2(file, STDOUT_FILENO) < 0 || dup2(file, STDERR_FILENO) < 0) return;
  }
  // By way of copies, since either may have the number that the other is to get.
  const int channel = fcntl(command.channel, F_DUPFD_CLOEXEC, kBackingFileDescriptor + 1);
  const int backing_file = fcntl(command.backing_file, F_DUPFD_CLOEXEC, kBackingFileDescriptor + 1);
  if (channel >= 0) dup2(channel, kChannelDescriptor);
  if (backing_file >= 0) dup2(backing_file, kBackingFileDescriptor);
  if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) return;
  execvpe(command.arguments[0].c_str(), arguments, environment);
}

}  // namespace

std::string Ending::describe() const {
  if (timed_out) return "ran out of time";
  if (signal != 0) return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
  return fmt::format("exited with status {}", exit_status);
}

Process::Process(const Command& command)
    : has_own_group_(command.capture_output),
      output_(command.capture_output ? make_output_file() : Descriptor()) {
  std::vector<std::string> arguments = command.arguments;
  if (!command.name.empty()) arguments[0] = command.name;
  std::vector<std::string> environment = environment_with(command.environment);
  std::vector<char*> argument_pointers = null_terminated(arguments);
  std::vector<char*> environment_pointers = null_terminated(environment);

  // The pipe closes on a successful exec; otherwise it carries the reason.
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "create a pipe");
  const Descriptor reader(ends[0]);
  {
    const Descriptor writer(ends[1]);
    id_ = fork();
    require(id_ >= 0, "start " + arguments[0]);
    if (id_ == 0) {
      become(command, output_.number(), argument_pointers.data(), environment_pointers.data());
      const int reason = errno;
      _exit(write(writer.number(), &reason, sizeof reason) < 0 ? 126 : 127);
    }
  }
  int reason = 0;
  if (read(reader.number(), &reason, sizeof reason) > 0) {
    kill_and_reap();
    throw MachineFault(fmt::format("cannot start {}: {}", arguments[0], std::strerror(reason)));
  }
}

Process::~Process() {
  if (!ending_) kill_and_reap();
}

void Process::kill_and_reap() {
  kill(has_own_group_ ? -id_ : id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  ending_ = Ending{.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                   .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

Ending Process::wait(Seconds limit) {
  TimeLimit time = limit_from_now(limit);
  Seconds pause{100e-6};
  while (!ending_) {
    // WNOWAIT keeps the id reserved, so that killing its group cannot hit a stranger.
    siginfo_t state{};
    waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT);
    const bool has_ended = state.si_pid != 0;
    if (has_ended || time.is_reached()) {
      kill_and_reap();
      ending_->timed_out = !has_ended;
    } else {
      std::this_thread::sleep_for(pause);
      pause = std::min(pause * 1.2, Seconds{5e-3});
    }
  }
  return *ending_;
}

std::string Process::output() const {
  if (output_.number() < 0) return "";
  // The child shares our file position, which therefore tells how much it wrote.
  const off_t written = std::clamp<off_t>(lseek(output_.number(), 0, SEEK_CUR), 0, kOutputLimit);
  std::string text(static_cast<std::size_t>(written), '\0');
  require(pread(output_.number(), text.data(), text.size(), 0) >= 0, "read a child's output");
  return text;
}

Completed run(const Command& command, Seconds limit) {
  Process process(command);
  const Ending ending = process.wait(limit);
  return {ending, process.output()};
}

Completed run_with_log(Command command, Seconds limit) {
  const TemporaryFolder folder;
  command.capture_output = false;
  command.output_file = folder.path() / "log";
  write_file(command.output_file, "");
  const Ending ending = run(command, limit).ending;
  return {ending, read_file(command.output_file)};
}

}  // namespace warplab
