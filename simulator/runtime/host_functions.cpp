#include "simulator/runtime/host_functions.hpp"

#include <deque>
#include <thread>

#include "simulator/runtime/api.hpp"

namespace warplab::sim {
namespace {

// Long enough that a program which reads its results with no wait has done so by then.
constexpr std::chrono::milliseconds kPatience{100};

struct Queued {
  std::weak_ptr<HostFunction> function;
  double since;
};

// Guarded by the ApiLock.
std::deque<Queued>& queued() {
  static auto& functions = *new std::deque<Queued>;  // outlives static destructors
  return functions;
}

void call_queued() {
  for (bool has_more = true; has_more;) {
    std::shared_ptr<HostFunction> function;
    {
      const ApiLock lock;
      const double waited = host_clock::real_seconds() - queued().front().since;
      if (std::chrono::duration<double>(waited) >= kPatience)
        function = queued().front().function.lock();
      if (function)
        catch_errors("a host function", [&] { runtime().queues.wait(function->earlier()); });
      if (function || queued().front().function.expired()) queued().pop_front();
      has_more = !queued().empty();
    }
    if (function && !has_failed()) {
      function->call();
    } else if (has_more) {
      std::this_thread::sleep_for(kPatience / 10);
    }
  }
}

}  // namespace

void call_unless_waited_for(const std::weak_ptr<HostFunction>& function) {
  // The first entry is the running thread's to take out.
  if (queued().size() > 1)
    queued().erase(std::remove_if(queued().begin() + 1, queued().end(),
                                  [](const Queued& one) { return one.function.expired(); }),
                   queued().end());
  queued().push_back({function, host_clock::real_seconds()});
  if (queued().size() == 1) std::thread(call_queued).detach();
}

}  // namespace warplab::sim
