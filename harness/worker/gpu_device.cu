// The back end for a real card.
#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "cards/measure/limits.cuh"
#include "harness/worker/device.hpp"
#include "harness/worker/host_array.hpp"

namespace warplab {
namespace {

constexpr unsigned kBlocks = 2048;
constexpr unsigned kThreads = 256;

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string(action) + ": " + cudaGetErrorString(status));
  }
}

__global__ void fill_with_pattern(std::uint8_t* data, std::size_t bytes, Pattern pattern) {
  const std::size_t first = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  const std::size_t words = reinterpret_cast<std::uintptr_t>(data) % 4 == 0 ? bytes / 4 : 0;
  for (std::size_t i = first; i < words; i += kBlocks * kThreads) {
    reinterpret_cast<std::uint32_t*>(data)[i] = pattern.word(i);
  }
  for (std::size_t i = 4 * words + first; i < bytes; i += kBlocks * kThreads) {
    data[i] = pattern.byte(i);
  }
}

// Reads, where a memset would leave dirty lines for the timed kernel to write back.
__global__ void evict_cache(uint4* zeros, std::size_t count) {
  unsigned seen = 0;
  for (std::size_t i = blockIdx.x * kThreads + threadIdx.x; i < count; i += kBlocks * kThreads) {
    const uint4 value = zeros[i];
    seen |= value.x | value.y | value.z | value.w;
  }
  if (seen != 0) zeros->x = seen;  // never true, but it keeps the loads
}

__global__ void idle_for_a_millisecond() {
  for (const long long start = clock64(); clock64() - start < 2'000'000;) continue;
}

class Allocation {
 public:
  // Keeps the memory it has if the size is the same, as it is between timing samples.
  void resize(std::size_t bytes) {
    if (bytes == bytes_) return;
    data_.reset();
    bytes_ = 0;
    void* data = nullptr;
    const cudaError_t status = cudaMalloc(&data, bytes);
    if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
    check(status, "allocating on the card");
    data_.reset(data);
    bytes_ = bytes;
  }
  std::uint8_t* data() const { return static_cast<std::uint8_t*>(data_.get()); }
  std::size_t bytes() const { return bytes_; }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> data_{nullptr, cudaFree};
  std::size_t bytes_ = 0;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "starting the card");
    event_.reset(event);
  }
  cudaEvent_t get() const { return event_.get(); }

  double microseconds_since(const Event& start) const {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), get()), "reading the timer");
    return 1e3 * milliseconds;
  }

 private:
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
};

std::string remedy_for(cudaError_t status) {
  switch (status) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidValue:
      return " A launch needs at least 1 block, at most 65535 along y and z, 1 to 1024 threads in "
             "each, and no more shared memory than a block gets. A copy must fit its buffer.";
    case cudaErrorIllegalAddress:
      return " Check each index against its array's size, and that it cannot overflow an int.";
    case cudaErrorMisalignedAddress:
      return " A load or store of N bytes needs an address that is a multiple of N.";
    default:
      return "";
  }
}

bool is_machine_fault(cudaError_t status) {
  return status == cudaErrorECCUncorrectable || status == cudaErrorDevicesUnavailable ||
         status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion;
}

DeviceRun stopped_for_memory() {
  DeviceRun run;
  run.stop = Stop::memory;
  return run;
}

int megahertz(cudaDeviceAttr clock) {
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, clock, 0), "asking about the card");
  return kilohertz / 1000;
}

class Gpu final : public Device {
 public:
  Gpu() {
    check(cudaGetDeviceProperties(&properties_, 0), "asking about the card");
    evictor_.resize(4 * static_cast<std::size_t>(properties_.l2CacheSize));
    check(cudaMemset(evictor_.data(), 0, evictor_.bytes()), "clearing memory");
  }

  Card card() override {
    return {properties_.name, 10 * properties_.major + properties_.minor,
            properties_.totalGlobalMem,
            std::to_string(properties_.pciDomainID) + "-" + std::to_string(properties_.pciBusID),
            describe_limits(properties_, megahertz(cudaDevAttrClockRate),
                            megahertz(cudaDevAttrMemoryClockRate)) +
                "measured: false\n"};
  }

