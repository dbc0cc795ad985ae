// Kernels that keep a running sum in global memory, each with a twin that keeps it in a register.
#include "../../corpus/corpus.cuh"

__global__ void product_in_memory(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  c[y * n + x] = 0;
  for (int k = 0; k < n; ++k) c[y * n + x] += a[y * n + k] * b[k * n + x];  // <-
}

__global__ void product_in_register(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void convolve_in_memory(const float* in, const float* weights, float* out, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * width + x] = 0;
  for (int dy = 0; dy < 7; ++dy) {
    for (int dx = 0; dx < 7; ++dx) {
      out[y * width + x] += weights[dy * 7 + dx] * in[(y + dy) * (width + 32) + x + dx];  // <-
    }
  }
}

__global__ void convolve_in_register(const float* in, const float* weights, float* out, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = 0; dy < 7; ++dy) {
    for (int dx = 0; dx < 7; ++dx)
      sum += weights[dy * 7 + dx] * in[(y + dy) * (width + 32) + x + dx];
  }
  out[y * width + x] = sum;
}

__global__ void pull_in_memory(const float* x, const float* y, float* ax, float* ay, int sources) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float my_x = x[i];
  const float my_y = y[i];
  ax[i] = ay[i] = 0;
  for (int j = 0; j < sources; ++j) {
    const float dx = x[j] - my_x;
    const float dy = y[j] - my_y;
    const float inverse = rsqrtf(dx * dx + dy * dy + 0.01F);
    ax[i] += dx * inverse;  // <-
    ay[i] += dy * inverse;  // <-
  }
}

__global__ void pull_in_registers(const float* x, const float* y, float* ax, float* ay,
                                  int sources) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float my_x = x[i];
  const float my_y = y[i];
  float sum_x = 0;
  float sum_y = 0;
  for (int j = 0; j < sources; ++j) {
    const float dx = x[j] - my_x;
    const float dy = y[j] - my_y;
    const float inverse = rsqrtf(dx * dx + dy * dy + 0.01F);
    sum_x += dx * inverse;
    sum_y += dy * inverse;
  }
  ax[i] = sum_x;
  ay[i] = sum_y;
}

__global__ void distance_in_memory(const int* text, const int* pattern, int* distances,
                                   int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  distances[i] = 0;
  for (int k = 0; k < length; ++k) distances[i] += abs(text[i + k] - pattern[k]);  // <-
}

__global__ void distance_in_register(const int* text, const int* pattern, int* distances,
                                     int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < length; ++k) sum += abs(text[i + k] - pattern[k]);
  distances[i] = sum;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 22;
  const auto a = random_reals(kCount);
  const auto b = random_reals(kCount, 1);
  const auto text = random_below(256, kCount);
  const auto pattern = random_below(256, 96, 1);
  const DeviceArray<float> out(kCount);
  const DeviceArray<float> second(kCount);
  const DeviceArray<int> distances(kCount);
  const dim3 block(32, 8);

  cases.run("product/slow", [&] {
    product_in_memory<<<dim3(16, 64), block>>>(a.data(), b.data(), out.data(), 512);
  });
  cases.run("product/remedy", [&] {
    product_in_register<<<dim3(16, 64), block>>>(a.data(), b.data(), out.data(), 512);
  });
  cases.run("convolution/slow", [&] {
    convolve_in_memory<<<dim3(64, 128), block>>>(a.data(), b.data(), out.data(), 2048);
  });
  cases.run("convolution/remedy", [&] {
    convolve_in_register<<<dim3(64, 128), block>>>(a.data(), b.data(), out.data(), 2048);
  });
  cases.run("pull/slow", [&] {
    pull_in_memory<<<1056, 256>>>(a.data(), b.data(), out.data(), second.data(), 160);
  });
  cases.run("pull/remedy", [&] {
    pull_in_registers<<<1056, 256>>>(a.data(), b.data(), out.data(), second.data(), 160);
  });
  cases.run("matching/slow", [&] {
    distance_in_memory<<<4096, 256>>>(text.data(), pattern.data(), distances.data(), 96);
  });
  cases.run("matching/remedy", [&] {
    distance_in_register<<<4096, 256>>>(text.data(), pattern.data(), distances.data(), 96);
  });
}
