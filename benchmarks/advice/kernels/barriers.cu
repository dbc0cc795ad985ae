// Kernels with more barriers than they need, each with a twin that has few.
#include "../../corpus/corpus.cuh"

template <bool kAfterEveryTerm>
__global__ void tiled_product(const float* a, const float* b, float* c, int n) {
  __shared__ float left[32][32];
  __shared__ float right[32][32];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += 32) {
    left[threadIdx.y][threadIdx.x] = a[y * n + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + x];
    __syncthreads();
    for (int k = 0; k < 32; ++k) {
      sum += left[threadIdx.y][k] * right[k][threadIdx.x];
      if (kAfterEveryTerm) __syncthreads();  // <-
    }
    if (!kAfterEveryTerm) __syncthreads();
  }
  c[y * n + x] = sum;
}

__global__ void sum_by_levels(const int* in, int* sums) {
  __shared__ int partial[1024];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();  // <-
  for (unsigned half = 512; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();  // <-
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void sum_in_one_warp(const int* in, int* sums) {
  __shared__ int partial[1024];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  int sum = 0;
  for (int k = 0; k < 32; ++k) sum += partial[k * 32 + threadIdx.x];
  sum = __reduce_add_sync(~0U, sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void nearest_staging_one(const float* points, const float* sites, float* out,
                                    int count) {
  __shared__ float site;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float point = points[i];
  float nearest = 1;
  for (int j = 0; j < count; ++j) {
    if (threadIdx.x == 0) site = sites[j];
    __syncthreads();  // <-
    nearest = fminf(nearest, fabsf(point - site));
    __syncthreads();  // <-
  }
  out[i] = nearest;
}

__global__ void nearest_staging_all(const float* points, const float* sites, float* out,
                                    int count) {
  __shared__ float staged[512];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float point = points[i];
  if (static_cast<int>(threadIdx.x) < count) staged[threadIdx.x] = sites[threadIdx.x];
  __syncthreads();
  float nearest = 1;
  for (int j = 0; j < count; ++j) nearest = fminf(nearest, fabsf(point - staged[j]));
  out[i] = nearest;
}

// Each warp diffuses a ring of 32 cells that no other warp reads.
template <bool kWholeBlock>
__global__ void diffuse_rings(const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float heat = in[i];
  for (int step = 0; step < steps; ++step) {
    const float next = __shfl_sync(~0U, heat, (threadIdx.x + 1) % 32);
    if (kWholeBlock) __syncthreads();  // <-
    heat = 0.5F * (heat + next);
    if (kWholeBlock) __syncthreads();  // <-
  }
  out[i] = heat;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 23;
  const auto a = random_reals(1 << 20);
  const auto b = random_reals(1 << 20, 1);
  const auto numbers = random_below(100, kCount);
  const DeviceArray<float> out(1 << 20);
  const DeviceArray<int> sums(kCount / 1024);

  cases.run("product/slow", [&] {
    tiled_product<true><<<dim3(16, 16), dim3(32, 32)>>>(a.data(), b.data(), out.data(), 512);
  });
  cases.run("product/remedy", [&] {
    tiled_product<false><<<dim3(16, 16), dim3(32, 32)>>>(a.data(), b.data(), out.data(), 512);
  });
  cases.run("reduction/slow",
            [&] { sum_by_levels<<<kCount / 1024, 1024>>>(numbers.data(), sums.data()); });
  cases.run("reduction/remedy",
            [&] { sum_in_one_warp<<<kCount / 1024, 1024>>>(numbers.data(), sums.data()); });
  cases.run("nearest/slow",
            [&] { nearest_staging_one<<<528, 512>>>(a.data(), b.data(), out.data(), 256); });
  cases.run("nearest/remedy",
            [&] { nearest_staging_all<<<528, 512>>>(a.data(), b.data(), out.data(), 256); });
  cases.run("rings/slow", [&] { diffuse_rings<true><<<264, 1024>>>(a.data(), out.data(), 500); });
  cases.run("rings/remedy",
            [&] { diffuse_rings<false><<<264, 1024>>>(a.data(), out.data(), 500); });
}
