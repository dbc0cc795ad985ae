// Copies must stay inside a CUDA array, and a texture's memory must be aligned.
#include "cases.cuh"

constexpr cudaMemcpyKind kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;
float host[64];

// Four rows of 16 bytes.
cudaArray_t new_array() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &format, 4, 4));
  return array;
}

CASE(last_corner, silent) {
  const cudaArray_t array = new_array();
  const float corner[] = {1, 2, 3, 4};
  return cudaMemcpy2DToArray(array, 8, 2, corner, 8, 8, 2, kUp) == cudaSuccess &&
         cudaMemcpy2DFromArray(host, 16, array, 0, 0, 16, 4, kDown) == cudaSuccess &&
         host[10] == 1 && host[15] == 4;
}

CASE(past_row, api_error) {
  return cudaMemcpy2DFromArray(host, 16, new_array(), 8, 0, 16, 2, kDown) != 0;  // <- past_row
}

CASE(box_past_row, api_error) {
  cudaMemcpy3DParms box{};
  box.srcPtr = {host, 16, 4, 4};
  box.dstArray = new_array();
  box.dstPos = {2, 0, 0};
  box.extent = {3, 1, 1};
  box.kind = kUp;
  return cudaMemcpy3D(&box) != 0;  // <- box_past_row
}

cudaError_t make_texture(size_t first) {
  const DeviceArray<float> memory(256);
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory.data() + first, cudaCreateChannelDesc<float>(), 64};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);  // <- misaligned
}
CASE(aligned, silent) { return make_texture(128) == cudaSuccess; }
CASE(misaligned, api_error) { return make_texture(1) != cudaSuccess; }
