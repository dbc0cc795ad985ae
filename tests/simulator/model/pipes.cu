// Kernels whose cost shows only in the machine code, or only on some cards.
#include <cstdio>

#include "../../../cards/measure/checked.cuh"

constexpr int kBlocks = 528;
constexpr int kThreads = 256;
constexpr int kRounds = 512;

template <class T>
__global__ void multiply_add(T* values) {
  T a = values[threadIdx.x];
  T b = a + 1;
#pragma unroll 32
  for (int i = 0; i < 4 * kRounds; ++i) {
    a = a * a + 1;
    b = b * b + 1;
  }
  values[kThreads + blockIdx.x * kThreads + threadIdx.x] = a + b;
}

__global__ void sines(float* values) {
  float a = values[threadIdx.x];
#pragma unroll 32
  for (int i = 0; i < 4 * kRounds; ++i) a = __sinf(a);
  values[kThreads + blockIdx.x * kThreads + threadIdx.x] = a;
}

// A bound of 1024 threads leaves each 64 registers, which is too few for its values.
template <int kBound>
__global__ void __launch_bounds__(kBound, 1) many_values(float* values, int rounds) {
  constexpr int kValues = 96;
  float own[kValues];
#pragma unroll
  for (int i = 0; i < kValues; ++i) own[i] = values[i];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kValues; ++i) own[i] += own[(i + 1) % kValues] * own[(i + 37) % kValues];
  }
  values[kThreads + threadIdx.x] = own[0];
}

int main() {
  const cudaDeviceProp card = [] {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, 0));
    return properties;
  }();
  std::printf("%d SMs of compute capability %d.%d\n", card.multiProcessorCount, card.major,
              card.minor);

  DeviceArray<float> floats(size_t{kBlocks + 1} * kThreads);
  DeviceArray<double> doubles(size_t{kBlocks + 1} * kThreads);
  multiply_add<<<kBlocks, kThreads>>>(floats.data());
  multiply_add<<<kBlocks, kThreads>>>(doubles.data());
  sines<<<kBlocks, kThreads>>>(floats.data());
  many_values<kThreads><<<1, kThreads>>>(floats.data(), 4);
  many_values<1024><<<1, kThreads>>>(floats.data(), 4);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}
