#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <filesystem>

#include "harness/support/descriptor.hpp"

namespace warplab {

// Waits until no other process holds the file's lock. The lock ends with its holder, even one that
// is killed. Where the file system has no locks, nobody waits.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& file)
      : file_(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)) {
    // In /tmp, O_CREAT is refused for a file that another user made, so it is the second try.
    if (file_.number() < 0) {
      file_ = Descriptor(open(file.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0644));
    }
    while (flock(file_.number(), LOCK_EX) != 0 && errno == EINTR) {
    }
  }

 private:
  Descriptor file_;
};

}  // namespace warplab
