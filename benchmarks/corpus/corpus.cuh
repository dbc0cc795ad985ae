// What the programs in kernels/ share. Each runs its cases once and prints their names or, with
// the argument --time, times them on a card. With --real-time, it prints the seconds that the
// simulator took for each.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "../../cards/measure/timer.cuh"
#include "../real_clock.hpp"

// The same on every machine, unlike the standard library's distributions.
__host__ __device__ inline std::uint32_t scrambled(std::uint64_t i, std::uint32_t seed = 0) {
  i = (i + 1 + (std::uint64_t{seed} << 32)) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint32_t>((i ^ i >> 29) * 0xd1b54a32d192ed03 >> 32);
}

template <class T, class ValueAt>
DeviceArray<T> filled(size_t count, const ValueAt& value_at) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(value_at(i));
  return DeviceArray<T>(values);
}

// From 0 up to 1.
template <class T = float>
DeviceArray<T> random_reals(size_t count, std::uint32_t seed = 0) {
  return filled<T>(count, [=](size_t i) { return (scrambled(i, seed) >> 8) * 0x1p-24F; });
}

template <class T = int>
DeviceArray<T> random_below(std::uint32_t limit, size_t count, std::uint32_t seed = 0) {
  return filled<T>(count,
                   [=](size_t i) { return std::uint64_t{scrambled(i, seed)} * limit >> 32; });
}

constexpr unsigned blocks_for(size_t items, unsigned per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

class Cases {
 public:
  Cases(int argc, char** argv) {
    if (argc > 1 && std::strcmp(argv[1], "--time") == 0) timer_.emplace(kSamples);
    prints_real_time_ = argc > 1 && std::strcmp(argv[1], "--real-time") == 0;
  }

  // `launch` makes exactly one launch, and the program makes no others. `prepare` puts back, with
  // memsets and copies, whatever an earlier run changed that the kernel's work depends on.
  template <class Launch, class Prepare>
  void run(const char* name, const Launch& launch, const Prepare& prepare) {
    if (timer_) {
      std::printf("%s,%.2f\n", name, timer_->nanoseconds(launch, prepare) / 1e3);
      return;
    }
    prepare();
    evictor_.clear();
    if (prints_real_time_) check(cudaDeviceSynchronize());
    const double start = real_seconds();
    launch();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    prints_real_time_ ? std::printf("%s,%.5f\n", name, real_seconds() - start) : std::puts(name);
  }

  template <class Launch>
  void run(const char* name, const Launch& launch) {
    run(name, launch, [] {});
  }

 private:
  static constexpr int kSamples = 15;

  std::optional<Timer> timer_;
  bool prints_real_time_ = false;
  DeviceArray<char> evictor_ = DeviceArray<char>(properties_of_card().l2CacheSize);
};
