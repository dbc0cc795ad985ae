// Textures and surfaces of each shape, with each way to address and to filter them.
#include "../../../../cards/measure/checked.cuh"
#include "digests.cuh"
#include "operands.cuh"

constexpr int kSide = 12;
constexpr int kDepth = 6;
constexpr int kSamples = 1024;

enum Shape { linear, pitched, line, plane, volume, layers, cube };

template <class Texel>
__global__ void sample(cudaTextureObject_t texture, Shape shape, const float4* places,
                       Texel* results) {
  const auto [x, y, z, unused] = places[threadIdx.x];
  results[threadIdx.x] = shape == linear   ? tex1Dfetch<Texel>(texture, int(x))
                         : shape == line   ? tex1D<Texel>(texture, x)
                         : shape == volume ? tex3D<Texel>(texture, x, y, z)
                         : shape == layers ? tex2DLayered<Texel>(texture, x, y, threadIdx.x % 8)
                         : shape == cube   ? texCubemap<Texel>(texture, x, y, z)
                                           : tex2D<Texel>(texture, x, y);
}

__global__ void turn_over(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  const int x = threadIdx.x - 1, y = threadIdx.y - 1;
  const int sum = surf2Dread<int>(from, 4 * x, y, cudaBoundaryModeClamp) +
                  surf2Dread<uchar4>(from, 4 * (x + 2), y, cudaBoundaryModeZero).y;
  surf2Dwrite(sum, to, 4 * y, x, cudaBoundaryModeZero);
}

template <class Stored>
std::vector<Stored> random_texels() {
  std::mt19937_64 random(1);
  std::vector<Stored> texels(512 * kSide);
  for (Stored& texel : texels) {
    if constexpr (std::is_same_v<Stored, float>) {
      texel = float(random() % 256);
    } else {
      texel = bits_as<Stored>(random());
    }
  }
  return texels;
}

template <class Stored>
cudaResourceDesc array_of(Shape shape, unsigned flags = 0) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Stored>();
  check(cudaMalloc3DArray(
      &resource.res.array.array, &format,
      {kSide, size_t(shape == line ? 0 : kSide), size_t(shape <= plane ? 0 : kDepth)},
      shape == layers ? cudaArrayLayered
      : shape == cube ? cudaArrayCubemap
                      : flags));
  std::vector<Stored> texels = random_texels<Stored>();
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {texels.data(), kSide * sizeof(Stored), kSide, kSide};
  copy.dstArray = resource.res.array.array;
  copy.extent = {kSide, size_t(shape == line ? 1 : kSide), size_t(shape <= plane ? 1 : kDepth)};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));
  return resource;
}

template <class Stored, class Texel = Stored>
void add_texture(Digests& digests, const char* name, Shape shape, cudaTextureAddressMode mode,
                 bool is_normalized = false, cudaTextureFilterMode filter = cudaFilterModePoint) {
  const DeviceArray<Stored> memory(random_texels<Stored>());
  cudaResourceDesc resource{shape == linear ? cudaResourceTypeLinear : cudaResourceTypePitch2D};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Stored>();
  if (shape == linear) resource.res.linear = {memory.data(), format, kSide * sizeof(Stored)};
  if (shape == pitched) resource.res.pitch2D = {memory.data(), format, kSide, kSide, 512};
  if (shape > pitched) resource = array_of<Stored>(shape);
  cudaTextureDesc how{{mode, mode, mode}, filter};
  how.readMode =
      std::is_same_v<Stored, Texel> ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  how.normalizedCoords = is_normalized;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &how, nullptr));

  // Filters in two and three dimensions round their weights in ways that NVIDIA does not document,
  // so they get coordinates whose weights need no rounding.
  std::mt19937_64 random(2);
  const int steps = filter == cudaFilterModeLinear && shape != line ? 4 : 4096;
  const auto coordinate = [&] {
    const float texels = float(random() % (3 * kSide * steps)) / steps - kSide;
    return is_normalized ? texels / 4 : texels;
  };
  std::vector<float4> places(kSamples);
  for (float4& place : places) place = {coordinate(), coordinate(), coordinate(), 0};
  const DeviceArray<uint32_t> results(kSamples * sizeof(Texel) / 4);
  sample<<<1, kSamples>>>(texture, shape, DeviceArray<float4>(places).data(),
                          reinterpret_cast<Texel*>(results.data()));
  digests.add(name, results.read());
  check(cudaDestroyTextureObject(texture));
}

void add_surface(Digests& digests) {
  cudaSurfaceObject_t surfaces[2];
  cudaResourceDesc resource;
  for (cudaSurfaceObject_t& surface : surfaces) {
    resource = array_of<int>(plane, cudaArraySurfaceLoadStore);
    check(cudaCreateSurfaceObject(&surface, &resource));
  }
  turn_over<<<1, dim3(kSide + 2, kSide + 2)>>>(surfaces[0], surfaces[1]);
  std::vector<uint32_t> results(kSide * kSide);
  check(cudaMemcpy2DFromArray(results.data(), 4 * kSide, resource.res.array.array, 0, 0, 4 * kSide,
                              kSide, cudaMemcpyDeviceToHost));
  digests.add("surface", results);
}

int main(int argc, char** argv) {
  constexpr auto kClamp = cudaAddressModeClamp, kBorder = cudaAddressModeBorder;
  constexpr auto kWrap = cudaAddressModeWrap, kMirror = cudaAddressModeMirror;
  constexpr auto kLinear = cudaFilterModeLinear;
  Digests digests(argc, argv);
#define ADD(Stored, Texel, ...) \
  add_texture<Stored, Texel>(digests, #Stored " as " #Texel ", " #__VA_ARGS__, __VA_ARGS__)
  ADD(float, float, linear, kClamp);
  ADD(int2, int2, linear, kBorder);
  ADD(float, float, line, kClamp, false, kLinear);
  ADD(float, float, line, kWrap, true, kLinear);
  ADD(float, float, line, kWrap);
  ADD(float, float, pitched, kWrap, true);
  ADD(float, float, plane, kMirror, true);
  ADD(float, float, plane, kBorder, false, kLinear);
  ADD(float, float, plane, kMirror, true, kLinear);
  ADD(float, float, volume, kClamp, false, kLinear);
  ADD(float, float, layers, kClamp);
  ADD(float, float, cube, kClamp, true);
  ADD(uchar4, uchar4, plane, kClamp);
  ADD(short2, short2, volume, kBorder);
  ADD(uchar4, float4, pitched, kClamp);
  ADD(short, float, plane, kClamp);
  add_surface(digests);
}
