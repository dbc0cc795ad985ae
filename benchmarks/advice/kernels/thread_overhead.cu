// Kernels with a costly set-up and one element for each thread, each with a grid-stride twin.
#include "../../corpus/corpus.cuh"

struct Rotation {
  float xx, xy, yx, yy;
};

__device__ Rotation view(float yaw, float pitch, float roll) {
  const float a = cosf(yaw), b = sinf(yaw);                     // <-
  const float c = cosf(pitch), d = sinf(pitch);                 // <-
  const float e = cosf(roll), f = sinf(roll);                   // <-
  return {a * c, a * d * f - b * e, b * c, b * d * f + a * e};  // <-
}

__global__ void project_one(const float2* in, float2* out, float yaw, float pitch, float roll) {
  const Rotation r = view(yaw, pitch, roll);  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 p = in[i];
  out[i] = {r.xx * p.x + r.xy * p.y, r.yx * p.x + r.yy * p.y};
}

__global__ void project_many(const float2* __restrict__ in, float2* __restrict__ out, float yaw,
                             float pitch, float roll, int count) {
  const Rotation r = view(yaw, pitch, roll);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const float2 p = in[i];
    out[i] = {r.xx * p.x + r.xy * p.y, r.yx * p.x + r.yy * p.y};
  }
}

__device__ unsigned derive_key(unsigned key) {
  for (int round = 0; round < 64; ++round) key = (key ^ key >> 15) * 0x2c1b3c6d + round;  // <-
  return key;
}

__global__ void encrypt_one(const unsigned* in, unsigned* out, const unsigned* password) {
  const unsigned key = derive_key(*password);  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] ^ scrambled(i, key);
}

__global__ void encrypt_many(const unsigned* in, unsigned* out, const unsigned* password,
                             int count) {
  const unsigned key = derive_key(*password);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i] ^ scrambled(i, key);
}

__device__ float total_of(const float* weights, int count) {
  float total = 0;
  for (int k = 0; k < count; ++k) total += weights[k];  // <-
  return total;
}

__global__ void scale_one(const float* in, const float* weights, float* out) {
  const float total = total_of(weights, 96);  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * total;
}

__global__ void scale_many(const float* in, const float* weights, float* out, int count) {
  const float total = total_of(weights, 96);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i] * total;
}

__device__ void fill_curve(float* curve, float gamma) {
  for (int k = threadIdx.x; k < 512; k += 256) curve[k] = powf(k * (1.0F / 511), gamma);  // <-
  __syncthreads();
}

__global__ void correct_one(const unsigned* levels, float* out, float gamma) {
  __shared__ float curve[512];
  fill_curve(curve, gamma);  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = curve[levels[i]];
}

__global__ void correct_many(const unsigned* levels, float* out, float gamma, int count) {
  __shared__ float curve[512];
  fill_curve(curve, gamma);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = curve[levels[i]];
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 22;
  const auto in = random_reals(2 * kCount);
  const auto weights = random_reals(96, 1);
  const auto words = random_below<unsigned>(512, kCount);
  const DeviceArray<float> out(2 * kCount);
  const DeviceArray<unsigned> cipher(kCount);
  const auto* const points = reinterpret_cast<const float2*>(in.data());
  auto* const projected = reinterpret_cast<float2*>(out.data());

  cases.run("projection/slow",
            [&] { project_one<<<kCount / 256, 256>>>(points, projected, 0.3F, 0.5F, 0.7F); });
  cases.run("projection/remedy",
            [&] { project_many<<<1056, 256>>>(points, projected, 0.3F, 0.5F, 0.7F, kCount); });
  cases.run("cipher/slow",
            [&] { encrypt_one<<<kCount / 256, 256>>>(words.data(), cipher.data(), words.data()); });
  cases.run("cipher/remedy", [&] {
    encrypt_many<<<1056, 256>>>(words.data(), cipher.data(), words.data(), kCount);
  });
  cases.run("scaling/slow",
            [&] { scale_one<<<kCount / 256, 256>>>(in.data(), weights.data(), out.data()); });
  cases.run("scaling/remedy",
            [&] { scale_many<<<1056, 256>>>(in.data(), weights.data(), out.data(), kCount); });
  cases.run("gamma/slow",
            [&] { correct_one<<<kCount / 256, 256>>>(words.data(), out.data(), 2.2F); });
  cases.run("gamma/remedy",
            [&] { correct_many<<<1056, 256>>>(words.data(), out.data(), 2.2F, kCount); });
}
