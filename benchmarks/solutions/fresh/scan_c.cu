// Reduce, then scan: up to 1,024 blocks, each walking its chunk with an int4 for each thread.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kTile = 4 * kThreads;

__device__ int warp_scan(int value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

// The sum of the values of all earlier threads; total gets that of the whole block.
__device__ int block_before(int value, int& total) {
  __shared__ int warps[kThreads / 32];
  const int scanned = warp_scan(value);
  if (threadIdx.x % 32 == 31) warps[threadIdx.x / 32] = scanned;
  __syncthreads();
  int before = scanned - value;
  total = 0;
  for (unsigned w = 0; w < kThreads / 32; ++w) {
    if (w < threadIdx.x / 32) before += warps[w];
    total += warps[w];
  }
  __syncthreads();
  return before;
}

__device__ int4 load4(const int* in, int i, int n) {
  if (i + 3 < n) return *reinterpret_cast<const int4*>(in + i);
  return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__global__ void chunk_sums(const int* in, int n, int chunk, int* sums) {
  const int begin = blockIdx.x * chunk, end = min(begin + chunk, n);
  int mine = 0;
  for (int i = begin + 4 * threadIdx.x; i < end; i += kTile) {
    const int4 v = load4(in, i, n);
    mine += v.x + v.y + v.z + v.w;
  }
  int total;
  block_before(mine, total);
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

__global__ void scan_chunks(const int* in, int* out, int n, int chunk, const int* sums) {
  int earlier = 0;
  for (unsigned b = threadIdx.x; b < blockIdx.x; b += kThreads) earlier += sums[b];
  int carry;
  block_before(earlier, carry);
  const int begin = blockIdx.x * chunk, end = min(begin + chunk, n);
  for (int tile = begin; tile < end; tile += kTile) {
    const int i = tile + 4 * threadIdx.x;
    int4 v = load4(in, i, n);
    int total;
    v.x += carry + block_before(v.x + v.y + v.z + v.w, total);
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    if (i + 3 < n) {
      *reinterpret_cast<int4*>(out + i) = v;
    } else {
      if (i < n) out[i] = v.x;
      if (i + 1 < n) out[i + 1] = v.y;
      if (i + 2 < n) out[i + 2] = v.z;
    }
    carry += total;
  }
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  if (n == 0) return;
  const int tiles = (n + kTile - 1) / kTile;
  const int chunk = (tiles + 1023) / 1024 * kTile;
  const int blocks = (n + chunk - 1) / chunk;
  chunk_sums<<<blocks, kThreads>>>(in, n, chunk, scratch);
  scan_chunks<<<blocks, kThreads>>>(in, out, n, chunk, scratch);
}
