// The sizes that an exercise's contract allows, and the awkward large ones that follow by rule.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "harness/course/size.hpp"

namespace warplab {

// One number of a size: any multiple of `step` from `from` to `to`.
struct Dimension {
  std::string name;
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::uint64_t step = 1;

  bool allows(std::uint64_t value) const {
    return value >= from && value <= to && value % step == 0;
  }

  // The least allowed value that is not below `wanted`, or else the largest.
  std::uint64_t at_least(std::uint64_t wanted) const;
};

// A value for each dimension, in their order.
using Extents = std::vector<std::uint64_t>;

double product_of(const Extents& extents);

struct Ranges {
  std::vector<Dimension> dimensions;  // none if lab.yaml states no ranges
  std::uint64_t largest_product = std::numeric_limits<std::uint64_t>::max();

  // Each combination of the numbers that are not dimensions, such as an offset. The dimensions are
  // in these sizes too, with the value 0.
  std::vector<Size> variants;

  // Whether the dimensions that the size has are within their ranges.
  bool allows(const Size& size) const;

  Extents extents_of(const Size& size) const;
  Size with_extents(Size size, const Extents& extents) const;

  // Odd sizes whose products are just past 2^16, 2^24 and 2^31, as far as the ranges reach. With
  // several dimensions, also one size for each in which it is very long and the others are short.
  std::vector<Size> awkward_sizes() const;
};

}  // namespace warplab
