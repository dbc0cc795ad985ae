#include "simulator/runtime/process_events.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "simulator/runtime/api.hpp"
#include "simulator/runtime/call_stack.hpp"

namespace warplab::sim {
namespace {

bool is_guarded_page(const void* address) {
  const ApiLock lock;
  const auto number = std::bit_cast<std::uint64_t>(address);
  bool is_guarded = false;
  catch_errors("the host's access", [&] {
    is_guarded = runtime().guard.on_fault(number, runtime().queues, current_call_stack());
  });
  // Another thread may have opened the page since.
  thread_local const void* last_retried = nullptr;
  return is_guarded || std::exchange(last_retried, address) != address;
}

// The thread has been stopped at one of its own loads or stores, so this may do what a call would.
void on_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV && runtime().on_host_fault) runtime().on_host_fault(info->si_addr);
  if (signal == SIGSEGV && info->si_code == SEGV_ACCERR && is_guarded_page(info->si_addr)) return;
  std::signal(signal, SIG_DFL);
  runtime().report({.kind = FindingKind::crash,
                    .message = fmt::format("its host code was killed by signal {} ({}).{}", signal,
                                           strsignal(signal), crash_hint(signal)),
                    .call = current_call_stack()});
  std::raise(signal);
}

void finish_work() {
  const ApiLock lock;
  Queues& queues = runtime().queues;
  report_unretried();
  if (runtime().on_end) runtime().on_end();
  if (queues.is_working()) return;
  if (const Command* launch = queues.last_launch(); launch != nullptr && !has_failed()) {
    runtime().report(
        {.kind = FindingKind::bad_launch,
         .message = fmt::format(
             "nothing waits for {} before the program ends. On a GPU its errors and what "
             "it prints can be lost. Call cudaDeviceSynchronize().",
             launch->name),
         .is_warning = true,
         .call = launch->call});
  }
  api_call("the end of the program", [&] { queues.wait(queues.everything()); });
}

}  // namespace

void watch_process() {
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaction(signal, &action, nullptr);
  std::atexit(finish_work);
}

}  // namespace warplab::sim
