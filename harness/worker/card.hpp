#pragma once

#include <cstdint>
#include <string>

namespace warplab {

struct Card {
  std::string name{};
  int architecture = 0;  // 90 for compute capability 9.0
  std::uint64_t memory_bytes = 0;
  std::string id{};      // tells two cards of one machine apart
  std::string limits{};  // as lines of a file in cards/
};

}  // namespace warplab
