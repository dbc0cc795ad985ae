#include "simulator/runtime/launches.hpp"

#include <fmt/format.h>

#include "simulator/ptx/names.hpp"
#include "simulator/runtime/call_stack.hpp"
#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

using ArgumentBytes = std::vector<std::uint8_t>;

// These attributes of a launch change no result.
constexpr std::array kHints{cudaLaunchAttributeIgnore,
                            cudaLaunchAttributeAccessPolicyWindow,
                            cudaLaunchAttributeSynchronizationPolicy,
                            cudaLaunchAttributePriority,
                            cudaLaunchAttributeClusterSchedulingPolicyPreference,
                            cudaLaunchAttributeMemSyncDomain,
                            cudaLaunchAttributeMemSyncDomainMap};

struct Chevrons {
  Configuration configuration;
  cudaStream_t stream;
  CallStack site;
};

// A stack, because a launch's arguments may themselves launch.
thread_local std::vector<Chevrons> pushed;
thread_local CallStack popped_site;

void check_shape(const RegisteredKernel& kernel, const Shape& shape, std::size_t shared_bytes) {
  const Dim3 grid = shape.grid;
  const Dim3 block = shape.block;
  const auto demand = [](bool holds, cudaError_t code, const std::string& reason) {
    if (!holds) throw ApiError{code, reason + " The kernel did not run.", FindingKind::bad_launch};
  };
  // CUDA 13 changed the code.
  constexpr cudaError_t kBadShape =
      CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  const Kernel needs = runtime().load(kernel);
  demand(block.count() <= limits::kThreadsPerBlock || grid.count() > limits::kThreadsPerBlock ||
             grid.count() % kLanes != 0,
         kBadShape,
         fmt::format("it asks for {} blocks of {} threads, and a block has at most 1024. The two "
                     "look swapped: "
                     "the order is <<<blocks, threads>>>.",
                     grid.count(), block.count()));
  demand(grid.count() != 0, kBadShape,
         "its grid has 0 blocks. Round the count up, and skip the launch if there is no work.");
  demand(
      block.count() != 0 && block.count() <= limits::kThreadsPerBlock &&
          block.z <= limits::kBlockDepth,
      kBadShape,
      fmt::format(
          "its blocks are {} x {} x {} threads. A block has 1 to 1024 in all, and at most 64 in z.",
          block.x, block.y, block.z));
  demand(grid.x <= limits::kGridWidth && grid.y <= limits::kGridHeight &&
             grid.z <= limits::kGridHeight,
         kBadShape,
         fmt::format("its grid is {} x {} x {} blocks, but y and z stop at 65535, and x at 2^31 - "
                     "1. Put the long side in x.",
                     grid.x, grid.y, grid.z));
  demand(block.count() <= needs.most_threads(runtime().card()), cudaErrorLaunchOutOfResources,
         fmt::format("its registers ({} a thread) or its __launch_bounds__ allow only {} threads a "
                     "block. Use smaller blocks.",
                     needs.registers, needs.most_threads(runtime().card())));
  demand(shared_bytes <= dynamic_shared_limit(kernel, needs), cudaErrorInvalidValue,
         fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}. Use less, or "
                     "raise the limit with cudaFuncSetAttribute.",
                     shared_bytes, dynamic_shared_limit(kernel, needs)));
  if (const std::optional<Dim3> cluster = shape.cluster) {
    const std::array sides{cluster->x, cluster->y, cluster->z};
    const std::array fixed = needs.function->cluster_shape;
    demand(fixed[0] == 0 || fixed == sides, cudaErrorInvalidClusterSize,
           "its cluster differs from the kernel's __cluster_dims__.");
    demand(cluster->count() != 0 && cluster->count() <= largest_cluster(kernel),
           cudaErrorInvalidClusterSize,
           fmt::format("its clusters have {} blocks, and may have 1 to {}.", cluster->count(),
                       largest_cluster(kernel)));
    demand(grid.x % cluster->x == 0 && grid.y % cluster->y == 0 && grid.z % cluster->z == 0,
           cudaErrorInvalidClusterSize,
           fmt::format("its grid of {} x {} x {} blocks is not made of whole clusters of {} x {} x "
                       "{}. Round it up.",
                       grid.x, grid.y, grid.z, cluster->x, cluster->y, cluster->z));
  }
  const std::uint64_t resident =
      std::uint64_t{runtime().card().sms} *
      runtime().card().resident_blocks(static_cast<unsigned>(block.count()), needs.registers,
                                       needs.static_shared_bytes() + shared_bytes);
  demand(
      !shape.is_cooperative || grid.count() <= resident, cudaErrorCooperativeLaunchTooLarge,
      fmt::format(
          "all {} blocks of a cooperative launch must be resident at once, and the card holds {}. "
          "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.",
          grid.count(), resident));
}

