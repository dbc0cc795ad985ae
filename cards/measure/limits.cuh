// The lines of a card's file that the CUDA runtime knows without any measuring.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <string>

inline std::string describe_limits(const cudaDeviceProp& device, int clock_mhz,
                                   int memory_clock_mhz) {
  constexpr std::size_t kLongestName = 60;
  std::string text = "name: \"" + std::string(device.name).substr(0, kLongestName) + "\"\n";
  const auto add = [&](const char* key, std::size_t value) {
    text += std::string(key) + ": " + std::to_string(value) + '\n';
  };
  add("architecture", 10 * device.major + device.minor);
  add("sms", device.multiProcessorCount);
  add("warps_per_sm", device.maxThreadsPerMultiProcessor / 32);
  add("blocks_per_sm", device.maxBlocksPerMultiProcessor);
  add("registers_per_sm", device.regsPerMultiprocessor);
  const std::size_t shared_kib = device.sharedMemPerMultiprocessor >> 10;
  add("shared_kib_per_sm", shared_kib);
  add("shared_kib_reserved_per_block", device.reservedSharedMemPerBlock >> 10);
  // CUDA does not tell this. In NVIDIA's guide it is always the next multiple of 32.
  add("l1_and_shared_kib", (shared_kib / 32 + 1) * 32);
  add("l2_mib", std::max(device.l2CacheSize >> 20, 1));
  add("memory_gib", (device.totalGlobalMem + (1 << 30) - 1) >> 30);
  add("clock_mhz", clock_mhz);
  add("memory_clock_mhz", memory_clock_mhz);
  add("memory_bus_bits", device.memoryBusWidth);
  return text;
}
