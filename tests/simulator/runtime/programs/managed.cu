// Managed memory, which the host and kernels reach through one pointer.
#include "cases.cuh"

__managed__ int counter = 5;

__global__ void add(int* v) {
  v[threadIdx.x] += 1;  // <- past_managed_end
  atomicAdd(&counter, 1);
}

bool add_to_ten(int threads, bool waits = true) {
  int* v = nullptr;
  check(cudaMallocManaged(&v, 10 * sizeof(int)));
  std::fill_n(v, 10, 2);
  add<<<1, threads>>>(v);
  if (waits) check(cudaDeviceSynchronize());
  return v[9] == 3 && counter == 15 && cudaFree(v) == cudaSuccess;  // <- managed_read_early
}
CASE(managed, silent) { return add_to_ten(10); }
CASE(managed_read_early, race) { return add_to_ten(10, false); }
CASE(unknown_flags, api_error) {
  int* v = nullptr;
  return cudaMallocManaged(&v, 4, 0) != cudaSuccess;  // <- unknown_flags
}
CASE(past_managed_end, out_of_bounds) { return add_to_ten(11); }
