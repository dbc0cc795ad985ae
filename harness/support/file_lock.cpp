#include "harness/support/file_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

#include "harness/support/errors.hpp"

namespace warplab {

FileLock::FileLock(const std::filesystem::path& file, Need need) {
  // NFS locks only a file that is open for writing. Another user's file may open only for reading,
  // which is enough on a local disk.
  for (const int access : {O_RDWR | O_CREAT, O_RDONLY}) {
    file_ = Descriptor(open(file.c_str(), access | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666));
    if (file_.number() >= 0 || errno != EACCES) break;
  }
  while (file_.number() >= 0) {
    if (flock(file_.number(), LOCK_EX) == 0) return;
    if (errno != EINTR) break;
  }
  if (need == Need::optional) return;
  throw MachineFault(
      fmt::format("cannot lock {}: {}. Without the lock, two runs could undo each other's work. "
                  "Use a folder that you may write in, on a file system that has locks.",
                  file.string(), std::strerror(errno)));
}

}  // namespace warplab