// The pinned and managed memory that a kernel is given. What it reaches through that is not known.
std::vector<HostSpan> host_memory_of(const std::vector<ArgumentBytes>& arguments,
                                     const Module& module) {
  std::set<Region*> regions;
  for (const ArgumentBytes& argument : arguments) {
    for (std::size_t at = 0; at + sizeof(void*) <= argument.size(); at += sizeof(void*)) {
      std::uint64_t address = 0;
      std::memcpy(&address, &argument[at], sizeof address);
      regions.insert(runtime().simulator.memory.nearest(address));
    }
  }
  for (const auto& [name, variable] : module.variables) regions.insert(variable);
  std::vector<HostSpan> spans;
  for (Region* region : regions) {
    if (region != nullptr && region->is_host_visible) spans.push_back({region, 0, region->bytes});
  }
  return spans;
}

cudaError_t error_after(FindingKind fault) {
  return fault == FindingKind::out_of_bounds || fault == FindingKind::bad_pointer
             ? cudaErrorIllegalAddress
         : fault == FindingKind::misaligned ? cudaErrorMisalignedAddress
         : fault == FindingKind::assertion  ? cudaErrorAssert
                                            : cudaErrorLaunchFailure;
}

std::string name_of_launch(const void* stub) {
  const auto known = runtime().kernels.find(stub);
  return "the launch of " +
         (known == runtime().kernels.end() ? "a kernel" : plain_name(known->second.symbol));
}

cudaError_t launch(const void* stub, const Configuration& configuration, void** arguments,
                   cudaStream_t stream) {
  const ApiLock lock;
  const cudaError_t error = api_call(name_of_launch(stub), [&] {
    submit(stream, launch_command(stub, configuration, arguments), cudaGraphNodeTypeKernel);
  });
  Runtime::launch_site = nullptr;
  return error;
}

}  // namespace

RegisteredKernel& kernel_of(const void* stub) {
  const auto found = runtime().kernels.find(stub);
  require(found != runtime().kernels.end(), "that is not a __global__ function.",
          cudaErrorInvalidDeviceFunction);
  return found->second;
}

std::uint64_t dynamic_shared_limit(const RegisteredKernel& kernel, const Kernel& needs) {
  return kernel.dynamic_shared_limit.value_or(limits::kSharedPerBlock -
                                              needs.static_shared_bytes());
}

Configuration configuration_of(const cudaLaunchConfig_t& config) {
  Configuration configuration{config.gridDim, config.blockDim, config.dynamicSmemBytes};
  for (const auto& [id, padding, value] : std::span(config.attrs, config.numAttrs)) {
    if (id == cudaLaunchAttributeCooperative) {
      configuration.is_cooperative = value.cooperative != 0;
    } else if (id == cudaLaunchAttributeProgrammaticStreamSerialization) {
      configuration.may_start_early = value.programmaticStreamSerializationAllowed != 0;
    } else if (id == cudaLaunchAttributeClusterDimension) {
      configuration.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    } else if (std::ranges::count(kHints, id) == 0) {
      throw Unsupported(fmt::format("cudaLaunchAttributeID {}", int{id}));
    }
  }
  return configuration;
}

