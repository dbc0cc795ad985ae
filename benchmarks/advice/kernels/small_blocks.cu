// Launches of many tiny blocks with little work each, each with a twin of larger blocks.
#include "../../corpus/corpus.cuh"

__global__ void add(const float* a, const float* b, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + b[i];
}

__global__ void laplacian(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
  const int at = y * side + x;
  out[at] = in[at - 1] + in[at + 1] + in[at - side] + in[at + side] - 4 * in[at];
}

__global__ void hash_indices(unsigned* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = scrambled(i);
}

// A warp for each row of 32.
__global__ void row_norms(const float* rows, float* norms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = rows[i] * rows[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (i % 32 == 0) norms[i / 32] = sum;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 24;
  const auto a = random_reals(kCount);
  const auto b = random_reals(kCount / 2, 1);
  const DeviceArray<float> out(kCount);
  const DeviceArray<unsigned> hashes(kCount / 2);

  cases.run("add/slow", [&] { add<<<kCount / 2 / 32, 32>>>(a.data(), b.data(), out.data()); });
  cases.run("add/remedy", [&] { add<<<kCount / 2 / 256, 256>>>(a.data(), b.data(), out.data()); });
  cases.run("laplacian/slow",
            [&] { laplacian<<<dim3(128, 2048), dim3(32, 2)>>>(a.data(), out.data(), 4096); });
  cases.run("laplacian/remedy",
            [&] { laplacian<<<dim3(128, 512), dim3(32, 8)>>>(a.data(), out.data(), 4096); });
  cases.run("hashes/slow", [&] { hash_indices<<<kCount / 2 / 64, 64>>>(hashes.data()); });
  cases.run("hashes/remedy", [&] { hash_indices<<<kCount / 2 / 512, 512>>>(hashes.data()); });
  cases.run("norms/slow", [&] { row_norms<<<kCount / 4 / 32, 32>>>(a.data(), out.data()); });
  cases.run("norms/remedy", [&] { row_norms<<<kCount / 4 / 256, 256>>>(a.data(), out.data()); });
}
