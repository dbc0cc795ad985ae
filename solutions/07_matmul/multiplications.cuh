// The limit of both exercises in float.
#pragma once

constexpr int kChains = 64;

__global__ void multiply_kernel(float* out, int rounds) {
  float chains[kChains];
  for (int i = 0; i < kChains; ++i) chains[i] = threadIdx.x + i;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) {
    for (float& value : chains) value = value * value + 0.25F;
  }
  float sum = 0;
  for (const float value : chains) sum += value;
  if (sum < 0) *out = sum;  // never, but it keeps the work
}

inline void only_multiply(float* out, size_t multiplications) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  multiply_kernel<<<sms, 256>>>(out, multiplications / (size_t{256} * kChains * sms));
}
