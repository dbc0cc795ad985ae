#include "harness/sandbox/launcher/launcher.hpp"

#ifdef WARPLAB_HAS_LIBSECCOMP
#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <memory>

namespace warplab {
namespace {

// Newer than libseccomp may be, and numbered alike on every architecture.
constexpr int kFchmodat2 = 452;
constexpr int kSetxattrat = 463;
constexpr int kRemovexattrat = 466;
constexpr int kFileSetattr = 469;

class Filter {
 public:
  Filter() { require_step(context_ != nullptr, "create a filter for system calls"); }

  void refuse(int call, const std::vector<scmp_arg_cmp>& when = {}, int error = EPERM) {
    errno = -seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), call,
                                    static_cast<unsigned>(when.size()), when.data());
    require_step(errno == 0, "filter system call " + std::to_string(call));
  }

  // Names that this architecture lacks are passed over.
  void refuse(std::initializer_list<const char*> names, const std::vector<scmp_arg_cmp>& when = {},
              int error = EPERM) {
    for (const char* name : names) {
      if (const int call = seccomp_syscall_resolve_name(name); call >= 0) refuse(call, when, error);
    }
  }

  void load() {
    errno = -seccomp_load(context_.get());
    require_step(errno == 0, "filter system calls");
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

scmp_arg_cmp differs(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_NE, value, 0};
}

scmp_arg_cmp equals(unsigned argument, scmp_datum_t value, scmp_datum_t mask = 0xffffffff) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

void close_the_network(Filter& filter) {
  // CUDA does not start without a local socket, but that need not reach anything. A datagram
  // socket could, without connecting.
  filter.refuse({"socket", "socketpair"}, {differs(0, AF_UNIX)});
  for (const int type : {SOCK_DGRAM, SOCK_RAW}) {
    filter.refuse({"socket", "socketpair"}, {equals(1, type, 0xf)});
  }
  filter.refuse({"connect"}, {}, ECONNREFUSED);
  filter.refuse({"io_uring_setup"});
}

void shield_other_processes(Filter& filter) {
  const auto self = static_cast<scmp_datum_t>(getpid());
  filter.refuse({"kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"}, {differs(0, self)});
  filter.refuse({"prlimit64", "sched_setaffinity", "sched_setscheduler", "sched_setparam",
                 "sched_setattr", "migrate_pages", "move_pages"},
                {differs(0, 0)});
  for (const int request : {F_SETOWN, F_SETOWN_EX}) filter.refuse({"fcntl"}, {equals(1, request)});
  for (const int request : {FIOSETOWN, SIOCSPGRP}) filter.refuse({"ioctl"}, {equals(1, request)});
  filter.refuse({"tkill", "pidfd_open", "pidfd_send_signal", "ptrace", "process_vm_readv",
                 "process_vm_writev", "setpriority", "ioprio_set", "setsid", "setpgid", "unshare",
                 "setns", "keyctl", "add_key", "request_key", "bpf", "perf_event_open"});
  // These two would leave the watchdog's tree, or gain privileges.
  for (const int flag : {CLONE_PARENT, CLONE_NEWUSER}) {
    filter.refuse({"clone"}, {equals(0, flag, flag)});
  }
  filter.refuse({"clone3"}, {}, ENOSYS);  // its flags cannot be seen, and the C library falls back
  // Memory that outlives the process, or that the watchdog would not count.
  filter.refuse({"shmget", "shmat", "shmctl", "msgget", "msgctl", "msgsnd", "msgrcv", "semget",
                 "semctl", "mq_open", "mq_unlink", "memfd_create", "memfd_secret"},
                {}, ENOSYS);
}

// Landlock guards what files hold, but not these.
void shield_file_attributes(Filter& filter, ModeChanges mode_changes) {
  filter.refuse({"chmod", "fchmod", "fchmodat", "utime", "utimes", "futimesat", "utimensat"}, {},
                mode_changes == ModeChanges::fail ? EPERM : 0);
  filter.refuse({"chown", "fchown", "lchown", "fchownat", "truncate", "setxattr", "lsetxattr",
                 "fsetxattr", "removexattr", "lremovexattr", "fremovexattr", "open_by_handle_at"});
  for (const int call : {kFchmodat2, kSetxattrat, kRemovexattrat, kFileSetattr}) {
    filter.refuse(call, {}, ENOSYS);
  }
  // Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
  filter.refuse({"open"}, {equals(1, O_TRUNC, O_TRUNC | O_ACCMODE)});
  filter.refuse({"openat"}, {equals(2, O_TRUNC, O_TRUNC | O_ACCMODE)});
  filter.refuse({"open"}, {equals(1, O_ACCMODE, O_ACCMODE)});
  filter.refuse({"openat"}, {equals(2, O_ACCMODE, O_ACCMODE)});
  filter.refuse({"openat2"}, {}, ENOSYS);
  // Its other modes reserve space past the limit on a file's size.
  filter.refuse({"fallocate"}, {differs(1, 0)});
}

// File modes leave folders such as /tmp open to everyone.
void refuse_new_files(Filter& filter) {
  filter.refuse({"creat", "mkdir", "mkdirat", "mknod", "mknodat", "link", "linkat", "symlink",
                 "symlinkat", "rename", "renameat", "renameat2", "unlink", "unlinkat", "rmdir"});
  for (const int flag : {O_CREAT, O_TRUNC, O_TMPFILE}) {
    filter.refuse({"open"}, {equals(1, flag, flag)});
    filter.refuse({"openat"}, {equals(2, flag, flag)});
  }
}

}  // namespace

bool restrict_system_calls(NewFiles new_files, ModeChanges mode_changes) {
  Filter filter;
  close_the_network(filter);
  shield_other_processes(filter);
  shield_file_attributes(filter, mode_changes);
  if (new_files == NewFiles::refused) refuse_new_files(filter);
  filter.load();
  return true;
}

}  // namespace warplab
#else
bool warplab::restrict_system_calls(NewFiles /*new_files*/, ModeChanges /*mode_changes*/) {
  return false;
}
#endif
