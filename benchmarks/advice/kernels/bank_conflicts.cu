// Kernels whose lanes meet in a bank of shared memory, each with a twin whose lanes do not.
#include "../../corpus/corpus.cuh"

template <int kPitch>
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][kPitch];
  for (int j = 0; j < 32; j += 8)
    tile[threadIdx.x][threadIdx.y + j] =                                              // <-
        in[(blockIdx.y * 32 + threadIdx.y + j) * n + blockIdx.x * 32 + threadIdx.x];  // <-
  __syncthreads();
  for (int j = 0; j < 32; j += 8)
    out[(blockIdx.x * 32 + threadIdx.y + j) * n + blockIdx.y * 32 + threadIdx.x] =
        tile[threadIdx.y + j][threadIdx.x];
}

template <int kPitch>
__global__ void gram_matrix(const float* a, float* c, int n) {
  __shared__ float left[32][32];
  __shared__ float right[32][kPitch];
  const int row = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += 32) {
    left[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = a[(blockIdx.x * 32 + threadIdx.y) * n + first + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += left[threadIdx.y][k] * right[threadIdx.x][k];  // <-
    __syncthreads();
  }
  c[row * n + blockIdx.x * 32 + threadIdx.x] = sum;
}

// Each of 128 threads counts in 32 bins of its own.
template <int kThreadStride, int kBinStride>
__global__ void private_histograms(const std::uint8_t* values, int* counts, int count) {
  __shared__ int bins[128 * 32];
  int* const mine = bins + threadIdx.x * kThreadStride;
  for (int bin = 0; bin < 32; ++bin) mine[bin * kBinStride] = 0;  // <-
  const auto* const quads = reinterpret_cast<const uchar4*>(values);
#pragma unroll 4
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 4; i += gridDim.x * blockDim.x) {
    const uchar4 quad = quads[i];
    ++mine[quad.x / 8 * kBinStride];  // <-
    ++mine[quad.y / 8 * kBinStride];  // <-
    ++mine[quad.z / 8 * kBinStride];  // <-
    ++mine[quad.w / 8 * kBinStride];  // <-
  }
  for (int bin = 0; bin < 32; ++bin)
    counts[(bin * gridDim.x + blockIdx.x) * 128 + threadIdx.x] = mine[bin * kBinStride];  // <-
}

// A block of 128 threads takes the running sums of 128 rows.
template <int kPitch>
__global__ void scan_rows(const float* in, float* out, int length) {
  __shared__ float rows[128][kPitch];
  const int first = blockIdx.x * 128 * 32;
  for (int i = threadIdx.x; i < 128 * 32; i += 128) rows[i / 32][i % 32] = in[first + i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < length; ++k) {
    sum += rows[threadIdx.x][k];  // <-
    rows[threadIdx.x][k] = sum;   // <-
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 128 * 32; i += 128) out[first + i] = rows[i / 32][i % 32];
}

// Each thread steps a ring of 16 cells of its own.
template <int kPitch>
__global__ void diffuse_rings(const float* in, float* out, int cells, int steps) {
  __shared__ float rings[256][kPitch];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float* const ring = rings[threadIdx.x];
  for (int k = 0; k < cells; ++k) ring[k] = in[k * gridDim.x * blockDim.x + i];
  for (int step = 0; step < steps; ++step) {
    for (int k = 0; k < cells; ++k) {
      ring[k] = 0.5F * (ring[(k + 5) & 15] + ring[(k + 11) & 15]);  // <-
    }
  }
  for (int k = 0; k < cells; ++k) out[k * gridDim.x * blockDim.x + i] = ring[k];
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 24;
  const auto in = random_reals(kCount);
  const DeviceArray<float> out(kCount);
  // Mostly dark pixels.
  const auto pixels = filled<std::uint8_t>(2 * kCount, [](size_t i) {
    return scrambled(i) % 16 == 0 ? scrambled(i, 1) % 256 : scrambled(i, 1) % 8;
  });
  const DeviceArray<int> counts(1056 * 128 * 32);

  cases.run("transpose/slow",
            [&] { transpose<32><<<dim3(128, 128), dim3(32, 8)>>>(in.data(), out.data(), 4096); });
  cases.run("transpose/remedy",
            [&] { transpose<33><<<dim3(128, 128), dim3(32, 8)>>>(in.data(), out.data(), 4096); });
  cases.run("gram/slow",
            [&] { gram_matrix<32><<<dim3(16, 16), dim3(32, 32)>>>(in.data(), out.data(), 512); });
  cases.run("gram/remedy",
            [&] { gram_matrix<33><<<dim3(16, 16), dim3(32, 32)>>>(in.data(), out.data(), 512); });
  cases.run("histogram/slow", [&] {
    private_histograms<32, 1><<<1056, 128>>>(pixels.data(), counts.data(), 2 * kCount);
  });
  cases.run("histogram/remedy", [&] {
    private_histograms<1, 128><<<1056, 128>>>(pixels.data(), counts.data(), 2 * kCount);
  });
  cases.run("row_scan/slow", [&] { scan_rows<32><<<2048, 128>>>(in.data(), out.data(), 32); });
  cases.run("row_scan/remedy", [&] { scan_rows<33><<<2048, 128>>>(in.data(), out.data(), 32); });
  cases.run("rings/slow", [&] { diffuse_rings<16><<<1056, 256>>>(in.data(), out.data(), 16, 8); });
  cases.run("rings/remedy",
            [&] { diffuse_rings<17><<<1056, 256>>>(in.data(), out.data(), 16, 8); });
}
