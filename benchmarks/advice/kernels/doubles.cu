// Kernels that compute in double by accident, each with a twin that stays in float.
#include "../../corpus/corpus.cuh"

__global__ void logistic_double(const float* rates, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float rate = 2 + rates[i];
  float x = 0.5F;
  for (int step = 0; step < steps; ++step) x = rate * x * (1.0 - x);  // <-
  out[i] = x;
}

__global__ void logistic_float(const float* rates, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float rate = 2 + rates[i];
  float x = 0.5F;
  for (int step = 0; step < steps; ++step) x = rate * x * (1.0F - x);
  out[i] = x;
}

__global__ void springs_double(const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  float v = 0;
  for (int step = 0; step < steps; ++step) {
    v = 0.999 * v - 0.01 * x;  // <-
    x += 0.01 * v;             // <-
  }
  out[i] = x;
}

__global__ void springs_float(const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  float v = 0;
  for (int step = 0; step < steps; ++step) {
    v = 0.999F * v - 0.01F * x;
    x += 0.01F * v;
  }
  out[i] = x;
}

__global__ void potential_double(const float2* charges, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = i * 0x1p-18F;
  float sum = 0;
  for (int j = 0; j < count; ++j) {
    const float2 charge = charges[j];
    const float d = charge.x - x;
    sum += charge.y * rsqrt(d * d + 0.01);  // <-
  }
  out[i] = sum;
}

__global__ void potential_float(const float2* charges, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = i * 0x1p-18F;
  float sum = 0;
  for (int j = 0; j < count; ++j) {
    const float2 charge = charges[j];
    const float d = charge.x - x;
    sum += charge.y * rsqrtf(d * d + 0.01F);
  }
  out[i] = sum;
}

__global__ void decay_filter_double(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum = 0.9 * sum + in[i + k];  // <-
  out[i] = sum;
}

__global__ void decay_filter_float(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum = 0.9F * sum + in[i + k];
  out[i] = sum;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 22;
  const auto in = random_reals(kCount + 32);
  const DeviceArray<float> out(kCount);
  const auto* const charges = reinterpret_cast<const float2*>(in.data());

  cases.run("logistic/slow", [&] { logistic_double<<<4096, 256>>>(in.data(), out.data(), 100); });
  cases.run("logistic/remedy", [&] { logistic_float<<<4096, 256>>>(in.data(), out.data(), 100); });
  cases.run("springs/slow", [&] { springs_double<<<4096, 128>>>(in.data(), out.data(), 120); });
  cases.run("springs/remedy", [&] { springs_float<<<4096, 128>>>(in.data(), out.data(), 120); });
  cases.run("potential/slow", [&] { potential_double<<<1056, 256>>>(charges, out.data(), 128); });
  cases.run("potential/remedy", [&] { potential_float<<<1056, 256>>>(charges, out.data(), 128); });
  cases.run("filter/slow",
            [&] { decay_filter_double<<<kCount / 256, 256>>>(in.data(), out.data()); });
  cases.run("filter/remedy",
            [&] { decay_filter_float<<<kCount / 256, 256>>>(in.data(), out.data()); });
}
