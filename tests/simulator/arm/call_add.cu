// Calls the `add` of lab 01 from a handout, whose host code was compiled for Arm.
#include <numeric>
#include <vector>

void add(const float* a, const float* b, float* sum, size_t n);

int main() {
  constexpr size_t kCount = 1001;
  constexpr size_t kBytes = kCount * sizeof(float);
  std::vector<float> values(kCount);
  std::iota(values.begin(), values.end(), 0.0F);
  float* in = nullptr;
  float* sum = nullptr;
  if (cudaMalloc(&in, kBytes) != cudaSuccess || cudaMalloc(&sum, kBytes) != cudaSuccess ||
      cudaMemcpy(in, values.data(), kBytes, cudaMemcpyHostToDevice) != cudaSuccess)
    return 1;
  add(in, in, sum, kCount);
  if (cudaMemcpy(values.data(), sum, kBytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  for (size_t i = 0; i < kCount; ++i) {
    if (values[i] != 2.0F * i) return 1;
  }
}
