#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "harness/job/job.hpp"

namespace warplab {

inline double element_at(const Bytes& bytes, std::size_t index, ElementType type) {
  return type.read(&bytes[index * type.bytes]);
}

// With as many digits as tell any two values apart.
inline std::string format_element(double value, ElementType type) {
  return type.is_integer ? fmt::format("{:.0f}", value)
                         : fmt::format("{:.{}g}", value, type.bytes == 8 ? 17 : 9);
}

// What the range held before the call.
inline Bytes initial_bytes(const Buffer& buffer, std::int64_t offset, std::size_t count) {
  Bytes bytes(count);
  sim::call_vectorised(
      [&] { buffer.contents.copy(static_cast<std::uint64_t>(offset), count, bytes.data()); });
  return bytes;
}

}  // namespace warplab
