// Loops that wait for each load before the next, each with a twin that has several in flight.
#include "../../corpus/corpus.cuh"

constexpr int kThreads = 132 * 4 * 256;

template <int kUnroll>
__global__ void column_maxima(const float* matrix, float* maxima, int rows) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float largest = 0;
#pragma unroll kUnroll
  for (int row = 0; row < rows; ++row) {                        // <-
    largest = fmaxf(largest, matrix[row * kThreads + column]);  // <-
  }
  maxima[column] = largest;
}

__global__ void smooth_one_by_one(const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float level = 0;
  for (int t = 0; t < steps; ++t) {                      // <-
    level = 0.9F * level + 0.1F * in[t * kThreads + i];  // <-
    out[t * kThreads + i] = level;                       // <-
  }
}

__global__ void smooth_in_batches(const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float level = 0;
  for (int t = 0; t < steps; t += 8) {
    float batch[8];
    for (int k = 0; k < 8; ++k) batch[k] = in[(t + k) * kThreads + i];
    for (int k = 0; k < 8; ++k) {
      level = 0.9F * level + 0.1F * batch[k];
      out[(t + k) * kThreads + i] = level;
    }
  }
}

// A block adds up the rows of a table that its bag names.
template <int kUnroll>
__global__ void sum_bags(const float* table, const int* ids, float* out, int size) {
  float sum = 0;
#pragma unroll kUnroll
  for (int k = 0; k < size; ++k) {              // <-
    const int id = ids[blockIdx.x * size + k];  // <-
    sum += table[id * 256 + threadIdx.x];       // <-
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void first_crossing_one_by_one(const float* series, int* when, int steps, float limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = 0;
  while (t < steps && series[t * kThreads + i] < limit) ++t;  // <-
  when[i] = t;
}

__global__ void first_crossing_in_batches(const float* series, int* when, int steps, float limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int found = steps;
  for (int t = 0; t < steps && found == steps; t += 8) {
    float batch[8];
    for (int k = 0; k < 8; ++k) batch[k] = series[(t + k) * kThreads + i];
    for (int k = 7; k >= 0; --k) {
      if (batch[k] >= limit) found = t + k;
    }
  }
  when[i] = found;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kSteps = 128;
  constexpr int kBlocks = kThreads / 256;
  const auto in = random_reals(kThreads * kSteps);
  const auto ids = random_below(kBlocks * kSteps, kBlocks * 96);
  const DeviceArray<float> out(kThreads * kSteps);
  const DeviceArray<int> when(kThreads);

  cases.run("maxima/slow",
            [&] { column_maxima<1><<<kBlocks, 256>>>(in.data(), out.data(), kSteps); });
  cases.run("maxima/remedy",
            [&] { column_maxima<16><<<kBlocks, 256>>>(in.data(), out.data(), kSteps); });
  cases.run("smoothing/slow",
            [&] { smooth_one_by_one<<<kBlocks, 256>>>(in.data(), out.data(), kSteps); });
  cases.run("smoothing/remedy",
            [&] { smooth_in_batches<<<kBlocks, 256>>>(in.data(), out.data(), kSteps); });
  cases.run("bags/slow",
            [&] { sum_bags<1><<<kBlocks, 256>>>(in.data(), ids.data(), out.data(), 96); });
  cases.run("bags/remedy",
            [&] { sum_bags<8><<<kBlocks, 256>>>(in.data(), ids.data(), out.data(), 96); });
  cases.run("crossing/slow", [&] {
    first_crossing_one_by_one<<<kBlocks, 256>>>(in.data(), when.data(), kSteps, 0.9995F);
  });
  cases.run("crossing/remedy", [&] {
    first_crossing_in_batches<<<kBlocks, 256>>>(in.data(), when.data(), kSteps, 0.9995F);
  });
}
