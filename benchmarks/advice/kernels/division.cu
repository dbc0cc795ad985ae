// Kernels that divide by a run-time value in their hot path, each with a twin that does not.
#include "../../corpus/corpus.cuh"

__global__ void digit_sums_any_base(const unsigned* in, unsigned* out, unsigned base) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = in[i];
  unsigned sum = 0;
  for (int digit = 0; digit < 10; ++digit) {
    sum += value % base;  // <-
    value /= base;        // <-
  }
  out[i] = sum;
}

__global__ void digit_sums_base_8(const unsigned* in, unsigned* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = in[i];
  unsigned sum = 0;
  for (int digit = 0; digit < 10; ++digit) {
    sum += value & 7;
    value >>= 3;
  }
  out[i] = sum;
}

__global__ void generate_modulo(unsigned* out, std::uint64_t modulus, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  std::uint64_t state = scrambled(i);
  for (int step = 0; step < steps; ++step) state = (state * 25214903917 + 11) % modulus;  // <-
  out[i] = state >> 16;
}

__global__ void generate_masked(unsigned* out, std::uint64_t mask, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  std::uint64_t state = scrambled(i);
  for (int step = 0; step < steps; ++step) state = (state * 25214903917 + 11) & mask;
  out[i] = state >> 16;
}

__global__ void density_dividing(const float* samples, float* out, int count, float width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = i * 0x1p-18F;
  float sum = 0;
  for (int j = 0; j < count; ++j) {
    const float u = (x - samples[j]) / width;  // <-
    sum += fmaxf(1 - u * u, 0);
  }
  out[i] = sum;
}

__global__ void density_multiplying(const float* samples, float* out, int count,
                                    float inverse_width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = i * 0x1p-18F;
  float sum = 0;
  for (int j = 0; j < count; ++j) {
    const float u = (x - samples[j]) * inverse_width;
    sum += fmaxf(1 - u * u, 0);
  }
  out[i] = sum;
}

__global__ void ring_average_modulo(const float* in, float* out, int count, int window) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < window; ++k) sum += in[(i + k) % count];  // <-
  out[i] = sum;
}

__global__ void ring_average_masked(const float* in, float* out, int count, int window) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < window; ++k) sum += in[(i + k) & (count - 1)];
  out[i] = sum;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 22;
  constexpr int kRing = 1 << 20;
  constexpr std::uint64_t kModulus = std::uint64_t{1} << 48;
  const auto numbers = random_below<unsigned>(1 << 30, kCount);
  const auto reals = random_reals(kRing);
  const DeviceArray<unsigned> words(kCount);
  const DeviceArray<float> out(kRing);

  cases.run("digits/slow",
            [&] { digit_sums_any_base<<<kCount / 512, 512>>>(numbers.data(), words.data(), 8); });
  cases.run("digits/remedy",
            [&] { digit_sums_base_8<<<kCount / 512, 512>>>(numbers.data(), words.data()); });
  cases.run("generator/slow", [&] { generate_modulo<<<1056, 256>>>(words.data(), kModulus, 48); });
  cases.run("generator/remedy",
            [&] { generate_masked<<<1056, 256>>>(words.data(), kModulus - 1, 48); });
  cases.run("density/slow",
            [&] { density_dividing<<<1056, 256>>>(reals.data(), out.data(), 200, 0.25F); });
  cases.run("density/remedy",
            [&] { density_multiplying<<<1056, 256>>>(reals.data(), out.data(), 200, 4); });
  cases.run("ring/slow", [&] {
    ring_average_modulo<<<kRing / 256, 256>>>(reals.data(), out.data(), kRing, 56);
  });
  cases.run("ring/remedy", [&] {
    ring_average_masked<<<kRing / 256, 256>>>(reals.data(), out.data(), kRing, 56);
  });
}
