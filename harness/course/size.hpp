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

  // If not 0, the simulator tells the code that the GPU has this many SMs.
  unsigned sms = 0;
  static constexpr std::string_view kNameOfSms = "SMs";

  // Throws UsageError if lab.yaml gives no such number.
  std::uint64_t operator[](std::string_view name) const;

  bool operator==(const Size&) const = default;

  // "width = 33, height = 7", and then ", SMs = 2" if that is set
  std::string describe() const;
};

}  // namespace warplab
