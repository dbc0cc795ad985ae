// CUDA arrays, and the texture and surface objects that kernels use them through.
#include <fmt/format.h>

#include <algorithm>

#include "simulator/runtime/copies.hpp"
#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kTextureAlignment = 512;

struct Array {
  static constexpr const char* kName = "array";
  static constexpr cudaError_t kError = cudaErrorInvalidResourceHandle;

  Image image;
  cudaChannelFormatDesc format;
};

Handles<Array>& arrays() { return Handles<Array>::all(); }

// Its rows have no gaps unless `pitch` says so.
Image image_of(const cudaChannelFormatDesc& format, cudaExtent extent, std::size_t pitch = 0) {
  const std::array bits{format.x, format.y, format.z, format.w};
  const auto channels = std::ranges::count(bits, format.x);
  require((format.x == 8 || format.x == 16 || format.x == 32) && channels != 3 &&
              channels + std::ranges::count(bits, 0) == 4,
          "a texel has 1, 2 or 4 channels, each of 8, 16 or 32 bits.",
          cudaErrorInvalidChannelDescriptor);
  if (format.f > cudaChannelFormatKindFloat)
    throw Unsupported("compressed and packed texture formats");
  require(extent.width > 0, "its width is 0.");
  Image image{0,
              {extent.width, std::max<std::size_t>(extent.height, 1),
               std::max<std::size_t>(extent.depth, 1)},
              pitch,
              static_cast<unsigned>(channels),
              static_cast<unsigned>(format.x) / 8,
              static_cast<Image::Channel>(format.f)};
  if (pitch == 0) image.pitch = extent.width * image.texel_bytes();
  return image;
}

Image image_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return arrays()[resource.res.array.array].image;
  if (resource.resType == cudaResourceTypeMipmappedArray) throw Unsupported("mipmaps");
  const auto& rows = resource.res.pitch2D;
  const auto& line = resource.res.linear;
  const bool is_line = resource.resType == cudaResourceTypeLinear;
  Image image =
      is_line ? image_of(line.desc,
                         {line.sizeInBytes / image_of(line.desc, {1, 1, 1}).texel_bytes(), 1, 1})
              : image_of(rows.desc, {rows.width, rows.height, 1}, rows.pitchInBytes);
  const void* const start = is_line ? line.devPtr : rows.devPtr;
  image.address = std::bit_cast<std::uint64_t>(start);
  require(is_line || (rows.pitchInBytes % 32 == 0 &&
                      rows.pitchInBytes >= rows.width * image.texel_bytes()),
          "its pitch must hold a row, and be a multiple of 32 bytes. cudaMallocPitch gives one "
          "that is.");
  require(locate(start, (image.sides[1] - 1) * image.pitch + image.sides[0] * image.texel_bytes())
                  .region != nullptr,
          "its memory is the host's.");
  require(image.address % kTextureAlignment == 0,
          fmt::format("its memory must start at a multiple of {} bytes, as an allocation does. "
                      "Give it the allocation's start, and add the offset to the coordinates.",
                      kTextureAlignment));
  return image;
}

cudaError_t allocate_array(const char* call, cudaArray_t* result,
                           const cudaChannelFormatDesc& format, cudaExtent extent) {
  return api_call(call, [&] {
    Image image = image_of(format, extent);
    Region& region = runtime().simulator.memory.allocate(
        "a CUDA array", Space::global, image.pitch * image.sides[1] * image.sides[2]);
    region.starts_written = true;  // a surface's stores are not followed
    image.address = region.address;
    arrays().create(result, {image, format});
  });
}

// Of a box that must lie inside the array. Its x and its width are in bytes.
Rows rows_of(cudaArray_const_t array, cudaPos at, cudaExtent extent) {
  const Image& image = arrays()[array].image;
  const auto require_inside = [](std::size_t first, std::size_t count, std::size_t size,
                                 const char* unit, const char* whole) {
    require(first <= size && count <= size - first,
            fmt::format("it asks for {1} {3}s from {3} {0} of {4}, which has {2}.", first, count,
                        size, unit, whole));
  };
  if (extent.width != 0 && extent.height != 0 && extent.depth != 0) {
    require_inside(at.x, extent.width, image.pitch, "byte", "a row of the array");
    require_inside(at.y, extent.height, image.sides[1], "row", "the array");
    require_inside(at.z, extent.depth, image.sides[2], "plane", "the array");
  }
  return {std::bit_cast<const char*>(image.address) + (at.z * image.sides[1] + at.y) * image.pitch +
              at.x,
          image.pitch, image.sides[1]};
}

// Of bytes that may run on from one row into the next.
Rows run_of(cudaArray_const_t array, std::size_t x, std::size_t y, std::size_t bytes) {
  return rows_of(array, {x, y, 0}, {std::min<std::size_t>(bytes, 1), 1, 1});
}

