// What the runtime answers to doubtful calls. Card and simulator must print the same.
#include <cuda_profiler_api.h>

#include "../../../../cards/measure/checked.cuh"

#define SHOW(...) std::printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define SHOW_NUMBER(...) std::printf("%s: %ld\n", #__VA_ARGS__, long(__VA_ARGS__))

__global__ void nothing() {}
__global__ void store(int* to) { *to = 1; }
__global__ void take_mebibytes(int* count) {
  while (*count < 64 && malloc(1 << 20) != nullptr) ++*count;
}

void ignore(cudaStream_t /*stream*/, cudaError_t /*status*/, void* /*data*/) {}

size_t limit_of(cudaLimit which) {
  size_t value = 0;
  check(cudaDeviceGetLimit(&value, which));
  return value;
}

void memory(char* device, char* pinned) {
  char host[64] = {};
  void* pointer = nullptr;
  size_t pitch = 0;
  SHOW(cudaMemset2D(device, 8, 0, 16, 2));
  SHOW(cudaMemset2D(device, 8, 0, 16, 1));
  SHOW(cudaMemset(device, 0, 1 << 30));
  SHOW(cudaMemset(host, 0, 8));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, pinned, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMalloc(nullptr, 8));
  SHOW(cudaMalloc(&pointer, ~size_t{0}));
  SHOW(cudaMallocPitch(&pointer, nullptr, 8, 8));
  SHOW(cudaMallocPitch(&pointer, &pitch, 513, 2));
  SHOW_NUMBER(pitch);
  SHOW(cudaHostAlloc(&pointer, 8, 0x100));
  SHOW(cudaHostRegister(pinned, 8, 0));
  SHOW(cudaHostRegister(host, 8, 0x100));
  SHOW(cudaHostRegister(host, 8, 0));
  SHOW(cudaHostRegister(host, 8, 0));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaHostGetDevicePointer(&pointer, pinned, 1));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaFree(device + 8));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(nullptr));
}

void streams(char* device) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr, untimed = nullptr;
  float milliseconds = 0;
  int least = 0, greatest = 0;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SHOW_NUMBER(greatest);
  SHOW(cudaStreamCreateWithPriority(&stream, 0, -99));
  SHOW(cudaStreamGetPriority(stream, &greatest));
  SHOW_NUMBER(greatest);
  SHOW(cudaEventCreateWithFlags(&event, 0x100));
  SHOW(cudaEventCreate(&event));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamWaitEvent(stream, event, 8));
  SHOW(cudaEventElapsedTime(&milliseconds, event, event));
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  SHOW(cudaEventRecord(untimed));
  SHOW(cudaEventSynchronize(untimed));
  SHOW(cudaEventElapsedTime(&milliseconds, untimed, untimed));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaStreamAddCallback(stream, ignore, nullptr, 1));

  cudaGraph_t graph = nullptr;
  const auto capture = [&] { return cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); };
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(capture());
  SHOW(capture());
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaMemsetAsync(device, 0, 8, stream));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(capture());
  SHOW(cudaMemsetAsync(device, 0, 8));
  SHOW(cudaStreamEndCapture(stream, &graph));
  void* pointer = nullptr;
  SHOW(capture());
  SHOW(cudaMalloc(&pointer, 8));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaStream_t other = nullptr;
  SHOW(cudaStreamCreate(&other));
  SHOW(capture());
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaStreamWaitEvent(other, event));
  SHOW(cudaMemsetAsync(device, 0, 8, other));
  SHOW(cudaStreamEndCapture(stream, &graph));
}

void launches() {
  SHOW(cudaLaunchCooperativeKernel(nothing, 1 << 20, 32, nullptr));
  SHOW(cudaLaunchKernel(nothing, 1, 2048, nullptr));
  SHOW(cudaLaunchKernel(nothing, 1, 32, nullptr, 1 << 20));
  SHOW(cudaSetDeviceFlags(0x1000));
  SHOW(cudaSetDevice(99));
  SHOW(cudaProfilerStart());
  SHOW(cudaProfilerStop());
  SHOW_NUMBER(limit_of(cudaLimitMallocHeapSize));
  SHOW_NUMBER(limit_of(cudaLimitStackSize));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  cudaGetLastError();
  const DeviceArray<int> count(1);
  take_mebibytes<<<1, 1>>>(count.data());
  SHOW_NUMBER(count.read()[0] > 8 && count.read()[0] <= 16);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  cudaGetLastError();
}

void fault() {
  void* pointer = nullptr;
  store<<<1, 1>>>(nullptr);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&pointer, 8));
  int count = 0;
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&pointer, 8));
  SHOW(cudaDeviceSynchronize());
}

int main() {
  char* device = nullptr;
  char* pinned = nullptr;
  check(cudaMalloc(&device, 1024));
  check(cudaMallocHost(&pinned, 1024));
  SHOW(cudaErrorNoDevice);
  SHOW(cudaError_t(12345));
  memory(device, pinned);
  streams(device);
  launches();
  fault();
}
