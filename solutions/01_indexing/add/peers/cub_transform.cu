// CUB has had this call since CUDA 12.8.
#include <cub/device/device_transform.cuh>

void add(const float* a, const float* b, float* sum, size_t n) {
  // An error also reaches the test, as the runtime's last one.
  static_cast<void>(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), sum, int(n),
                                                    cuda::std::plus<float>{}));
}
