// A limit on a child's time that a busy, paused or swapping machine does not use up.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

namespace warplab {

using Seconds = std::chrono::duration<double>;

// Counts the processor time of a process and its group, and the time for which all of them sleep of
// their own accord while this process is watching.
class TimeLimit {
 public:
  TimeLimit(pid_t process, Seconds limit) : process_(process), left_(limit) {}

  // Ask at least every kInterval. Throws MachineFault if the process is kept from running for
  // minutes on end.
  bool is_reached();

  static constexpr std::chrono::milliseconds kInterval{250};

 private:
  pid_t process_;
  Seconds left_;
  Seconds stalled_{0};
  std::optional<Seconds> last_processor_time_;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
};

}  // namespace warplab
