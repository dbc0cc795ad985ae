#pragma once

#include "simulator/runtime/api.hpp"

namespace warplab::sim {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  bool is_cooperative = false;
  bool may_start_early = false;
};

// These throw ApiError.
RegisteredKernel& kernel_of(const void* stub);
Command launch_command(const void* stub, const Configuration& configuration, void** arguments);

std::uint64_t dynamic_shared_limit(const RegisteredKernel& kernel, const Kernel& needs);

}  // namespace warplab::sim
