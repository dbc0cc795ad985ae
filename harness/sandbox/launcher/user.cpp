#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <random>

#include "harness/sandbox/launcher/launcher.hpp"
#include "harness/sandbox/limits.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

// Distributions give no account these ids. With one each, sandboxes do not share a process limit.
constexpr uid_t kFirstSpareUser = 61184;
constexpr uid_t kLastSpareUser = 65519;

void keep_only_capability(int capability) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  const std::uint32_t mask = 1U << capability;
  const std::array<__user_cap_data_struct, 2> sets{{{mask, mask, mask}, {}}};
  require_step(syscall(SYS_capset, &header, sets.data()) == 0 &&
                   prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability, 0, 0) == 0,
               "drop root's capabilities");
}

bool has_capability(int capability) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  return syscall(SYS_capget, &header, sets.data()) == 0 &&
         (sets[0].effective & (1U << capability)) != 0;
}

// The kernel counts all of a user's threads against the limit, not only the sandbox's.
rlim_t threads_of_this_user() {
  rlim_t threads = 0;
  for (const auto& process : fs::directory_iterator("/proc")) {
    struct stat tasks {};
    if (stat((process.path() / "task").c_str(), &tasks) == 0 && tasks.st_uid == getuid()) {
      threads += std::max<rlim_t>(tasks.st_nlink, 3) - 2;
    }
  }
  return threads;
}

template <class Resource>
void lower_limit(Resource resource, rlim_t most) {
  rlimit limit{};
  require_step(getrlimit(resource, &limit) == 0, "read a limit");
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  require_step(setrlimit(resource, &limit) == 0, "set a limit");
}

}  // namespace

bool can_leave_root() {
  if (getuid() != 0) return false;
  std::ifstream map("/proc/self/uid_map");
  if (!map) return true;  // a kernel without user namespaces
  for (std::uint64_t first = 0, outside = 0, count = 0; map >> first >> outside >> count;) {
    if (first <= kFirstSpareUser && first + count > kLastSpareUser) return true;
  }
  return false;
}

// With no new privileges allowed, starting a program does not bring them back.
void drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  const std::array<__user_cap_data_struct, 2> none{};
  require_step(syscall(SYS_capset, &header, none.data()) == 0, "drop all capabilities");
}

void leave_root(const fs::path& writable, bool may_pass_closed_folders) {
  std::random_device random;
  const uid_t user = std::uniform_int_distribution(kFirstSpareUser, kLastSpareUser)(random);
  if (!writable.empty()) {
    for (const auto& entry : fs::recursive_directory_iterator(writable)) {
      require_step(lchown(entry.path().c_str(), user, user) == 0, "hand over a file");
    }
    require_step(chown(writable.c_str(), user, user) == 0, "hand over a folder");
  }
  // Docker gives root only the wider of the two. Landlock still decides what may be opened.
  const int capability =
      has_capability(CAP_DAC_READ_SEARCH) ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE;
  const bool keeps_one = may_pass_closed_folders && has_capability(capability) &&
                         prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0;
  require_step(setgroups(0, nullptr) == 0 && setgid(user) == 0 && setuid(user) == 0,
               "become a user who is not root");
  if (keeps_one) keep_only_capability(capability);
}

void limit_files() {
  lower_limit(RLIMIT_FSIZE, kSandboxFileBytes);
  lower_limit(RLIMIT_NOFILE, kSandboxOpenFiles);
}

void limit_threads(User user) {
  // Room for the sandboxes that start later.
  const auto cores = static_cast<rlim_t>(sysconf(_SC_NPROCESSORS_ONLN));
  const rlim_t others = user == User::own ? 0 : threads_of_this_user() + 16 * cores;
  lower_limit(RLIMIT_NPROC, others + 4 * kSandboxThreads);
}

}  // namespace warplab
