// Latency-bound kernels of which an SM holds few warps, each with a twin of which it holds many.
#include "../../corpus/corpus.cuh"

// The tile has room for blocks of up to kCapacity - 2 threads.
template <int kCapacity>
__global__ void blur(const float* in, float* out) {
  __shared__ float tile[kCapacity];  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i];
  if (threadIdx.x < 2) tile[blockDim.x + threadIdx.x] = in[i + blockDim.x];
  __syncthreads();
  out[i] = 0.25F * (tile[threadIdx.x] + 2 * tile[threadIdx.x + 1] + tile[threadIdx.x + 2]);
}

__global__ void follow_links(const int* next, int* ends, int hops) {
  extern __shared__ int paths[];  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int node = i;
  for (int hop = 0; hop < hops; ++hop) {
    node = next[node];
    paths[hop * blockDim.x + threadIdx.x] = node;
  }
  ends[i] = node + paths[node % hops * blockDim.x + threadIdx.x];
}

template <int kCapacity>
__global__ void count_labels(const int* labels, int* counts, int per_thread) {
  __shared__ int bins[kCapacity];  // <-
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int k = 0; k < per_thread; ++k)
    atomicAdd(&bins[labels[(blockIdx.x * per_thread + k) * 128 + threadIdx.x]], 1);
  __syncthreads();
  counts[blockIdx.x * blockDim.x + threadIdx.x] = bins[threadIdx.x];
}

// The optional filter is never asked for, but its registers are allotted all the same.
template <bool kCanFilter>
__global__ void look_up(const float* table, const int* ids, float* out, int passes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = table[ids[i]];
  if (kCanFilter && passes > 0) {
    float window[160];  // <-
#pragma unroll
    for (int k = 0; k < 160; ++k) window[k] = table[k] * value;  // <-
    for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
      for (int k = 0; k < 160; ++k) window[k] = 0.5F * window[k] + window[(k + 1) % 160];  // <-
    }
    value = window[0];
  }
  out[i] = value;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 24;
  constexpr int kNodes = 1 << 20;
  constexpr int kLongestPathsBytes = 200 * 128 * sizeof(int);
  constexpr int kHops = 12;
  const auto in = random_reals(kCount + 2);
  const auto next = filled<int>(
      8 * kNodes, [](size_t i) { return scrambled(i / 32) % (kNodes / 4) * 32 + i % 32; });
  const auto labels = random_below(128, kCount);
  const DeviceArray<float> out(kCount);
  const DeviceArray<int> results(kCount / 4);
  check(cudaFuncSetAttribute(follow_links, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             kLongestPathsBytes));

  cases.run("blur/slow", [&] { blur<12000><<<kCount / 192, 192>>>(in.data(), out.data()); });
  cases.run("blur/remedy", [&] { blur<194><<<kCount / 192, 192>>>(in.data(), out.data()); });
  cases.run("links/slow", [&] {
    follow_links<<<kNodes / 128, 128, kLongestPathsBytes>>>(next.data(), results.data(), kHops);
  });
  cases.run("links/remedy", [&] {
    follow_links<<<kNodes / 128, 128, kHops * 128 * sizeof(int)>>>(next.data(), results.data(),
                                                                   kHops);
  });
  cases.run("labels/slow",
            [&] { count_labels<12288><<<kCount / 512, 128>>>(labels.data(), results.data(), 4); });
  cases.run("labels/remedy",
            [&] { count_labels<128><<<kCount / 512, 128>>>(labels.data(), results.data(), 4); });
  cases.run("lookup/slow", [&] {
    look_up<true><<<8 * kNodes / 256, 256>>>(in.data(), next.data(), out.data(), 0);
  });
  cases.run("lookup/remedy", [&] {
    look_up<false><<<8 * kNodes / 256, 256>>>(in.data(), next.data(), out.data(), 0);
  });
}
