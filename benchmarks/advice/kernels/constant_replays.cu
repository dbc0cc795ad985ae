// Kernels whose lanes read different addresses of constant memory, each with a twin that avoids it.
#include "../../corpus/corpus.cuh"

__constant__ float tone_curve[256];
__constant__ unsigned crc_table[256];
__constant__ float layer_weights[64 * 32];
__constant__ float strengths[16][16];

__global__ void map_tones_constant(const std::uint8_t* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = tone_curve[in[i]];  // <-
}

__global__ void map_tones_global(const std::uint8_t* in, const float* curve, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = curve[in[i]];
}

__global__ void crc_constant(const unsigned* words, unsigned* out, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned crc = ~0U;
  for (int k = 0; k < length; ++k) {
    crc ^= words[k * gridDim.x * blockDim.x + i];
    for (int byte = 0; byte < 4; ++byte) crc = crc_table[crc & 255] ^ crc >> 8;  // <-
  }
  out[i] = ~crc;
}

__global__ void crc_shared(const unsigned* words, const unsigned* table, unsigned* out,
                           int length) {
  __shared__ unsigned copy[256];
  copy[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned crc = ~0U;
  for (int k = 0; k < length; ++k) {
    crc ^= words[k * gridDim.x * blockDim.x + i];
    for (int byte = 0; byte < 4; ++byte) crc = copy[crc & 255] ^ crc >> 8;
  }
  out[i] = ~crc;
}

__global__ void layer_constant(const float* in, float* out) {
  const int sample = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < 64; ++k)
    sum += in[sample * 64 + k] * layer_weights[k * 32 + threadIdx.x];  // <-
  out[sample * 32 + threadIdx.x] = fmaxf(sum, 0);
}

__global__ void layer_global(const float* in, const float* weights, float* out) {
  const int sample = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < 64; ++k) sum += in[sample * 64 + k] * weights[k * 32 + threadIdx.x];
  out[sample * 32 + threadIdx.x] = fmaxf(sum, 0);
}

__global__ void lattice_constant(const int* species, float* energies) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int mine = species[i];
  float energy = 0;
  for (int k = 1; k <= 12; ++k) energy += strengths[mine][species[i + k]];  // <-
  energies[i] = energy;
}

__global__ void lattice_global(const int* species, const float* table, float* energies) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int mine = species[i];
  float energy = 0;
  for (int k = 1; k <= 12; ++k) energy += table[mine * 16 + species[i + k]];
  energies[i] = energy;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kPixels = 1 << 23;
  constexpr int kSites = 1 << 20;
  const auto pixels = random_below<std::uint8_t>(256, kPixels);
  const auto words = random_below<unsigned>(~0U, 1056 * 256 * 8);
  const auto samples = random_reals(8192 * 64);
  const auto species = random_below(16, kSites + 12);
  const auto reals = random_reals(64 * 32, 1);
  const auto table = filled<unsigned>(256, [](size_t i) {
    auto crc = static_cast<unsigned>(i);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0xedb88320);
    return crc;
  });
  const DeviceArray<float> out(kPixels);
  const DeviceArray<unsigned> crcs(1056 * 256);
  check(
      cudaMemcpyToSymbol(tone_curve, reals.data(), sizeof tone_curve, 0, cudaMemcpyDeviceToDevice));
  check(cudaMemcpyToSymbol(crc_table, table.data(), sizeof crc_table, 0, cudaMemcpyDeviceToDevice));
  check(cudaMemcpyToSymbol(layer_weights, reals.data(), sizeof layer_weights, 0,
                           cudaMemcpyDeviceToDevice));
  check(cudaMemcpyToSymbol(strengths, reals.data(), sizeof strengths, 0, cudaMemcpyDeviceToDevice));

  cases.run("tones/slow",
            [&] { map_tones_constant<<<kPixels / 256, 256>>>(pixels.data(), out.data()); });
  cases.run("tones/remedy", [&] {
    map_tones_global<<<kPixels / 256, 256>>>(pixels.data(), reals.data(), out.data());
  });
  cases.run("crc/slow", [&] { crc_constant<<<1056, 256>>>(words.data(), crcs.data(), 8); });
  cases.run("crc/remedy",
            [&] { crc_shared<<<1056, 256>>>(words.data(), table.data(), crcs.data(), 8); });
  cases.run("layer/slow",
            [&] { layer_constant<<<dim3(1, 512), dim3(32, 8)>>>(samples.data(), out.data()); });
  cases.run("layer/remedy", [&] {
    layer_global<<<dim3(1, 512), dim3(32, 8)>>>(samples.data(), reals.data(), out.data());
  });
  cases.run("lattice/slow",
            [&] { lattice_constant<<<kSites / 256, 256>>>(species.data(), out.data()); });
  cases.run("lattice/remedy", [&] {
    lattice_global<<<kSites / 256, 256>>>(species.data(), reals.data(), out.data());
  });
}
