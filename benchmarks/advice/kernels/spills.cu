// Kernels that keep their values in local memory, each with a twin that keeps them in registers.
#include "../../corpus/corpus.cuh"

constexpr int kThreads = 1056 * 256;

// The sums of the first 48 powers of a thread's samples.
template <int kBlocksPerSm>
__global__ void __launch_bounds__(256, kBlocksPerSm)
    moments(const float* in, float* out, int samples) {  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[48] = {};  // <-
#pragma unroll 1
  for (int t = 0; t < samples; ++t) {
    const float value = in[t * kThreads + i];
    float power = 1;
#pragma unroll
    for (int k = 0; k < 48; ++k) {
      power *= value;    // <-
      sums[k] += power;  // <-
    }
  }
  float series = 0;
#pragma unroll
  for (int k = 0; k < 48; ++k) series = 0.5F * series + sums[k];
  out[i] = series;
}

// A chain of 24 masses and springs for each thread.
template <int kRegisters>
__global__ void __maxnreg__(kRegisters)
    swing_chains(const float* in, float* out, int steps) {  // <-
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x[24];       // <-
  float v[24] = {};  // <-
  const float stretch = in[i];
#pragma unroll
  for (int k = 0; k < 24; ++k) x[k] = stretch * k * k;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int k = 1; k < 23; ++k) v[k] += 0.1F * (x[k - 1] + x[k + 1] - 2 * x[k]);  // <-
#pragma unroll
    for (int k = 1; k < 23; ++k) x[k] += 0.1F * v[k];  // <-
  }
  float energy = 0;
#pragma unroll
  for (int k = 0; k < 24; ++k) energy += v[k] * v[k];
  out[i] = energy;
}

__global__ void majority_indexed(const std::uint8_t* votes, int* winners, int voters) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int tally[8] = {};                                                  // <-
  for (int t = 0; t < voters; ++t) ++tally[votes[t * kThreads + i]];  // <-
  int best = 0;
  for (int k = 0; k < 8; ++k) best = max(best, tally[k] * 8 + k);
  winners[i] = best % 8;
}

// A byte of one word for each tally.
__global__ void majority_packed(const std::uint8_t* votes, int* winners, int voters) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  std::uint64_t tally = 0;
  for (int t = 0; t < voters; ++t) tally += std::uint64_t{1} << 8 * votes[t * kThreads + i];
  int best = 0;
  for (int k = 0; k < 8; ++k) best = max(best, static_cast<int>(tally >> 8 * k & 255) * 8 + k);
  winners[i] = best % 8;
}

// A lagged Fibonacci generator. Unrolled 16 times, the loop has only constant indices.
template <int kUnroll>
__global__ void lagged_generator(unsigned* out, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state[16];  // <-
#pragma unroll
  for (int k = 0; k < 16; ++k) state[k] = scrambled(i, k);
  unsigned digest = 0;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll kUnroll
    for (int k = 0; k < 16; ++k) {                             // <-
      state[k] += state[(k + 5) & 15] ^ state[(k + 13) & 15];  // <-
      digest ^= state[k];
    }
  }
  out[i] = digest;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  const auto in = random_reals(kThreads * 20);
  const auto votes = random_below<std::uint8_t>(8, kThreads * 96);
  const DeviceArray<float> out(kThreads);
  const DeviceArray<int> winners(kThreads);
  const DeviceArray<unsigned> digests(kThreads);

  cases.run("moments/slow", [&] { moments<8><<<1056, 256>>>(in.data(), out.data(), 20); });
  cases.run("moments/remedy", [&] { moments<4><<<1056, 256>>>(in.data(), out.data(), 20); });
  cases.run("chains/slow", [&] { swing_chains<32><<<1056, 256>>>(in.data(), out.data(), 20); });
  cases.run("chains/remedy", [&] { swing_chains<64><<<1056, 256>>>(in.data(), out.data(), 20); });
  cases.run("majority/slow",
            [&] { majority_indexed<<<1056, 256>>>(votes.data(), winners.data(), 96); });
  cases.run("majority/remedy",
            [&] { majority_packed<<<1056, 256>>>(votes.data(), winners.data(), 96); });
  cases.run("generator/slow", [&] { lagged_generator<1><<<1056, 256>>>(digests.data(), 12); });
  cases.run("generator/remedy", [&] { lagged_generator<16><<<1056, 256>>>(digests.data(), 12); });
}
