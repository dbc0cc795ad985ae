// Kernels whose lanes stride through global memory, each with a coalesced twin.
#include "../../corpus/corpus.cuh"

constexpr int kSide = 4096;
constexpr int kCount = kSide * kSide;

__global__ void blend_down_columns(const float* a, const float* b, float* out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  const int at = row * kSide + column;      // <-
  out[at] = 0.25F * a[at] + 0.75F * b[at];  // <-
}

__global__ void blend_along_rows(const float* a, const float* b, float* out) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int at = row * kSide + column;
  out[at] = 0.25F * a[at] + 0.75F * b[at];
}

constexpr int kRows = 1 << 19;
constexpr int kEntries = 32;

__global__ void ell_by_rows(const float* values, const int* columns, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < kEntries; ++k) {
    sum += values[row * kEntries + k] * x[columns[row * kEntries + k]];  // <-
  }
  y[row] = sum;
}

__global__ void ell_by_columns(const float* values, const int* columns, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < kEntries; ++k) sum += values[k * kRows + row] * x[columns[k * kRows + row]];
  y[row] = sum;
}

__global__ void product_lane_is_row(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[x * n + k] * b[k * n + y];  // <-
  c[x * n + y] = sum;
}

__global__ void product_lane_is_column(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void encrypt_chunks(const unsigned* in, unsigned* out, int per_thread) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * per_thread;
  for (int i = first; i < first + per_thread; ++i) out[i] = in[i] ^ scrambled(i);  // <-
}

__global__ void encrypt_interleaved(const unsigned* in, unsigned* out, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i] ^ scrambled(i);
}

struct Body {
  float position[3], velocity[3], force[3], spin[3];
  float mass, charge, radius, age;
};

__global__ void age_structures(Body* bodies, float dt) {
  bodies[blockIdx.x * blockDim.x + threadIdx.x].age += dt;  // <-
}

__global__ void age_array(float* ages, float dt) {
  ages[blockIdx.x * blockDim.x + threadIdx.x] += dt;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  const auto a = random_reals(kCount);
  const auto b = random_reals(kCount, 1);
  const DeviceArray<float> out(kCount);
  const dim3 block(32, 8);
  const dim3 image(kSide / 32, kSide / 8);

  cases.run("blend/slow",
            [&] { blend_down_columns<<<image, block>>>(a.data(), b.data(), out.data()); });
  cases.run("blend/remedy",
            [&] { blend_along_rows<<<image, block>>>(a.data(), b.data(), out.data()); });
  {
    const auto column = [](size_t row, size_t k) { return (row + 3 * k) % kRows; };
    const auto by_rows =
        filled<int>(kCount, [&](size_t i) { return column(i / kEntries, i % kEntries); });
    const auto by_columns =
        filled<int>(kCount, [&](size_t i) { return column(i % kRows, i / kRows); });
    const auto transposed = filled<float>(kCount, [](size_t i) {
      return (scrambled(i % kRows * kEntries + i / kRows) >> 8) * 0x1p-24F;
    });
    cases.run("ell/slow", [&] {
      ell_by_rows<<<kRows / 256, 256>>>(a.data(), by_rows.data(), b.data(), out.data());
    });
    cases.run("ell/remedy", [&] {
      ell_by_columns<<<kRows / 256, 256>>>(transposed.data(), by_columns.data(), b.data(),
                                           out.data());
    });
  }
  cases.run("product/slow", [&] {
    product_lane_is_row<<<dim3(16, 64), block>>>(a.data(), b.data(), out.data(), 512);
  });
  cases.run("product/remedy", [&] {
    product_lane_is_column<<<dim3(16, 64), block>>>(a.data(), b.data(), out.data(), 512);
  });
  const auto* const words = reinterpret_cast<const unsigned*>(a.data());
  auto* const cipher = reinterpret_cast<unsigned*>(out.data());
  cases.run("cipher/slow", [&] { encrypt_chunks<<<kCount / 32 / 256, 256>>>(words, cipher, 32); });
  cases.run("cipher/remedy",
            [&] { encrypt_interleaved<<<kCount / 32 / 256, 256>>>(words, cipher, kCount); });
  constexpr int kBodies = 1 << 21;
  const DeviceArray<Body> bodies(kBodies);
  const DeviceArray<float> ages(kBodies);
  cases.run("ageing/slow", [&] { age_structures<<<kBodies / 256, 256>>>(bodies.data(), 0.5F); });
  cases.run("ageing/remedy", [&] { age_array<<<kBodies / 256, 256>>>(ages.data(), 0.5F); });
}
