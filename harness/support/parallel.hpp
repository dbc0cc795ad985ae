#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <vector>

namespace warplab {

// The cores that this process may use, which in a container can be few of the machine's.
// WARPLAB_JOBS lowers the number, for a container that limits time or memory instead.
inline std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  const auto count = static_cast<std::size_t>(CPU_COUNT(&cores));
  const char* jobs = std::getenv("WARPLAB_JOBS");
  const std::size_t most = jobs != nullptr ? std::strtoul(jobs, nullptr, 10) : 0;
  return most > 0 ? std::min(most, count) : count;
}

// Calls work(0) to work(count - 1) on all cores. An exception stops the rest, and reaches the
// caller.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads(std::min(count, usable_cores()));
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      try {
        for (std::size_t i = next++; i < count; i = next++) work(i);
      } catch (...) {
        next = count;
        throw;
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace warplab
