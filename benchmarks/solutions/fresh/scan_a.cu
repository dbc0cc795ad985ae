// A Hillis-Steele scan in each block, a recursive scan of the totals, and a pass that adds them.
#include <cstddef>

const int B = 512;

__global__ void scan_blocks(const int* in, int* out, int n, int* totals) {
  __shared__ int s[B];
  int t = threadIdx.x;
  int i = blockIdx.x * B + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int d = 1; d < B; d *= 2) {
    int other = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += other;
    __syncthreads();
  }
  if (i < n) out[i] = s[t];
  if (t == B - 1) totals[blockIdx.x] = s[t];
}

__global__ void add_offsets(int* out, int n, const int* totals) {
  int i = blockIdx.x * B + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += totals[blockIdx.x - 1];
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  if (n == 0) return;
  int blocks = (n + B - 1) / B;
  scan_blocks<<<blocks, B>>>(in, out, n, scratch);
  if (blocks > 1) {
    scan(scratch, scratch, blocks, scratch + blocks);
    add_offsets<<<blocks, B>>>(out, n, scratch);
  }
}
