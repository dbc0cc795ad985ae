// Writes a flag for every element, scans all the flags, and scatters.
#include <cstddef>

const int BS = 256;

__global__ void mark(const int* in, int* flags, int n) {
  int i = blockIdx.x * BS + threadIdx.x;
  if (i < n) flags[i] = in[i] > 0;
}

__global__ void scan_local(int* data, int n, int* totals) {
  __shared__ int buf[2][BS];
  int t = threadIdx.x, i = blockIdx.x * BS + t, cur = 0;
  buf[0][t] = i < n ? data[i] : 0;
  __syncthreads();
  for (int d = 1; d < BS; d <<= 1) {
    buf[1 - cur][t] = buf[cur][t] + (t >= d ? buf[cur][t - d] : 0);
    cur = 1 - cur;
    __syncthreads();
  }
  if (i < n) data[i] = buf[cur][t];
  if (t == BS - 1) totals[blockIdx.x] = buf[cur][t];
}

__global__ void add_totals(int* data, int n, const int* totals) {
  int i = (blockIdx.x + 1) * BS + threadIdx.x;
  if (i < n) data[i] += totals[blockIdx.x];
}

__global__ void scatter(const int* in, const int* places, int* out, int* count, int n) {
  int i = blockIdx.x * BS + threadIdx.x;
  if (i < n && in[i] > 0) out[places[i] - 1] = in[i];
  if (i == n - 1) *count = places[i];
}

static void scan_in_place(int* data, int n) {
  int blocks = (n + BS - 1) / BS;
  scan_local<<<blocks, BS>>>(data, n, data + n);
  if (blocks == 1) return;
  scan_in_place(data + n, blocks);
  add_totals<<<blocks - 1, BS>>>(data, n, data + n);
}

void compact(const int* in, size_t n, int* out, int* count, int* scratch) {
  if (n == 0) {
    cudaMemset(count, 0, sizeof(int));
    return;
  }
  int blocks = (n + BS - 1) / BS;
  mark<<<blocks, BS>>>(in, scratch, n);
  scan_in_place(scratch, n);
  scatter<<<blocks, BS>>>(in, scratch, out, count, n);
}
