// Registration of kernels and variables, and questions about kernels.
#include <fmt/format.h>

#include "simulator/runtime/launches.hpp"

namespace warplab::sim {
namespace {

RegisteredFile& file_of(void** handle) { return *reinterpret_cast<RegisteredFile*>(handle); }

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return api_call(__func__, [&] {
    const Kernel needs = runtime().load(kernel_of(func));
    give(attr, {});
    attr->sharedSizeBytes = needs.static_shared_bytes();
    attr->localSizeBytes = needs.function->local_bytes;
    attr->maxThreadsPerBlock = static_cast<int>(needs.most_threads(runtime().card()));
    attr->numRegs = static_cast<int>(needs.registers);
    attr->ptxVersion = attr->binaryVersion = needs.module->architecture;
    attr->maxDynamicSharedSizeBytes =
        static_cast<int>(dynamic_shared_limit(kernel_of(func), needs));
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return api_call(__func__, [&] {
    RegisteredKernel& kernel = kernel_of(func);
    if (attr == cudaFuncAttributePreferredSharedMemoryCarveout ||
        attr == cudaFuncAttributeClusterSchedulingPolicyPreference)
      return;  // only hints
    if (attr == cudaFuncAttributeNonPortableClusterSizeAllowed) {
      kernel.allows_large_clusters = value != 0;
      return;
    }
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize)
      throw Unsupported(fmt::format("cudaFuncAttribute {}", int{attr}));
    const unsigned most = runtime().card().most_shared_per_block();
    require(value >= 0 && value + runtime().load(kernel).static_shared_bytes() <= most,
            fmt::format("a block can have at most {} bytes of shared memory.", most));
    kernel.dynamic_shared_limit = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache /*only a hint*/) {
  return api_call(__func__, [&] { kernel_of(func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return api_call(__func__, [&] {
    require(blockSize > 0, "the block size must be at least 1.");
    const Kernel needs = runtime().load(kernel_of(func));
    const auto threads = static_cast<unsigned>(blockSize);
    const unsigned blocks = runtime().card().resident_blocks(
        threads, needs.registers, needs.static_shared_bytes() + dynamicSMemSize);
    give(numBlocks, threads > limits::kThreadsPerBlock ? 0 : static_cast<int>(blocks));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, func, blockSize,
                                                                dynamicSMemSize, 0);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* clusterSize, const void* func,
                                                 const cudaLaunchConfig_t* /*launchConfig*/) {
  return api_call(__func__,
                  [&] { give(clusterSize, static_cast<int>(largest_cluster(kernel_of(func)))); });
}

// A GPU may hold a few less, since a cluster must fit in one group of its SMs.
cudaError_t cudaOccupancyMaxActiveClusters(int* numClusters, const void* func,
                                           const cudaLaunchConfig_t* launchConfig) {
  return api_call(__func__, [&] {
    const Kernel needs = runtime().load(kernel_of(func));
    const Configuration launch = configuration_of(*launchConfig);
    const std::uint64_t size = cluster_of(needs, launch).value_or(Dim3{0}).count();
    require(size != 0, "neither the launch nor the kernel has a cluster.",
            cudaErrorInvalidClusterSize);
    const unsigned blocks = runtime().card().resident_blocks(
        launch.block.x * launch.block.y * launch.block.z, needs.registers,
        needs.static_shared_bytes() + launch.shared_bytes);
    runtime().was_asked_for_sms = true;
    give(numClusters, static_cast<int>(std::uint64_t{blocks} *
                                       runtime().simulator.settings.sms_to_show() / size));
  });
}

// What the code that nvcc generates calls. No public header declares these.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* fat_binary) {
  return reinterpret_cast<void**>(&runtime().add_file(fat_binary));
}
void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

void __cudaRegisterFunction(void** module, const char* stub, char* /*device*/, const char* symbol,
                            int /*limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*shape*/,
                            dim3* /*grid*/, int* /*warp*/) {
  runtime().kernels[stub] = {&file_of(module), symbol};
}

void __cudaRegisterVar(void** module, char* shadow, char* /*device*/, const char* symbol,
                       int /*is_extern*/, size_t /*bytes*/, int /*is_constant*/,
                       int /*is_global*/) {
  runtime().variables[shadow] = {&file_of(module), symbol};
}

void __cudaRegisterManagedVar(void** module, void** pointer, char* /*device*/, const char* symbol,
                              int /*is_extern*/, size_t /*bytes*/, int /*is_constant*/,
                              int /*is_global*/) {
  api_call("a __managed__ variable", [&] {
    *pointer = runtime().load(file_of(module)).variables.at(symbol)->data;
    runtime().variables[*pointer] = {&file_of(module), symbol};
  });
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
