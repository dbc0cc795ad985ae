// The kernels of the model's tests, which run from the PTX and the listing beside this file. After
// a change, run `renew`. A `// <-` names the cause that its line is to be blamed for.
constexpr int kStride = 9;
constexpr int kTreeThreads = 256;
constexpr int kWeights = 7;
constexpr int kBins = 13;

__constant__ float weights[kWeights];

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" __global__ void coalesced_copy(const int* in, int* out, int n) {
  const int i = thread_index();
  if (i < n) out[i] = in[i];
}

extern "C" __global__ void strided_copy(const int* in, int* out, int n) {
  const int i = thread_index() * kStride;
  if (i < n) out[i] = in[i];
}

extern "C" __global__ void divergent_loop(const int* in, int* out, int n) {
  const int i = thread_index();
  if (i >= n) return;
  unsigned value = in[i];
#pragma unroll 1
  for (int step = 0; step < (i & 7); ++step) value = value * 3 + 1;
  out[i] = value;
}

// Launched with 33 threads a block, so every other warp has one lane.
extern "C" __global__ void tail_warps(const int* in, int* out, int n) {
  const int i = thread_index();
  if (i < n) out[i] = in[i] + 1;
}

// The strided index puts ever more lanes on one bank.
extern "C" __global__ void conflicting_tree(const int* in, int* out, int n) {
  __shared__ int sums[kTreeThreads];
  const int i = thread_index();
  sums[threadIdx.x] = i < n ? in[i] : 0;
  for (int step = 1; step < kTreeThreads; step *= 2) {
    __syncthreads();
    const int at = 2 * step * threadIdx.x;
    if (at < kTreeThreads) sums[at] += sums[at + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

extern "C" __global__ void shuffled_sum(const int* in, int* out, int n) {
  const int i = thread_index();
  int sum = i < n ? in[i] : 0;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (i % 32 == 0) out[i / 32] = sum;
}

// One read is the same for the whole warp, and one differs from lane to lane.
extern "C" __global__ void constant_reads(const int* in, int* out, int n) {
  const int i = thread_index();
  if (i < n) out[i] = in[i] * weights[blockIdx.x % kWeights] + weights[i % kWeights];
}

extern "C" __global__ void atomic_histogram(const int* in, int* out, int n) {
  __shared__ int bins[kBins];
  if (threadIdx.x < kBins) bins[threadIdx.x] = 0;
  __syncthreads();
  const int i = thread_index();
  if (i < n) atomicAdd(&bins[in[i] % kBins], 1);
  __syncthreads();
  if (threadIdx.x < kBins) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

__device__ __noinline__ double horner(double x) { return (0.25 * x + 0.5) * x + 1; }

extern "C" __global__ void divisions_and_doubles(const int* in, int* out, int n) {
  const int i = thread_index();
  if (i < n) out[i] = n / (in[i] + 1) + 1e3f / (in[i] + 2) + horner(in[i]) / n;
}

extern "C" __global__ void load_strided(const int* in, int* out, int n) {
  if (in[thread_index() * n] == -1) *out = 1;  // <- uncoalesced
}

extern "C" __global__ void load_wrapping(const int* in, int* out, int n) {
  if (in[thread_index() & (n - 1)] == -1) *out = 1;
}

// The store comes after a long loop of good loads.
extern "C" __global__ void store_strided(const int* in, int* out, int n) {
  int sum = 0;
  for (int k = 0; k < (n > 8 ? 2000 : 0) && blockIdx.x == 0; ++k) sum += in[k * 32 + threadIdx.x];
  out[thread_index() * n] = sum;  // <- uncoalesced
}

extern "C" __global__ void gather(const int* in, int* out, int) {
  out[thread_index()] = in[in[thread_index()]];
}

// nvcc unrolls this loop four times, and ptxas unrolls that four times again.
extern "C" __global__ void sum_columns(const int* in, int* out, int n) {
  int sum = 0;
  for (int row = 0; row < n; ++row) sum += in[row * 32 + threadIdx.x];
  out[threadIdx.x] = sum;
}

// ptxas keeps the table in registers, and picks an entry by comparing the index with each place.
extern "C" __global__ void add_neighbours(const int* in, int* out, int n) {
  constexpr int offsets[] = {-7, -5, -2, -1, 1, 3, 4, 8};
  int sum = 0;
  for (int k = 0; k < n; ++k) {
    const int x = static_cast<int>(threadIdx.x) + offsets[k];
    if (x >= 0 && x < 64) sum += in[x];
  }
  out[threadIdx.x] = sum;
}

extern "C" __global__ void one_busy_block(const int*, int* out, int n) {
  int value = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < (blockIdx.x == n ? 50000 : 0); ++i) value = value * value + i;
  out[thread_index()] = value;
}

extern "C" __global__ void draw_tickets(const int*, int* out, int) {
  if (thread_index() > 0) out[thread_index()] = atomicAdd(out, 1);
}

extern "C" __global__ void float_atomics(const int* in, int* out, int) {
  atomicAdd(reinterpret_cast<float*>(out), in[thread_index()]);  // <- atomic-contention
}

extern "C" __global__ void multiply_floats(const int* in, int* out, int n) {
  float value = in[thread_index()];
#pragma unroll 16
  for (int i = 0; i < 16 * n; ++i) value = value * value + 1;
  out[thread_index()] = value;
}

extern "C" __global__ void multiply_doubles(const int* in, int* out, int n) {
  float value = in[thread_index()];
#pragma unroll 4
  for (int i = 0; i < 4 * n; ++i) value = value * 0.3 + 1;  // <- doubles
  out[thread_index()] = value;
}

extern "C" __global__ void take_remainders(const int* in, int* out, int n) {
  int value = in[thread_index()];
#pragma unroll 1
  for (int i = 0; i < n; ++i) value += 1000003 % (value | 1);  // <- division
  out[thread_index()] = value;
}

extern "C" __global__ void count_in_array(const int* in, int* out, int n) {
  int counts[64] = {};
#pragma unroll 1
  for (int i = 0; i < n; ++i) ++counts[(threadIdx.x + 7 * i) % 64];  // <- spills
  out[thread_index()] = counts[in[thread_index()] % 64];
}

extern "C" __global__ void sum_in_global(const int* in, int* out, int n) {
#pragma unroll 1
  for (int i = 0; i < n; ++i) out[thread_index()] += in[i * 32 + threadIdx.x];  // <- global-sum
}

extern "C" __global__ void load_in_turn(const int* in, int* out, int n) {
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    sum += in[i * gridDim.x * blockDim.x + thread_index()];  // <- serial-loads
  }
  out[thread_index()] = sum;
}

extern "C" __global__ void read_one_bank(const int*, int* out, int n) {
  __shared__ int cells[32 * 32];
  for (int i = threadIdx.x; i < 32 * 32; i += blockDim.x) cells[i] = i;
  __syncthreads();
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) sum += cells[threadIdx.x % 32 * 32 + i % 32];  // <- bank-conflicts
  out[thread_index()] = sum;
}

extern "C" __global__ void odd_lanes_work(const int*, int* out, int n) {
  unsigned value = threadIdx.x;
  const int rounds = threadIdx.x % 2 * n;
#pragma unroll 1
  for (int i = 0; i < rounds; ++i) value = (value ^ value >> 7) * 0x9e3779b9;  // <- divergence
  out[thread_index()] = value;
}
