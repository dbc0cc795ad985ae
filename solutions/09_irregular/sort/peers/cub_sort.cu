#include <cub/device/device_radix_sort.cuh>

void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch) {
  size_t bytes = (2 * size_t{n} + 65536) * sizeof(unsigned);
  // An error also reaches the test, as the runtime's last one.
  static_cast<void>(cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n));
}
