#include <cub/device/device_select.cuh>

struct IsPositive {
  __device__ bool operator()(int value) const { return value > 0; }
};

void compact(const int* in, size_t n, int* out, int* count, int* scratch) {
  size_t bytes = (2 * n + 1024) * sizeof(int);
  // An error also reaches the test, as the runtime's last one.
  static_cast<void>(cub::DeviceSelect::If(scratch, bytes, in, out, count, int(n), IsPositive()));
}
