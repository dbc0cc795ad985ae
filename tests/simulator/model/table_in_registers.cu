// A loop over a small table, with a length that the compiler does not know. ptxas keeps the table
// in registers, and picks an entry by comparing the index with each place.
#include <cstdint>

template <int kUnrolling>
__global__ void add_neighbours(const uint8_t* row, uint8_t* sums, int width, int count) {
  constexpr int offsets[] = {-7, -5, -2, -1, 1, 3, 4, 8};
  int sum = 0;
#pragma unroll kUnrolling
  for (int k = 0; k < count; ++k) {
    const int x = static_cast<int>(threadIdx.x) + offsets[k];
    if (x >= 0 && x < width) sum += row[x];
  }
  sums[threadIdx.x] = static_cast<uint8_t>(sum);
}

int main() {
  uint8_t* bytes = nullptr;
  cudaMalloc(&bytes, 128);
  cudaMemset(bytes, 1, 128);
  add_neighbours<4><<<1, 32>>>(bytes, bytes + 64, 64, 8);
  add_neighbours<1><<<1, 32>>>(bytes, bytes + 64, 64, 8);
  return cudaDeviceSynchronize();
}
