// Where in the program's own code a call of the runtime, or a crash, comes from.
#pragma once

#include "simulator/engine/finding.hpp"

namespace warplab::sim {

// With addresses as they are in this process.
CallStack current_call_stack();

// Those that lie in the same program or library as `anchor`, as its file has them.
CallStack within_file_of(const void* anchor, const CallStack& stack);

}  // namespace warplab::sim
