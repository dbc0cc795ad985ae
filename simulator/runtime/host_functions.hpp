// Functions of the host's that a stream calls. Like all work they run when something waits for
// them. But a program may also wait for one by means of its own, such as a semaphore, which we
// cannot see.
#pragma once

#include <mutex>

#include "simulator/runtime/queues.hpp"

namespace warplab::sim {

class HostFunction {
 public:
  HostFunction(std::function<void()> function, Progress earlier)
      : function_(std::move(function)), earlier_(std::move(earlier)) {}

  // Only the first call runs the function. A second one returns when the first has.
  void call() { std::call_once(is_called_, function_); }

  const Progress& earlier() const { return earlier_; }

 private:
  std::function<void()> function_;
  Progress earlier_;
  std::once_flag is_called_;
};

// If the function is still queued after a moment, another thread waits for the work before it, and
// calls it.
void call_unless_waited_for(const std::weak_ptr<HostFunction>& function);

}  // namespace warplab::sim
