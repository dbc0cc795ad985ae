#include "harness/course/ranges.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace warplab {
namespace {

// Past these, a 16-bit index and a grid's height, then a float, and then an int are too small.
constexpr std::uint64_t kPastShort = 1 << 16;
constexpr std::uint64_t kPastFloat = 1 << 24;
constexpr std::uint64_t kPastInt = 1ULL << 31;

// Just over a warp, and odd.
constexpr std::uint64_t kShortExtent = 35;

// A long dimension goes to the end of its range, if that is no further.
constexpr std::uint64_t kLongestExtent = 1 << 17;

// A product may be this far past its boundary, as a share of it.
constexpr double kFurthestPast = 0.125;

double unevenness(const Extents& extents) {
  const auto [least, most] = std::ranges::minmax(extents);
  return static_cast<double>(most) / static_cast<double>(least);
}

// The most even extents whose numbers of steps have exactly that product.
std::optional<Extents> factors_of(std::uint64_t product, std::span<const Dimension> dimensions) {
  const Dimension& first = dimensions.front();
  if (dimensions.size() == 1) {
    if (!first.allows(product * first.step)) return std::nullopt;
    return Extents{product * first.step};
  }
  std::optional<Extents> best;
  const auto try_first = [&](std::uint64_t steps) {
    if (!first.allows(steps * first.step)) return;
    std::optional<Extents> extents = factors_of(product / steps, dimensions.subspan(1));
    if (!extents) return;
    extents->insert(extents->begin(), steps * first.step);
    if (!best || unevenness(*extents) < unevenness(*best)) best = std::move(extents);
  };
  for (std::uint64_t factor = 1; factor * factor <= product; factor += 2) {
    if (product % factor != 0) continue;
    try_first(factor);
    try_first(product / factor);
  }
  return best;
}

// The product is one more than a multiple of every usual number of elements in a block, 96 and 160
// included. So the last block has a single element, which any rounding down loses.
std::optional<Extents> extents_past(std::uint64_t boundary, const Ranges& ranges) {
  double largest = 1;
  for (const Dimension& dimension : ranges.dimensions) largest *= static_cast<double>(dimension.to);
  if (std::min(largest, static_cast<double>(ranges.largest_product)) <=
      static_cast<double>(boundary))
    return std::nullopt;
  for (const Dimension& dimension : ranges.dimensions) boundary /= dimension.step;
  const std::uint64_t block = 15 * (std::min(boundary, kPastFloat) / 1024) / 2 * 2;
  if (block == 0) return std::nullopt;

  const auto last = static_cast<std::uint64_t>(static_cast<double>(boundary) * (1 + kFurthestPast));
  std::optional<Extents> best;
  for (std::uint64_t product = (boundary / block + 1) * block + 1;
       product <= last && !(best && unevenness(*best) <= 2); product += block) {
    const std::optional<Extents> extents = factors_of(product, ranges.dimensions);
    if (extents && (!best || unevenness(*extents) < unevenness(*best))) best = extents;
  }
  return best;
}

Extents with_one_long(const std::vector<Dimension>& dimensions, const Dimension& chosen) {
  Extents extents;
  for (const Dimension& dimension : dimensions) {
    extents.push_back(dimension.at_least(&dimension != &chosen ? kShortExtent
                                         : dimension.to <= kLongestExtent
                                             ? dimension.to
                                             : kPastShort + kShortExtent));
  }
  return extents;
}

}  // namespace

std::uint64_t Dimension::at_least(std::uint64_t wanted) const {
  return std::min((std::max(wanted, from) + step - 1) / step, to / step) * step;
}

double product_of(const Extents& extents) {
  double product = 1;
  for (const std::uint64_t extent : extents) product *= static_cast<double>(extent);
  return product;
}

bool Ranges::allows(const Size& size) const {
  Extents extents;
  for (const auto& [name, value] : size.values) {
    const auto dimension = std::ranges::find(dimensions, name, &Dimension::name);
    if (dimension == dimensions.end()) continue;
    if (!dimension->allows(value)) return false;
    extents.push_back(value);
  }
  return product_of(extents) <= static_cast<double>(largest_product);
}

Extents Ranges::extents_of(const Size& size) const {
  Extents extents;
  for (const Dimension& dimension : dimensions) extents.push_back(size[dimension.name]);
  return extents;
}

Size Ranges::with_extents(Size size, const Extents& extents) const {
  for (auto& [name, value] : size.values) {
    const auto dimension = std::ranges::find(dimensions, name, &Dimension::name);
    if (dimension != dimensions.end()) value = extents.at(dimension - dimensions.begin());
  }
  return size;
}

std::vector<Size> Ranges::awkward_sizes() const {
  std::vector<Extents> shapes;
  for (const std::uint64_t boundary : {kPastShort, kPastFloat, kPastInt}) {
    if (const std::optional<Extents> extents = extents_past(boundary, *this))
      shapes.push_back(*extents);
  }
  for (const Dimension& dimension : dimensions) {
    if (dimensions.size() > 1) shapes.push_back(with_one_long(dimensions, dimension));
  }
  std::vector<Size> sizes;
  for (const Extents& extents : shapes) {
    for (const Size& variant : variants) {
      if (Size size = with_extents(variant, extents); allows(size))
        sizes.push_back(std::move(size));
    }
  }
  return sizes;
}

}  // namespace warplab
