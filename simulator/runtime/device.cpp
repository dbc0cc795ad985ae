// The one device, and its properties.
#include <fmt/format.h>

#include <cstring>

#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

void check_device(int device) {
  require(device == 0, "there is one device, number 0.", cudaErrorInvalidDevice);
}

const std::map<cudaDeviceAttr, int>& attributes() {
  const Card& card = runtime().card();
  static const std::map<cudaDeviceAttr, int> table{
      {cudaDevAttrMaxThreadsPerBlock, limits::kThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, limits::kThreadsPerBlock},
      {cudaDevAttrMaxBlockDimY, limits::kThreadsPerBlock},
      {cudaDevAttrMaxBlockDimZ, limits::kBlockDepth},
      {cudaDevAttrMaxGridDimX, limits::kGridWidth},
      {cudaDevAttrMaxGridDimY, limits::kGridHeight},
      {cudaDevAttrMaxGridDimZ, limits::kGridHeight},
      {cudaDevAttrMaxSharedMemoryPerBlock, limits::kSharedPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.most_shared_per_block()},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.shared_kib_per_sm << 10},
      {cudaDevAttrReservedSharedMemoryPerBlock, card.shared_kib_reserved_per_block << 10},
      {cudaDevAttrTotalConstantMemory, 64 << 10},
      {cudaDevAttrWarpSize, kLanes},
      {cudaDevAttrMaxPitch, INT32_MAX},
      {cudaDevAttrMaxRegistersPerBlock, card.registers_per_sm},
      {cudaDevAttrMaxRegistersPerMultiprocessor, card.registers_per_sm},
      {cudaDevAttrMultiProcessorCount, runtime().simulator.settings.sms_to_show()},
      {cudaDevAttrMaxThreadsPerMultiProcessor, card.warps_per_sm * kLanes},
      {cudaDevAttrMaxBlocksPerMultiprocessor, card.blocks_per_sm},
      {cudaDevAttrClockRate, card.clock_mhz * 1000},
      {cudaDevAttrMemoryClockRate, card.memory_clock_mhz * 1000},
      {cudaDevAttrGlobalMemoryBusWidth, card.memory_bus_bits},
      {cudaDevAttrL2CacheSize, card.l2_mib << 20},
      {cudaDevAttrComputeCapabilityMajor, card.architecture / 10},
      {cudaDevAttrComputeCapabilityMinor, card.architecture % 10},
      {cudaDevAttrComputeMode, cudaComputeModeDefault},
      {cudaDevAttrIntegrated, 0},
      {cudaDevAttrKernelExecTimeout, 0},
      {cudaDevAttrEccEnabled, 0},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrAsyncEngineCount, 2},
      {cudaDevAttrConcurrentKernels, 1},
      {cudaDevAttrCanMapHostMemory, 1},
      {cudaDevAttrUnifiedAddressing, 1},
      {cudaDevAttrManagedMemory, 1},
      {cudaDevAttrConcurrentManagedAccess, 1},
      {cudaDevAttrPageableMemoryAccess, 0},
      {cudaDevAttrCooperativeLaunch, 1},
      {cudaDevAttrClusterLaunch, card.has_clusters() ? 1 : 0},
      {cudaDevAttrHostNativeAtomicSupported, 0},
      {cudaDevAttrHostRegisterSupported, 1},
      {cudaDevAttrStreamPrioritiesSupported, 1},
      {cudaDevAttrGlobalL1CacheSupported, 1},
      {cudaDevAttrLocalL1CacheSupported, 1},
      {cudaDevAttrIsMultiGpuBoard, 0},
      {cudaDevAttrTccDriver, 0},
      {cudaDevAttrPciBusId, 0},
      {cudaDevAttrPciDeviceId, 0},
      {cudaDevAttrPciDomainId, 0},
      {cudaDevAttrTextureAlignment, 512},
      {cudaDevAttrTexturePitchAlignment, 32},
      {cudaDevAttrMaxPersistingL2CacheSize, (card.l2_mib << 20) / 2},
      {cudaDevAttrMaxAccessPolicyWindowSize, 128 << 20},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio,
       static_cast<int>(card.fp32_lanes / card.fp64_lanes)},
      {cudaDevAttrMemoryPoolsSupported, 1},
  };
  return table;
}

int value_of(cudaDeviceAttr attribute) {
  runtime().was_asked_for_sms |= attribute == cudaDevAttrMultiProcessorCount;
  return attributes().at(attribute);
}

