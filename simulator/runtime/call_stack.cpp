#include "simulator/runtime/call_stack.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

namespace warplab::sim {
namespace {

constexpr std::size_t kDeepestStack = 24;

const link_map* file_of(const void* address) {
  Dl_info info{};
  void* file = nullptr;
  return dladdr1(address, &info, &file, RTLD_DL_LINKMAP) != 0 ? static_cast<const link_map*>(file)
                                                              : nullptr;
}

}  // namespace

CallStack current_call_stack() {
  CallStack stack;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* into) {
        auto& addresses = *static_cast<CallStack*>(into);
        int was_interrupted = 0;
        const std::uint64_t next = _Unwind_GetIPInfo(frame, &was_interrupted);
        addresses.push_back(was_interrupted != 0 ? next : next - 1);
        return addresses.size() < kDeepestStack ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &stack);
  return stack;
}

CallStack within_file_of(const void* anchor, const CallStack& stack) {
  const link_map* const wanted = file_of(anchor);
  CallStack offsets;
  for (const std::uint64_t address : stack) {
    if (wanted != nullptr && file_of(std::bit_cast<const void*>(address)) == wanted)
      offsets.push_back(address - wanted->l_addr);
  }
  return offsets;
}

}  // namespace warplab::sim
