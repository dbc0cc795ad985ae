#pragma once

namespace warplab::sim {

// Has the runtime hear of the host's faults, and of the end of `main`.
void watch_process();

}  // namespace warplab::sim
