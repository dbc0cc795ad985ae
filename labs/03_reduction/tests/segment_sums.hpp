#pragma once

#include <algorithm>

#include "harness/job/job.hpp"

namespace warplab {

// Element i of the result is the sum of the input's i-th run of `length` elements.
inline Oracle segment_sums(const Values<int>& in, std::size_t n, std::size_t length) {
  return each_element([=](std::size_t segment) {
    std::int64_t sum = 0;
    const std::size_t first = segment * length;
    in.for_each(
        std::min(n - first, length), [&](int value) { sum += value; }, first);
    return static_cast<double>(sum);
  });
}

}  // namespace warplab
