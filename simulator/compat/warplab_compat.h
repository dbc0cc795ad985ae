// What older programs use and newer toolkits have removed. harness/compile/removed_names.cpp warns
// of each.
#pragma once
#pragma GCC system_header

#if CUDART_VERSION >= 13000
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig

#ifdef __cplusplus
// A C header may include this one inside `extern "C"`.
extern "C++" {

struct cudaDevicePropOf12 : cudaDeviceProp {
  int clockRate;
  int memoryClockRate;
  int deviceOverlap;
  int computeMode;
  int kernelExecTimeoutEnabled;
  int singleToDoublePrecisionPerfRatio;
};

inline cudaError_t cudaGetDeviceProperties(cudaDevicePropOf12* properties, int device) {
  const cudaError_t error =
      cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
  if (error != cudaSuccess) return error;
  cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&properties->deviceOverlap, cudaDevAttrGpuOverlap, device);
  cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout,
                         device);
  return cudaDeviceGetAttribute(&properties->singleToDoublePrecisionPerfRatio,
                                cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
}

#define cudaDeviceProp cudaDevicePropOf12

inline cudaMemLocation warplab_location_of(int device) {
  cudaMemLocation location;
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device;
  return location;
}

inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, warplab_location_of(device), 0, stream);
}

inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice,
                                 int device) {
  return cudaMemAdvise(memory, bytes, advice, warplab_location_of(device));
}
}
#endif
#endif

// For code that asked for an architecture on which a warp's threads always ran together.
#if defined(WARPLAB_BEFORE_VOLTA) && defined(__CUDACC__)
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot(predicate) __ballot_sync(__activemask(), predicate)
#define __any(predicate) __any_sync(__activemask(), predicate)
#define __all(predicate) __all_sync(__activemask(), predicate)
#endif

// Some timers read the processor's cycle counter. This makes the assembler follow each rdtsc with
// code that shifts its count to the modelled clock, and that keeps all other registers.
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__) && defined(__x86_64__)
__asm__(
    ".macro rdtsc\n"
    "  .byte 0x0f, 0x31\n"
    "  lea -128(%rsp), %rsp\n"
    "  pushfq\n"
    "  push %rcx\n"
    "  mov warplab_cycle_counter@GOTPCREL(%rip), %rcx\n"
    "  add (%rcx), %eax\n"
    "  adc 4(%rcx), %edx\n"
    "  movb $1, 8(%rcx)\n"
    "  push %rax\n"
    "  mov 16(%rcx), %rax\n"
    "  lock add %rax, (%rcx)\n"
    "  pop %rax\n"
    "  pop %rcx\n"
    "  popfq\n"
    "  lea 128(%rsp), %rsp\n"
    ".endm\n");
#endif
