// Device, pinned and managed memory.
#include <fmt/format.h>

#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kPitchAlignment = 512;

// Numbered as the program made them, which is all that the runtime knows of them.
std::string next_name(const char* call) {
  static unsigned count = 0;
  return fmt::format("allocation {} (from {})", ++count, call);
}

enum class MemoryKind { device, pinned, managed };

Region* region_at(const void* pointer) {
  return runtime().simulator.memory.nearest(reinterpret_cast<std::uintptr_t>(pointer));
}

// Small allocations share a block of the runtime's, which the first takes from the driver and the
// last gives back.
void spend_time_on(MemoryKind kind, std::size_t bytes, bool is_release) {
  constexpr std::size_t kLeastBytesFromDriver = 1 << 20;
  const Card& card = runtime().card();
  int& live = runtime().small_allocations[kind == MemoryKind::pinned ? 1 : 0];
  if (bytes < kLeastBytesFromDriver) {
    live += is_release ? -1 : 1;
    if (live > (is_release ? 0 : 1)) return host_clock::advance(card.event_call_ns);
  }

  const double rate = is_release ? card.unpinning_bytes_per_ns : card.pinning_bytes_per_ns;
  host_clock::advance(kind == MemoryKind::pinned
                          ? card.pinning_ns + static_cast<double>(bytes) / rate
                          : card.allocation_ns);
  runtime().obstacle = Obstacle::allocation;
}

void allocate_now(const char* call, void** pointer, std::size_t bytes, MemoryKind kind) {
  give(pointer, nullptr);
  Memory& memory = runtime().simulator.memory;
  const auto fits = [&] {
    return bytes <= runtime().card().memory_bytes() - memory.bytes_in_use();
  };
  // A stream may be about to free some.
  if (!fits() && !runtime().queues.is_working())
    runtime().queues.run(runtime().queues.everything());
  require(
      fits(),
      fmt::format("{} bytes are more than the card has free. Was the size negative, or never set?",
                  bytes),
      cudaErrorMemoryAllocation);
  if (bytes == 0) return;
  Region& region = kind == MemoryKind::device
                       ? memory.allocate(next_name(call), Space::global, bytes)
                       : memory.map_host(next_name(call), bytes);
  region.is_managed = kind == MemoryKind::managed;
  runtime().has_managed_memory |= region.is_managed;
  *pointer = region.pointer();
}

cudaError_t allocate(
    const char* call, void** pointer, std::size_t bytes, MemoryKind kind,
    const std::function<void()>& check = [] {}) {
  return api_call(call, [&] {
    check();
    forbid_during_capture();
    allocate_now(call, pointer, bytes, kind);
    spend_time_on(kind, bytes, false);
  });
}

// To other streams, an allocation or a release in a stream is like a write of all of it.
Command stream_ordered(const char* call, Region& region, bool releases) {
  return command_for(call, [&region, releases](Footprint* footprint) {
    if (footprint != nullptr) footprint->add(region, 0, region.bytes, Footprint::Use::writes);
    if (releases) runtime().simulator.memory.release(region);
  });
}

// A graph's allocation has the same address at each launch, so its memory is only marked as freed.
Command in_graph(const char* call, Region& region, bool releases) {
  return command_for(call, [&region, releases](Footprint* footprint) {
    if (footprint != nullptr) footprint->add(region, 0, region.bytes, Footprint::Use::writes);
    if (region.data != nullptr) region.is_freed = releases;
  });
}

cudaError_t allocate_in_stream(const char* call, void** pointer, std::size_t bytes,
                               cudaStream_t stream) {
  return api_call(call, [&] {
    const bool is_for_graph = is_capturing(stream);
    allocate_now(call, pointer, bytes, MemoryKind::device);
    if (bytes == 0) return;
    Region& region = *region_at(*pointer);
    submit(stream,
           is_for_graph ? in_graph(call, region, false) : stream_ordered(call, region, false),
           cudaGraphNodeTypeMemAlloc);
  });
}

Region& device_allocation(const void* pointer) {
  Region* region = region_at(pointer);
  require(
      region != nullptr && region->pointer() == pointer && region->source == Region::Source::other,
      "this pointer did not come from cudaMalloc or cudaMallocManaged.");
  require(!region->is_host_visible || region->is_managed,
          "this is pinned host memory. Free it with cudaFreeHost.");
  require(!region->is_freed && !region->is_being_freed, region->name + " has been freed already.");
  return *region;
}

void release(Region& region) {
  wait_for_device();
  if (runtime().obstacle == Obstacle::wait) runtime().obstacle = Obstacle::allocation;
  spend_time_on(
      region.is_host_visible && !region.is_managed ? MemoryKind::pinned : MemoryKind::device,
      region.bytes, true);
  runtime().simulator.memory.release(region);
}

// The one pool of the device.
struct Pool {
  std::map<cudaMemPoolAttr, std::uint64_t> attributes;
};

Pool& pool_of(cudaMemPool_t handle) {
  static auto& pool = *new Pool;
  require(handle == nullptr || handle == reinterpret_cast<cudaMemPool_t>(&pool),
          "that is no memory pool.");
  return pool;
}

