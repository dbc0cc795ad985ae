#include "harness/judge/worker_memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "harness/sandbox/limits.hpp"
#include "harness/support/environment.hpp"
#include "harness/support/free_memory.hpp"

namespace warplab {
namespace {

// For the simulator itself, and for what it remembers of the blocks that it checks.
constexpr std::uint64_t kSimulatorBytes = 256 << 20;

constexpr std::uint64_t kBytesForOwnAllocations = 256 << 20;
constexpr std::uint64_t kBackingFileBytes = 16ULL << 30;

std::mutex promises_mutex;
std::uint64_t promised_bytes = 0;  // to the workers of this process

// /tmp is often in memory itself, and /var/tmp is not.
std::string backing_folder() {
  const std::string chosen = environment_variable("TMPDIR");
  return chosen.empty() ? "/var/tmp" : chosen;
}

// Most calls never need the file, so a failure is reported only when one does.
Descriptor make_backing_file() {
  std::string name = backing_folder() + "/warplab-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  rlimit largest{};
  if (file.number() < 0 || unlink(name.c_str()) != 0 || getrlimit(RLIMIT_FSIZE, &largest) != 0 ||
      ftruncate(file.number(),
                static_cast<off_t>(std::min<rlim_t>(kBackingFileBytes, largest.rlim_cur))) != 0)
    return Descriptor(-1);
  return file;
}

}  // namespace

WorkerMemory::WorkerMemory(std::uint64_t wanted_bytes) : backing_file_(make_backing_file()) {
  const std::lock_guard lock(promises_mutex);
  const std::uint64_t free = free_memory_bytes();
  const std::uint64_t usable = std::min(free - std::min(free, promised_bytes), kSandboxMemoryBytes);
  const std::uint64_t for_buffers = usable - std::min(usable, kSimulatorBytes);
  bytes_for_buffers_ = std::min(wanted_bytes + kBytesForOwnAllocations, for_buffers);
  promised_bytes += bytes_for_buffers_ + kSimulatorBytes;
}

WorkerMemory::~WorkerMemory() {
  const std::lock_guard lock(promises_mutex);
  promised_bytes -= bytes_for_buffers_ + kSimulatorBytes;
}

std::string describe_lack_of_room() {
  return fmt::format(
      "its buffers fit neither in the free memory nor in a file of up to {} GiB in {}. Free some "
      "space there, or set TMPDIR to a folder on a disk that has some.",
      kBackingFileBytes >> 30, backing_folder());
}

}  // namespace warplab
