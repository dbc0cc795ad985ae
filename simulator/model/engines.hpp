// When the GPU has room for a piece of work: it has its SMs, and one copy engine for each
// direction.
#pragma once

#include <map>

#include "simulator/card/card.hpp"
#include "simulator/model/timeline.hpp"

namespace warplab::sim {

struct Cost {
  Engine engine = Engine::host;  // which here means none of the GPU's
  double nanoseconds = 0;
  double share = 1;  // of the engine; smaller kernels run side by side
  double duplex_penalty =
      0;  // the further nanoseconds of a copy that meets one in the other direction
  double after_return_ns =
      0;  // the part of an upload from pageable memory that the host does not wait for
};

Cost cost_on_device(const Card& card, std::uint64_t bytes_moved);

Cost cost_of_transfer(const Card& card, Engine direction, std::uint64_t bytes, bool is_pinned,
                      std::uint64_t page_faults = 0);

class Engines {
 public:
  struct Span {
    double start = 0;
    double end = 0;
  };

  // Takes the first gap from `ready` on. No later work is ready before `horizon`.
  Span place(const Cost& cost, double ready, double horizon);

 private:
  using Load = std::map<double, double>;  // from each moment on, the share that is taken

  std::array<Load, kEngineNames.size()> loads_;
};

}  // namespace warplab::sim
