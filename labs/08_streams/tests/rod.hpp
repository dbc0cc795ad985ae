// The oracle of the two exercises in which heat spreads along a rod.
#pragma once

#include "../supplied/given.cuh"
#include "harness/job/job.hpp"

namespace warplab {

inline constexpr Pattern kTemperatures{0xffff, 0};

// A point depends only on those that are at most `steps` away, so a part of the rod is worked out
// from a stretch that is that much longer at each end.
inline Oracle rod_after(const Values<unsigned>& start,
                        const std::optional<Values<unsigned>>& heating, std::size_t n,
                        std::size_t steps) {
  return Oracle::exactly<unsigned>([=](std::size_t first, std::span<unsigned> wanted) {
    if (wanted.empty()) return;
    const std::size_t from = first - std::min(first, steps);
    const std::size_t count = std::min(first + wanted.size() + steps, n) - from;
    const std::vector<unsigned> added =
        heating ? heating->slice(from, count) : std::vector<unsigned>(count);
    std::vector<unsigned> rod(count + 2);
    std::vector<unsigned> next(count + 2);
    start.copy(from, {&rod[1], count});
    for (std::size_t step = 0; step < steps; ++step) {
      rod[0] = rod[1];
      rod[count + 1] = rod[count];
      for (std::size_t i = 0; i < count; ++i)
        next[i + 1] = spread(rod[i], rod[i + 1], rod[i + 2]) + added[i];
      rod.swap(next);
    }
    std::copy_n(&rod[1 + first - from], wanted.size(), wanted.begin());
  });
}

}  // namespace warplab
