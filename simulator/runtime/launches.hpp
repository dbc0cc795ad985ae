#pragma once

#include "simulator/runtime/api.hpp"

namespace warplab::sim {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  bool is_cooperative = false;
  bool may_start_early = false;
  std::optional<Dim3> cluster{};
};

// These throw ApiError.
RegisteredKernel& kernel_of(const void* stub);
Command launch_command(const void* stub, const Configuration& configuration, void** arguments);

// Throws Unsupported for an attribute that we do not follow.
Configuration configuration_of(const cudaLaunchConfig_t& config);

// The launch's own, or else that of the kernel's __cluster_dims__.
std::optional<Dim3> cluster_of(const Kernel& kernel, const Configuration& configuration);
unsigned largest_cluster(const RegisteredKernel& kernel);

std::uint64_t dynamic_shared_limit(const RegisteredKernel& kernel, const Kernel& needs);

}  // namespace warplab::sim
