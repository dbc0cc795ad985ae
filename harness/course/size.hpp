#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warplab {

// The named numbers that pick one input, such as {width: 33, height: 7}, in lab.yaml's order.
struct Size {
  std::vector<std::pair<std::string, std::uint64_t>> values;

  // Throws UsageError if lab.yaml gives no such number.
  std::uint64_t operator[](std::string_view name) const;

  bool operator==(const Size&) const = default;

  // "width = 33, height = 7"
  std::string describe() const;
};

}  // namespace warplab