std::optional<Dim3> cluster_of(const Kernel& kernel, const Configuration& configuration) {
  const auto [x, y, z] = kernel.function->cluster_shape;
  return configuration.cluster || x == 0 ? configuration.cluster : Dim3{x, y, z};
}

unsigned largest_cluster(const RegisteredKernel& kernel) {
  constexpr unsigned kPortableCluster = 8;
  if (!runtime().card().has_clusters()) return 1;
  return kernel.allows_large_clusters ? kMostBlocksInCluster : kPortableCluster;
}

Command launch_command(const void* stub, const Configuration& configuration, void** arguments) {
  RegisteredKernel& kernel = kernel_of(stub);
  const auto& [grid, block, shared_bytes, is_cooperative, may_start_early, cluster] = configuration;
  const Kernel loaded = runtime().load(kernel);
  const Shape shape{{grid.x, grid.y, grid.z},
                    {block.x, block.y, block.z},
                    static_cast<std::uint32_t>(shared_bytes),
                    is_cooperative,
                    cluster_of(loaded, configuration)};
  check_shape(kernel, shape, shared_bytes);
  std::vector<ArgumentBytes> values;
  for (const Parameter& parameter : loaded.function->parameters) {
    require(arguments != nullptr, "its list of arguments is null.");
    const auto* const value = static_cast<const std::uint8_t*>(arguments[values.size()]);
    values.emplace_back(value, value + parameter.bytes);
  }
  const std::vector<HostSpan> host_spans = host_memory_of(values, *loaded.module);
  std::uint64_t pinned_bytes = 0;
  for (const HostSpan& span : host_spans) pinned_bytes += span.region->is_managed ? 0 : span.bytes;
  Command command = command_for(
      name_of_launch(stub), [&kernel, shape, values, pinned_bytes](Footprint* footprint) {
        std::vector<const void*> pointers;
        pointers.reserve(values.size());
        for (const ArgumentBytes& value : values) pointers.push_back(value.data());
        if (const auto fault =
                runtime().launch(kernel, shape, pointers.data(), footprint, pinned_bytes))
          set_sticky_error(error_after(*fault));
      });
  command.host_spans = host_spans;
  command.is_launch = true;
  command.may_start_early = may_start_early;
  if (!std::exchange(kernel.is_on_gpu, true))
    host_clock::advance(std::exchange(kernel.file->is_on_gpu, true)
                            ? runtime().card().kernel_load_ns
                            : runtime().card().module_load_ns);
  return command;
}

}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
  return launch(func, {gridDim, blockDim, sharedMem}, args, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return launch(func, {gridDim, blockDim, sharedMem, true}, args, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  Configuration configuration{};
  const cudaError_t error = api_call(__func__, [&] { configuration = configuration_of(*config); });
  return error != cudaSuccess ? error : launch(func, configuration, args, config->stream);
}

// What the code that nvcc generates calls. No public header declares these.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  const ApiLock lock;  // so that the call stack takes no time
  pushed.push_back({{grid, block, shared_bytes}, stream, current_call_stack()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       void* stream) {
  if (pushed.empty()) return cudaErrorMissingConfiguration;
  *grid = pushed.back().configuration.grid;
  *block = pushed.back().configuration.block;
  *shared_bytes = pushed.back().configuration.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = pushed.back().stream;
  popped_site = std::move(pushed.back().site);
  Runtime::launch_site = &popped_site;
  pushed.pop_back();
  return cudaSuccess;
}

// CUDA 13 launches through a handle. Ours is the stub's address.
cudaError_t __cudaGetKernel(const void** handle, const void* stub) {
  *handle = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __cudaLaunchKernel_ptsz(const void* handle, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes,
                          stream != nullptr ? stream : cudaStreamPerThread);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
