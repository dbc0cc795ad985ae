// Undefined values, stray pointers, and calls of the runtime that fail.
#include <cassert>

#include "cases.cuh"

// Slots from `filled` on are loaded and shuffled, but reach lane 0 only if `half` is too large.
__global__ void partial_sum(int* out, int filled, int half) {
  __shared__ int s[32];
  if (threadIdx.x < filled) s[threadIdx.x] = 1;
  __syncthreads();
  int value = s[threadIdx.x];  // <- undefined_in_result
  for (; half > 0; half /= 2) value += __shfl_down_sync(~0U, value, half);
  if (threadIdx.x == 0) *out = value;
}
CASE(undefined_but_unused, silent) {
  const Ints out({0});
  partial_sum<<<1, 32>>>(out.data(), 8, 4);
  return out.read()[0] == 8;
}
CASE(undefined_in_result, uninitialized_read) {
  const Ints out({0});
  partial_sum<<<1, 32>>>(out.data(), 8, 8);
  return true;
}

__global__ void short_warp(int* out) {
  int value = 1;
  for (int half = 16; half > 0; half /= 2)
    value += __shfl_down_sync(~0U, value, half);  // <- absent_lane
  if (threadIdx.x == 0) *out = value;
}
CASE(absent_lane, warp_mask) {
  const Ints out({0});
  short_warp<<<1, 20>>>(out.data());
  return true;
}

__global__ void histogram(int* out) {
  __shared__ int bins[4];
  atomicAdd(&bins[threadIdx.x % 4], 1);  // <- bins_not_zeroed
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x];
}
CASE(bins_not_zeroed, uninitialized_read) {
  const Ints out(repeated(4, 0));
  histogram<<<1, 32>>>(out.data());
  return true;
}

__global__ void copy(const int* from, int* to) {
  to[threadIdx.x] = from[threadIdx.x];  // <- copied_too_few after_free
}
CASE(copied_too_few, uninitialized_read) {
  const Ints to(repeated(32, 0));
  int* from = nullptr;
  check(cudaMalloc(&from, 32 * sizeof(int)));
  check(cudaMemcpy(from, to.data(), 32, cudaMemcpyDeviceToDevice));
  copy<<<1, 32>>>(from, to.data());
  return true;
}
CASE(after_free, bad_pointer) {
  const int* stale = Ints(repeated(32, 0)).data();
  const Ints to(repeated(32, 0));
  copy<<<1, 32>>>(stale, to.data());
  return true;
}

__global__ void two_arrays(int* out, int index) {
  __shared__ int first[32], second[32];
  first[threadIdx.x] = second[threadIdx.x] = 1;
  __syncthreads();
  *out = first[index] + second[0];  // <- into_next_array
}
CASE(into_next_array, out_of_bounds) {
  const Ints out({0});
  two_arrays<<<1, 32>>>(out.data(), 32);
  return true;
}

__global__ void positive(const int* v) { assert(*v > 0); }  // <- failed_assert
CASE(failed_assert, assertion) {
  const Ints v({0});
  positive<<<1, 1>>>(v.data());
  return true;
}

CASE(block_too_large, bad_launch) {
  copy<<<1, dim3(64, 32)>>>(nullptr, nullptr);  // <- block_too_large
  return cudaGetLastError() != cudaSuccess;
}
CASE(copy_reversed, api_error) {
  int host = 0;
  const Ints device({1});
  return cudaMemcpy(&host, device.data(), 4, cudaMemcpyHostToDevice) != 0;  // <- copy_reversed
}
CASE(copy_too_long, api_error) {
  int host[2];
  const Ints device({1});
  return cudaMemcpy(host, device.data(), 8, cudaMemcpyDeviceToHost) != 0;  // <- copy_too_long
}

// The word's top byte is never written.
__global__ void use_bytes(unsigned* out, unsigned mask) {
  __shared__ unsigned word;
  if (threadIdx.x < 3) reinterpret_cast<char*>(&word)[threadIdx.x] = 1;
  __syncthreads();
  const unsigned sums = word + 0x01010101;  // <- unwritten_byte_counted
  *out = __popc(sums >> 8 & mask);
}
bool counts_bytes(unsigned mask) {
  const DeviceArray<unsigned> out(1);
  use_bytes<<<1, 4>>>(out.data(), mask);
  return out.read()[0] == 2;
}
CASE(unwritten_byte_masked, silent) { return counts_bytes(0xffff); }
CASE(unwritten_byte_counted, uninitialized_read) { return counts_bytes(0xffffff); }

// Two names for the dynamic shared memory are fine if they take turns.
__global__ void take_turns(int* out) {
  extern __shared__ int wholes[];
  extern __shared__ float reals[];
  wholes[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int other = wholes[31 - threadIdx.x];
  __syncthreads();
  reals[threadIdx.x] = other;
  __syncthreads();
  out[threadIdx.x] = reals[31 - threadIdx.x];
}
CASE(dynamic_arrays_take_turns, silent) {
  const Ints out(32);
  take_turns<<<1, 32, 128>>>(out.data());
  return out.read()[5] == 5;
}

__global__ void performance_counter(unsigned* out) {
  asm("mov.u32 %0, %%pm0;" : "=r"(*out));  // <- unknown_register
}
CASE(unknown_register, unsupported) {
  const DeviceArray<unsigned> out({0});
  performance_counter<<<1, 32>>>(out.data());
  return true;
}
