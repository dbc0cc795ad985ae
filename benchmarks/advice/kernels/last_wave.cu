// Launches whose last few blocks leave most SMs idle, each with a twin that spreads the work
// evenly.
#include "../../corpus/corpus.cuh"

constexpr int kSamples = 30720;

// Every block keeps all the samples in shared memory, so an SM holds one block.
__global__ void resample(const float* samples, float* sums, int count) {
  extern __shared__ float copy[];
  for (int k = threadIdx.x; k < kSamples; k += blockDim.x) copy[k] = samples[k];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    unsigned state = i / 32;
    float sum = 0;
    for (int draw = 0; draw < 32; ++draw) {
      state = state * 1664525 + 1013904223;
      sum += copy[__umulhi(state, kSamples - 32) + i % 32];
    }
    sums[i] = sum;
  }
}

__global__ void potential(const float2* charges, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = i * 0x1p-17F;
  float sum = 0;
  for (int j = 0; j < count; ++j) {
    const float d = charges[j].x - x;
    sum += charges[j].y * rsqrtf(d * d + 0.01F);
  }
  out[i] = sum;
}

__global__ void stretch_keys(unsigned* out, int count, int rounds) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    unsigned key = i;
    for (int round = 0; round < rounds; ++round) key = (key ^ key >> 15) * 0x2c1b3c6d + round;
    out[i] = key;
  }
}

__global__ void standard_map(float* image, int side, int steps) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float angle = x * 0.01F;
  float momentum = y * 0.01F;
  for (int step = 0; step < steps; ++step) {
    momentum += 0.5F * __sinf(angle);
    angle += momentum;
  }
  image[y * side + x] = momentum;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 22;
  constexpr int kBytes = kSamples * sizeof(float);
  const auto in = random_reals(kSamples);
  const DeviceArray<float> out(kCount);
  const DeviceArray<unsigned> keys(kCount);
  const auto* const charges = reinterpret_cast<const float2*>(in.data());
  check(cudaFuncSetAttribute(resample, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));

  cases.run("resample/slow",
            [&] { resample<<<140, 1024, kBytes>>>(in.data(), out.data(), kCount); });
  cases.run("resample/remedy",
            [&] { resample<<<132, 1024, kBytes>>>(in.data(), out.data(), kCount); });
  cases.run("potential/slow", [&] { potential<<<136, 1024>>>(charges, out.data(), 1024); });
  cases.run("potential/remedy", [&] { potential<<<1088, 128>>>(charges, out.data(), 1024); });
  cases.run("keys/slow", [&] { stretch_keys<<<134, 1024>>>(keys.data(), kCount, 56); });
  cases.run("keys/remedy", [&] { stretch_keys<<<132, 1024>>>(keys.data(), kCount, 56); });
  cases.run("orbits/slow",
            [&] { standard_map<<<dim3(12, 12), dim3(32, 32)>>>(out.data(), 384, 1500); });
  cases.run("orbits/remedy",
            [&] { standard_map<<<dim3(12, 96), dim3(32, 4)>>>(out.data(), 384, 1500); });
}
