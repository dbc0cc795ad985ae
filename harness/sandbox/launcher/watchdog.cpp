#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "harness/sandbox/launcher/descendants.hpp"
#include "harness/sandbox/launcher/launcher.hpp"
#include "harness/sandbox/limits.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

constexpr timespec kCensusInterval{0, 20'000'000};

// A shell's way to report a signal, which bubblewrap shares.
constexpr int kExitBySignal = 128;

// The grader's environment may hold the instructor's secrets.
void keep_only_needed_variables() {
  constexpr std::array kKept{
      "PATH=", "TMPDIR=", "LC_ALL=", "LD_LIBRARY_PATH=", "CPATH=", "CUDA_", "NVCC_"};
  std::vector<std::string> unwanted;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (std::none_of(kKept.begin(), kKept.end(),
                     [&](const char* start) { return text.starts_with(start); })) {
      unwanted.push_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : unwanted) unsetenv(name.c_str());
  setenv("CUDA_CACHE_DISABLE", "1", 1);
}

// Another thread of the grader may have had a result open when it started us.
void close_descriptors_above(int last) {
  std::vector<int> open;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
    open.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : open) {
    if (descriptor > last) close(descriptor);
  }
}

std::optional<int> reap(pid_t child) {
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != child) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : kExitBySignal + WTERMSIG(status);
  }
  return std::nullopt;
}

int await_end(pid_t child, Descendants& descendants, const sigset_t& signals) {
  while (sigtimedwait(&signals, nullptr, &kCensusInterval) != SIGTERM) {
    const Census census = descendants.count();
    if (census.threads > kSandboxThreads) return kExitTooManyThreads;
    if (census.resident_bytes > kSandboxMemoryBytes) return kExitTooMuchMemory;
    if (const std::optional<int> status = reap(child)) return *status;
  }
  return kExitBySignal + SIGKILL;
}

}  // namespace

int watch(char** command, int last_descriptor) {
  close_descriptors_above(last_descriptor);
  keep_only_needed_variables();
  if (!can_leave_root()) limit_threads(User::shared);
  const rlimit no_core_dumps{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dumps);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  require_step(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && prctl(PR_SET_PDEATHSIG, SIGTERM) == 0,
               "watch over a process");
  const pid_t child = fork();
  require_step(child >= 0, "start a process");
  if (child == 0) {
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    execute(command);
  }
  // The judge learns of a worker's end when the last copy of its channel closes.
  close_descriptors_above(STDERR_FILENO);

  Descendants descendants;
  const int status = await_end(child, descendants, signals);
  descendants.kill_all();
  const int signal = status - kExitBySignal;
  const bool would_stop_us = signal >= SIGSTOP && signal <= SIGTTOU;
  if (signal > 0 && signal < SIGRTMIN && !would_stop_us) {
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    raise(signal);
  }
  return status;
}

}  // namespace warplab