cudaDeviceProp properties() {
  cudaDeviceProp p{};
  const auto set = [](auto& field, cudaDeviceAttr attribute) {
    field = static_cast<std::remove_reference_t<decltype(field)>>(value_of(attribute));
  };
  std::strncpy(p.name, "warplab simulator", sizeof p.name);
  p.totalGlobalMem = runtime().card().memory_bytes();
  set(p.major, cudaDevAttrComputeCapabilityMajor);
  set(p.minor, cudaDevAttrComputeCapabilityMinor);
  set(p.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  for (int axis = 0; axis < 3; ++axis) {
    set(p.maxThreadsDim[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    set(p.maxGridSize[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  set(p.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  set(p.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  set(p.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  set(p.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  set(p.totalConstMem, cudaDevAttrTotalConstantMemory);
  set(p.warpSize, cudaDevAttrWarpSize);
  set(p.memPitch, cudaDevAttrMaxPitch);
  set(p.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  set(p.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  set(p.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  set(p.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  set(p.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  set(p.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  set(p.l2CacheSize, cudaDevAttrL2CacheSize);
  set(p.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  set(p.concurrentKernels, cudaDevAttrConcurrentKernels);
  set(p.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  set(p.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  set(p.managedMemory, cudaDevAttrManagedMemory);
  set(p.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  set(p.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  set(p.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  set(p.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  set(p.textureAlignment, cudaDevAttrTextureAlignment);
  set(p.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  set(p.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
  set(p.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
  set(p.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
#if CUDART_VERSION < 13000
  set(p.clockRate, cudaDevAttrClockRate);
  set(p.memoryClockRate, cudaDevAttrMemoryClockRate);
  set(p.deviceOverlap, cudaDevAttrGpuOverlap);
#endif
  return p;
}

// But for the heap's, these change nothing.
std::size_t& limit_of(cudaLimit limit) {
  static auto& others = *new std::map<cudaLimit, std::size_t>{{cudaLimitStackSize, 1024},
                                                              {cudaLimitPrintfFifoSize, 1 << 20}};
  require(limit >= 0 && limit <= cudaLimitPersistingL2CacheSize, "that is no cudaLimit.",
          cudaErrorUnsupportedLimit);
  return limit == cudaLimitMallocHeapSize ? runtime().simulator.memory.heap_bytes : others[limit];
}

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaGetDeviceCount(int* count) {
  if (count == nullptr) return api_call(__func__, [&] { give(count, 1); });
  *count = 1;  // even after a fault
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  return api_call(__func__, [&] { give(device, 0); });
}

cudaError_t cudaSetDevice(int device) {
  return api_call(__func__, [&] { check_device(device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return api_call("cudaGetDeviceProperties", [&] {
    check_device(device);
    give(prop, properties());
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return api_call(__func__, [&] {
    check_device(device);
    if (!attributes().contains(attr))
      throw Unsupported(fmt::format("cudaDeviceAttr {}", int{attr}));
    give(value, value_of(attr));
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return api_call(__func__, [&] {
    check_device(device);
    check_device(peerDevice);
    give(canAccessPeer, 0);
  });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
  return api_call(__func__, [&] { give(pValue, limit_of(limit)); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call(__func__, [&] {
    wait_for_device();
    require(limit != cudaLimitMallocHeapSize || !runtime().simulator.memory.has_used_heap,
            "the heap's size must be set before any kernel calls malloc.");
    limit_of(limit) = value;
  });
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  return api_call(__func__, [&] { give(runtimeVersion, CUDART_VERSION); });
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return api_call(__func__, [&] { give(driverVersion, CUDART_VERSION); });
}

// These say how the host should wait, how to use the caches and when to profile, which changes no
// result.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call(__func__, [&] { require_flags(flags, 0xff); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*config*/) {
  return api_call(__func__, [] {});
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api_call(__func__, [] {});
}

// Not every toolkit has their header.
extern "C" cudaError_t cudaProfilerStart() {
  return api_call(__func__, [] {});
}

extern "C" cudaError_t cudaProfilerStop() {
  return api_call(__func__, [] {});
}

cudaError_t cudaDeviceReset() {
  const ApiLock lock;
  destroy_streams();
  catch_errors(__func__, wait_for_device);
  // A fault cannot be undone: the process has to start again.
  if (has_failed()) {
    set_sticky_error(cudaErrorDevicesUnavailable);
    return cudaSuccess;
  }
  return api_call(__func__, [] { runtime().reset(); });
}
