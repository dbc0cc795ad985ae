// Launches with too few blocks for the card, each with a twin that fills it.
#include "../../corpus/corpus.cuh"

__global__ void saxpy(const float4* __restrict__ x, float4* __restrict__ y, float a, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const float4 p = x[i];
    const float4 q = y[i];
    y[i] = {a * p.x + q.x, a * p.y + q.y, a * p.z + q.z, a * p.w + q.w};
  }
}

__global__ void gravity(const float2* bodies, float2* pulls, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 me = bodies[i];
  float2 pull = {0, 0};
  for (int j = 0; j < count; ++j) {
    const float dx = bodies[j].x - me.x;
    const float dy = bodies[j].y - me.y;
    const float inverse = rsqrtf(dx * dx + dy * dy + 0.01F);
    pull.x += dx * inverse * inverse * inverse;
    pull.y += dy * inverse * inverse * inverse;
  }
  pulls[i] = pull;
}

__global__ void count_hits(int* hits, int darts) {
  int mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < darts; i += gridDim.x * blockDim.x) {
    const float x = scrambled(i) * 0x1p-32F;
    const float y = scrambled(i, 1) * 0x1p-32F;
    mine += x * x + y * y < 1;
  }
  mine = __reduce_add_sync(~0U, mine);
  if (threadIdx.x % 32 == 0) atomicAdd(hits, mine);
}

// blockIdx.x is the image, whose rows are shared among gridDim.y blocks.
__global__ void find_edges(const float* __restrict__ images, float* __restrict__ edges, int side) {
  const int first = blockIdx.x * side * side;
  for (int y = 1 + blockIdx.y; y < side - 1; y += gridDim.y) {
    for (int x = 1 + threadIdx.x; x < side - 1; x += blockDim.x) {
      const int at = first + y * side + x;
      edges[at] =
          fabsf(images[at + 1] - images[at - 1]) + fabsf(images[at + side] - images[at - side]);
    }
  }
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 23;
  const auto in = random_reals(kCount);
  const DeviceArray<float> out(kCount);
  const DeviceArray<int> hits(1);
  const auto* const x = reinterpret_cast<const float4*>(in.data());
  auto* const y = reinterpret_cast<float4*>(out.data());
  const auto* const bodies = reinterpret_cast<const float2*>(in.data());
  auto* const pulls = reinterpret_cast<float2*>(out.data());

  cases.run("saxpy/slow", [&] { saxpy<<<16, 1024>>>(x, y, 2, kCount / 4); });
  cases.run("saxpy/remedy", [&] { saxpy<<<1056, 1024>>>(x, y, 2, kCount / 4); });
  cases.run("gravity/slow", [&] { gravity<<<6, 1024>>>(bodies, pulls, 6144); });
  cases.run("gravity/remedy", [&] { gravity<<<48, 128>>>(bodies, pulls, 6144); });
  cases.run("darts/slow", [&] { count_hits<<<40, 512>>>(hits.data(), 1 << 24); });
  cases.run("darts/remedy", [&] { count_hits<<<264, 512>>>(hits.data(), 1 << 24); });
  cases.run("edges/slow", [&] { find_edges<<<24, 512>>>(in.data(), out.data(), 512); });
  cases.run("edges/remedy", [&] { find_edges<<<dim3(24, 64), 512>>>(in.data(), out.data(), 512); });
}