std::size_t bytes_of(cudaMemPoolAttr attribute) {
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

// Prefetching and advice move pages, which changes no result.
cudaError_t accept_hint(const char* call, const void* pointer) {
  return api_call(call, [&] {
    const Region* region = region_at(pointer);
    require(region != nullptr && region->is_managed, "this is not managed memory.");
  });
}

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return allocate(__func__, devPtr, size, MemoryKind::device);
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return allocate_in_stream(__func__, devPtr, size, hStream);
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t /*the only one*/,
                                    cudaStream_t stream) {
  return allocate_in_stream(__func__, ptr, size, stream);
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  const std::size_t padded = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  return allocate(__func__, devPtr, padded * height, MemoryKind::device,
                  [&] { give(pitch, padded); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
  *pitchedDevPtr = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width,
                         extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags) {
  return allocate(__func__, devPtr, size, MemoryKind::managed, [&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
            "its flags must be cudaMemAttachGlobal or cudaMemAttachHost.");
  });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return allocate(__func__, ptr, size, MemoryKind::pinned);
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags) {
  return allocate(__func__, pHost, size, MemoryKind::pinned, [&] {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags) {
  return api_call(__func__, [&] {
    require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                             cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    const Region* region = region_at(ptr);
    require(ptr != nullptr && size > 0 && region == nullptr,
            "it needs host memory that is not pinned yet.",
            region != nullptr && region->source == Region::Source::registered
                ? cudaErrorHostMemoryAlreadyRegistered
                : cudaErrorInvalidValue);
    runtime().simulator.memory.map_host(next_name("cudaHostRegister"), size, ptr);
    const Card& card = runtime().card();
    host_clock::advance(card.pinning_ns + static_cast<double>(size) / card.unpinning_bytes_per_ns);
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned flags) {
  return api_call(__func__, [&] {
    require_flags(flags, 0);
    const Region* region = region_at(pHost);
    require(region != nullptr && region->is_host_visible, "this is not pinned memory.");
    give(pDevice, pHost);
  });
}

cudaError_t cudaFree(void* devPtr) {
  return api_call(__func__, [&] {
    if (devPtr != nullptr) release(device_allocation(devPtr));
  });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return api_call(__func__, [&] {
    if (devPtr == nullptr) return;
    Region& region = device_allocation(devPtr);
    require(!region.is_managed, "managed memory is freed with cudaFree.");
    if (is_capturing(hStream))
      return submit(hStream, in_graph("cudaFreeAsync", region, true), cudaGraphNodeTypeMemFree);
    submit(hStream, stream_ordered("cudaFreeAsync", region, true));
    region.is_being_freed = true;
  });
}

cudaError_t cudaFreeHost(void* ptr) {
  return api_call(__func__, [&] {
    if (ptr == nullptr) return;
    Region* region = region_at(ptr);
    require(region != nullptr && region->pointer() == ptr && region->is_host_visible &&
                !region->is_managed && region->source == Region::Source::other,
            "this pointer did not come from cudaMallocHost or cudaHostAlloc.");
    release(*region);
  });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return api_call(__func__, [&] {
    Region* region = region_at(ptr);
    require(region != nullptr && region->pointer() == ptr &&
                region->source == Region::Source::registered,
            "this pointer was not given to cudaHostRegister.",
            region == nullptr ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue);
    release(*region);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int /*the only device*/) {
  return api_call(__func__,
                  [&] { give(memPool, reinterpret_cast<cudaMemPool_t>(&pool_of(nullptr))); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return cudaDeviceGetDefaultMemPool(memPool, device);
}

// A pool's settings say when it gives memory back, which changes no result.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return api_call(__func__,
                  [&] { std::memcpy(&pool_of(memPool).attributes[attr], value, bytes_of(attr)); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return api_call(__func__, [&] {
    if (attr > cudaMemPoolAttrReleaseThreshold) throw Unsupported("a memory pool's statistics");
    std::memcpy(value, &pool_of(memPool).attributes[attr], bytes_of(attr));
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t /*minBytesToKeep*/) {
  return api_call(__func__, [&] { pool_of(memPool); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* devPtr, size_t /*length*/,
                                     unsigned /*flags*/) {
  return accept_hint(__func__, devPtr);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call(__func__, [&] {
    give(free, runtime().card().memory_bytes() - runtime().simulator.memory.bytes_in_use());
    give(total, runtime().card().memory_bytes());
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return api_call(__func__, [&] {
    const Region* region = region_at(ptr);
    give(attributes, {});
    const bool is_known = region != nullptr && !region->is_freed;
    attributes->type = !is_known                 ? cudaMemoryTypeUnregistered
                       : region->is_managed      ? cudaMemoryTypeManaged
                       : region->is_host_visible ? cudaMemoryTypeHost
                                                 : cudaMemoryTypeDevice;
    if (is_known) attributes->devicePointer = const_cast<void*>(ptr);
    if (attributes->type != cudaMemoryTypeDevice) attributes->hostPointer = const_cast<void*>(ptr);
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t /*count*/, cudaMemLocation /*location*/,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
  return accept_hint(__func__, devPtr);
}
cudaError_t cudaMemAdvise(const void* devPtr, size_t /*count*/, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
  return accept_hint(__func__, devPtr);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t /*count*/, int /*device*/,
                                 cudaStream_t /*stream*/) {
  return accept_hint(__func__, devPtr);
}
cudaError_t cudaMemAdvise(const void* devPtr, size_t /*count*/, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return accept_hint(__func__, devPtr);
}
#endif