std::uint64_t add_object(const Texture& texture) {
  std::vector<Texture>& all = runtime().simulator.memory.textures;
  all.push_back(texture);
  return all.size() - 1;
}

cudaError_t destroy_object(const char* call, std::uint64_t object) {
  return api_call(call, [&] {
    std::vector<Texture>& all = runtime().simulator.memory.textures;
    require(object < all.size(), "that object was never created.");
    // A card's kernels go on using it.
    runtime().queues.run(runtime().queues.everything());
    all[object] = {};
  });
}

}  // namespace

Copy copy_of_box(const cudaMemcpy3DParms& box) {
  // With an array at either end, the extent is in texels.
  cudaExtent extent = box.extent;
  if (cudaArray_t array = box.srcArray != nullptr ? box.srcArray : box.dstArray)
    extent.width *= arrays()[array].image.texel_bytes();
  const auto end = [&](cudaArray_t array, const cudaPitchedPtr& plain, cudaPos at) -> Rows {
    require((array == nullptr) != (plain.ptr == nullptr),
            "each end needs either an array or a pointer. Was the struct zeroed first?");
    if (array != nullptr)
      return rows_of(array, {at.x * arrays()[array].image.texel_bytes(), at.y, at.z}, extent);
    return {static_cast<const char*>(plain.ptr) + (at.z * plain.ysize + at.y) * plain.pitch + at.x,
            plain.pitch, plain.ysize};
  };
  return {end(box.dstArray, box.dstPtr, box.dstPos), end(box.srcArray, box.srcPtr, box.srcPos),
          extent, box.kind};
}

}  // namespace warplab::sim

using namespace warplab::sim;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
  return api_call(__func__, [&] { give(desc, arrays()[array].format); });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                            size_t height, unsigned /*flags*/) {
  return allocate_array(__func__, array, *desc, {width, height, 1});
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned /*flags*/) {
  return allocate_array(__func__, array, *desc, extent);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call(__func__, [&] {
    if (array == nullptr) return;
    wait_for_device();
    Memory& memory = runtime().simulator.memory;
    memory.release(*memory.nearest(arrays()[array].image.address));
    arrays().destroy(array);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                              size_t count, cudaMemcpyKind kind) {
  return make_copy(__func__, {}, [&] {
    return Copy{run_of(dst, wOffset, hOffset, count), {src}, {count, 1, 1}, kind};
  });
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
  return make_copy(__func__, {}, [&] {
    return Copy{{dst}, run_of(src, wOffset, hOffset, count), {count, 1, 1}, kind};
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return make_copy(__func__, {}, [&] {
    const cudaExtent extent{width, height, 1};
    return Copy{rows_of(dst, {wOffset, hOffset, 0}, extent), {src, spitch}, extent, kind};
  });
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return make_copy(__func__, {}, [&] {
    const cudaExtent extent{width, height, 1};
    return Copy{{dst, dpitch}, rows_of(src, {wOffset, hOffset, 0}, extent), extent, kind};
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  return api_call(__func__, [&] {
    if (pResViewDesc != nullptr || pTexDesc->sRGB != 0)
      throw Unsupported("resource views and sRGB textures");
    Texture texture{.image = image_of(*pResDesc),
                    .interpolates = pTexDesc->filterMode == cudaFilterModeLinear,
                    .has_normalized_coordinates = pTexDesc->normalizedCoords != 0,
                    .normalizes_values = pTexDesc->readMode == cudaReadModeNormalizedFloat};
    std::ranges::transform(
        pTexDesc->addressMode, texture.edges.begin(),
        [](cudaTextureAddressMode mode) { return static_cast<Texture::Edge>(mode); });
    std::ranges::copy(pTexDesc->borderColor, texture.border.begin());
    const bool has_floats = texture.image.channel == Image::Channel::floating;
    require(!texture.normalizes_values || texture.image.channel_bytes < 4,
            "only channels of 8 or 16 bits can be read as normalized floats.",
            cudaErrorInvalidNormSetting);
    require(!texture.interpolates || has_floats || texture.normalizes_values ||
                pResDesc->resType == cudaResourceTypeLinear,
            "only a texture that is read as floats can be filtered.",
            cudaErrorInvalidFilterSetting);
    give(pTexObject, add_object(texture));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* pSurfObject,
                                    const cudaResourceDesc* pResDesc) {
  return api_call(__func__, [&] {
    require(pResDesc->resType == cudaResourceTypeArray, "a surface needs a CUDA array.");
    give(pSurfObject, add_object({image_of(*pResDesc)}));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return destroy_object(__func__, texObject);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  return destroy_object(__func__, surfObject);
}
