#pragma once

#include <cstdint>
#include <cstring>

#include "harness/job/job.hpp"

namespace warplab {

inline double element_at(const Bytes& bytes, std::size_t index, ElementType type) {
  const auto as = [&](auto value) {
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return static_cast<double>(value);
  };
  switch (type) {
    case ElementType::byte:
      return as(std::uint8_t{});
    case ElementType::int32:
      return as(std::int32_t{});
    case ElementType::uint32:
      return as(std::uint32_t{});
    case ElementType::float32:
      break;
  }
  return as(float{});
}

// What the range held before the call.
inline Bytes initial_bytes(const Buffer& buffer, std::int64_t offset, std::size_t count) {
  Bytes bytes(count);
  buffer.contents.copy(static_cast<std::uint64_t>(offset), count, bytes.data());
  return bytes;
}

}  // namespace warplab
