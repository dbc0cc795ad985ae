#pragma once

#include <cstdint>

#include "harness/job/job.hpp"

namespace warplab {

inline double element_at(const Bytes& bytes, std::size_t index, ElementType type) {
  return type.read(&bytes[index * type.bytes]);
}

// What the range held before the call.
inline Bytes initial_bytes(const Buffer& buffer, std::int64_t offset, std::size_t count) {
  Bytes bytes(count);
  buffer.contents.copy(static_cast<std::uint64_t>(offset), count, bytes.data());
  return bytes;
}

}  // namespace warplab