  std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) override {
    allocations_.resize(buffers.size());
    std::vector<std::uint8_t*> addresses;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      addresses.push_back(buffers[i].place == Place::device
                              ? fill(allocations_[i], buffers[i])
                              : host_arrays_.prepare(buffers[i]).data());
    }
    check(cudaDeviceSynchronize(), "filling the buffers");
    return addresses;
  }

  DeviceRun run(const std::function<void()>& call, const RunOptions& options,
                const GiveUp& /*give_up*/) override {
    if (options.hides_host_time) idle_for_a_millisecond<<<1, 1>>>();
    // The eviction still runs while the host makes the call, which hides the launch's latency.
    evict_cache<<<kBlocks, kThreads>>>(reinterpret_cast<uint4*>(evictor_.data()),
                                       evictor_.bytes() / sizeof(uint4));
    check(cudaGetLastError(), "flushing the cache");
    check(cudaEventRecord(start_.get()), "starting the timer");
    call();
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaEventRecord(stop_.get());
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    if (status == cudaSuccess) return {stop_.microseconds_since(start_), {}};

    if (status == cudaErrorLaunchTimeout) {
      throw std::runtime_error(
          "the GPU also drives a display, whose watchdog ends any kernel after a few seconds. To "
          "have the time modelled instead, pass --backend sim.");
    }
    if (status == cudaErrorMemoryAllocation) return stopped_for_memory();
    if (is_machine_fault(status)) check(status, "running on the card");
    Finding finding;
    finding.kind = FindingKind::cuda_error;
    finding.message = std::string("CUDA reported ") + cudaGetErrorName(status) + " (" +
                      cudaGetErrorString(status) + ")." + remedy_for(status);
    return {0, {finding}};
  }

  double copy_microseconds(std::uint64_t bytes) override {
    // Random, and filled anew, so that the copy meets the card as a call does.
    Buffer buffer;
    buffer.bytes = bytes;
    buffer.contents.pattern = kRandomBits;
    const std::vector<std::uint8_t*> ends = prepare({buffer, buffer});
    const auto copy = [&] {
      check(cudaMemcpyAsync(ends[1], ends[0], bytes, cudaMemcpyDeviceToDevice), "copying");
    };
    return run(copy, {}, {}).microseconds;
  }

  void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) override {
    if (host_arrays_.name_at(from) != nullptr) return void(std::memcpy(to, from, bytes));
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "reading the result");
  }

 private:
  static std::uint8_t* fill(Allocation& allocation, const Buffer& buffer) {
    const std::size_t lead = kGuardBytes + buffer.misalignment;
    allocation.resize(lead + buffer.bytes + kGuardBytes);
    std::uint8_t* data = allocation.data() + lead;
    check(cudaMemset(allocation.data(), buffer.guard_byte, lead), "poisoning a guard zone");
    check(cudaMemset(data + buffer.bytes, buffer.guard_byte, kGuardBytes),
          "poisoning a guard zone");
    if (buffer.contents.listed) {
      check(cudaMemcpy(data, buffer.contents.listed->data(), buffer.bytes, cudaMemcpyHostToDevice),
            "copying an input");
    } else {
      fill_with_pattern<<<kBlocks, kThreads>>>(data, buffer.bytes, buffer.contents.pattern);
      check(cudaGetLastError(), "filling a buffer");
      for (const auto& [offset, byte] : buffer.contents.planted)
        check(cudaMemset(data + offset, byte, 1), "filling a buffer");
    }
    return data;
  }

  cudaDeviceProp properties_{};
  Event start_;
  Event stop_;
  Allocation evictor_;
  std::vector<Allocation> allocations_;
  HostArrays host_arrays_;
};

}  // namespace
}  // namespace warplab

warplab::Device* warplab_open_device(const warplab::DeviceOptions& /*options*/) {
  static warplab::Gpu gpu;
  return &gpu;
}
