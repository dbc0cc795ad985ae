// One array argument of an exercise, as the worker sees it: no expected values.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/job/pattern.hpp"

namespace warplab {

using Bytes = std::vector<std::uint8_t>;

enum class Role { input, host_input, output, in_out, scratch };

// An array on the host is closed to the student's host code: only CUDA's copies and kernels reach
// it.
enum class Place { device, pageable, pinned };

// Bytes of poison on each side of every device buffer.
inline constexpr std::int64_t kGuardBytes = 64 << 10;

struct Contents {
  Pattern pattern{};
  std::shared_ptr<const Bytes> listed{};            // if set, it replaces the pattern
  std::map<std::uint64_t, std::uint8_t> planted{};  // by offset: bytes in place of the pattern's

  void copy(std::uint64_t offset, std::size_t count, std::uint8_t* to) const {
    if (listed) {
      if (count > 0) std::memcpy(to, listed->data() + offset, count);
      return;
    }
    pattern.copy(offset, count, to);
    for (const auto& [place, byte] : planted) {
      if (place - offset < count) to[place - offset] = byte;
    }
  }
};

struct Buffer {
  std::string name{};
  Role role = Role::input;
  std::uint64_t bytes = 0;
  std::uint32_t element_bytes = 1;
  std::uint32_t misalignment = 0;  // past a multiple of 256
  std::uint8_t guard_byte = 0;
  Contents contents{};
  Place place = Place::device;
};

}  // namespace warplab
