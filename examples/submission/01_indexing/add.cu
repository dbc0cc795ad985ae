// student_a, lab 1 ex 1
#include <cstddef>

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  size_t idx = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (idx < n) {
    sum[idx] = a[idx] + b[idx];
  }
}

void add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;  // 0 blocks is an error!
  int blockSize = 256;
  int numBlocks = (n + blockSize - 1) / blockSize;
  add_kernel<<<numBlocks, blockSize>>>(a, b, sum, n);
}
