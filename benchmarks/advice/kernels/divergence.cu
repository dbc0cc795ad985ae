// Kernels whose lanes take different paths, each with a twin whose warps stay together.
#include <numeric>

#include "../../corpus/corpus.cuh"

__device__ float simulate(int kind, float x, int steps) {
  if (kind == 0) {                                                        // <-
    for (int step = 0; step < steps; ++step) x = 3.5F * x * (1 - x);      // <-
  } else if (kind == 1) {                                                 // <-
    for (int step = 0; step < steps; ++step) x = 1 - 1.5F * x * x;        // <-
  } else if (kind == 2) {                                                 // <-
    for (int step = 0; step < steps; ++step) x = 1.5F * fminf(x, 1 - x);  // <-
  } else {
    for (int step = 0; step < steps; ++step) x = x * (1.5F - 0.5F * x * x);  // <-
  }
  return x;
}

__global__ void maps_by_lane(const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = simulate(i % 4, in[i], steps);  // <-
}

__global__ void maps_by_warp(const float* in, float* out, int steps) {
  const int i = blockIdx.x * 128 + threadIdx.x % 32 * 4 + threadIdx.x / 32;
  out[i] = simulate(i % 4, in[i], steps);
}

// Thread i hashes password order[i].
__global__ void stretch_passwords(const int* order, const int* costs, unsigned* out) {
  const int item = order[blockIdx.x * blockDim.x + threadIdx.x];
  const int cost = costs[item];
  unsigned hash = item;
  for (int round = 0; round < cost; ++round) {        // <-
    hash = (hash ^ hash >> 15) * 0x2c1b3c6d + round;  // <-
  }
  out[item] = hash;
}

__device__ float integrate(float x, int steps) {
  float v = 0;
  for (int step = 0; step < steps; ++step) {  // <-
    v -= 0.01F * x * (1 + x * x);             // <-
    x += 0.01F * v;                           // <-
  }
  return x;
}

__global__ void move_if_awake(const int* states, const float* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (states[i] == 0) out[i] = integrate(in[i], steps);  // <-
}

__global__ void move_compacted(const int* states, const float* in, float* out, int steps) {
  __shared__ int awake[512];
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (states[i] == 0) awake[atomicAdd(&count, 1)] = i;
  __syncthreads();
  if (threadIdx.x < count) out[awake[threadIdx.x]] = integrate(in[awake[threadIdx.x]], steps);
}

__device__ unsigned escape_time(int column, int row) {
  const float cx = column * (3.0F / 1024) - 2;
  const float cy = row * (2.0F / 256) - 1;
  float x = 0;
  float y = 0;
  unsigned steps = 0;
  while (steps < 400 && x * x + y * y < 4) {  // <-
    const float next = x * x - y * y + cx;    // <-
    y = 2 * x * y + cy;                       // <-
    x = next;
    ++steps;  // <-
  }
  return steps;
}

// The lanes of a warp are spread over a whole row of 1024 pixels.
__global__ void mandelbrot_spread(unsigned* image) {
  const int column = threadIdx.x % 32 * 32 + blockIdx.x * 4 + threadIdx.x / 32;  // <-
  image[blockIdx.y * 1024 + column] = escape_time(column, blockIdx.y);           // <-
}

__global__ void mandelbrot_adjacent(unsigned* image) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  image[blockIdx.y * 1024 + column] = escape_time(column, blockIdx.y);
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 20;
  constexpr int kPasswords = 1056 * 256;
  const auto in = random_reals(kCount);
  const auto states = random_below(8, kCount, 1);
  const DeviceArray<float> out(kCount);
  const DeviceArray<unsigned> words(kPasswords);
  const auto cost_of = [](size_t i) { return scrambled(i) % 16 == 0 ? 1000 : 40; };
  const auto costs = filled<int>(kPasswords, cost_of);
  std::vector<int> order(kPasswords);
  std::iota(order.begin(), order.end(), 0);
  const DeviceArray<int> as_given(order);
  std::stable_partition(order.begin(), order.end(), [&](int i) { return cost_of(i) > 40; });
  const DeviceArray<int> by_cost(order);

  cases.run("maps/slow", [&] { maps_by_lane<<<kCount / 128, 128>>>(in.data(), out.data(), 96); });
  cases.run("maps/remedy", [&] { maps_by_warp<<<kCount / 128, 128>>>(in.data(), out.data(), 96); });
  cases.run("passwords/slow",
            [&] { stretch_passwords<<<1056, 256>>>(as_given.data(), costs.data(), words.data()); });
  cases.run("passwords/remedy",
            [&] { stretch_passwords<<<1056, 256>>>(by_cost.data(), costs.data(), words.data()); });
  cases.run("particles/slow", [&] {
    move_if_awake<<<kCount / 512, 512>>>(states.data(), in.data(), out.data(), 208);
  });
  cases.run("particles/remedy", [&] {
    move_compacted<<<kCount / 512, 512>>>(states.data(), in.data(), out.data(), 208);
  });
  cases.run("mandelbrot/slow", [&] { mandelbrot_spread<<<dim3(8, 256), 128>>>(words.data()); });
  cases.run("mandelbrot/remedy", [&] { mandelbrot_adjacent<<<dim3(8, 256), 128>>>(words.data()); });
}
