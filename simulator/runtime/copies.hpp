// Copies and memsets as commands, for streams and for graphs.
#pragma once

#include "simulator/runtime/api.hpp"

namespace warplab::sim {

// Rows of bytes, plane after plane.
struct Rows {
  const void* start = nullptr;
  std::size_t pitch = 0;
  std::size_t rows_in_plane = 0;
};

// The extents' widths are in bytes.
struct Copy {
  Rows to;
  Rows from;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

// These throw ApiError.
Command copy_command(const std::string& name, const Copy& copy);
Command set_command(const std::string& name, const Rows& to, cudaExtent extent, unsigned value,
                    unsigned value_bytes);
Copy copy_of_box(const cudaMemcpy3DParms& box);

// With no stream, it is a call without "Async" in its name.
cudaError_t make_copy(const char* call, std::optional<cudaStream_t> stream,
                      const std::function<Copy()>& describe);

// Where some bytes are. The region is null for ordinary host memory.
struct Location {
  Region* region = nullptr;
  std::uint64_t offset = 0;
  std::uint8_t* data = nullptr;

  bool is_on_device() const { return region != nullptr && !region->is_host_visible; }
};

Location locate(const void* pointer, std::size_t bytes);

}  // namespace warplab::sim
