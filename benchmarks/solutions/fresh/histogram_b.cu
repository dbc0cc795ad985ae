// Shared counters, and single bytes in a grid-stride loop on 600 blocks of 192.
#include <cstddef>
#include <cstdint>

__global__ void histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  __shared__ unsigned bins[256];
  for (int b = threadIdx.x; b < 256; b += blockDim.x) bins[b] = 0;
  __syncthreads();
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    atomicAdd(&bins[in[i]], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x) {
    if (bins[b] != 0) atomicAdd(&counts[b], bins[b]);
  }
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned));
  histogram_kernel<<<600, 192>>>(in, n, counts);
}
