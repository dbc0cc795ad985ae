// Code that is compiled with --default-stream per-thread calls these names in place of the usual
// ones.
#include "simulator/runtime/api.hpp"

namespace warplab::sim {
namespace {

template <auto kCall, class... Arguments>
constexpr auto with_own_default_stream(cudaError_t (* /*for its type*/)(Arguments...)) {
  return +[](Arguments... arguments) {
    has_own_default_stream = true;
    const cudaError_t error = kCall(arguments...);
    has_own_default_stream = false;
    return error;
  };
}

}  // namespace
}  // namespace warplab::sim

// The dynamic linker asks the first function for the second, which spares us each list of
// parameters. NOLINTBEGIN(bugprone-macro-parentheses)
#define PER_THREAD(call, suffix)                              \
  decltype(&call) find_##call##suffix() {                     \
    return warplab::sim::with_own_default_stream<call>(call); \
  }                                                           \
  decltype(call) call##suffix __attribute__((ifunc("find_" #call #suffix)));
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
PER_THREAD(cudaMemcpy, _ptds)
PER_THREAD(cudaMemcpyToSymbol, _ptds)
PER_THREAD(cudaMemcpyFromSymbol, _ptds)
PER_THREAD(cudaMemcpy2D, _ptds)
PER_THREAD(cudaMemcpy3D, _ptds)
PER_THREAD(cudaMemset, _ptds)
PER_THREAD(cudaMemset2D, _ptds)
PER_THREAD(cudaMemset3D, _ptds)
PER_THREAD(cudaMemcpy2DToArray, _ptds)
PER_THREAD(cudaGraphUpload, _ptsz)
PER_THREAD(cudaGraphLaunch, _ptsz)
PER_THREAD(cudaStreamBeginCapture, _ptsz)
PER_THREAD(cudaStreamEndCapture, _ptsz)
PER_THREAD(cudaStreamIsCapturing, _ptsz)
PER_THREAD(cudaMemcpyAsync, _ptsz)
PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz)
PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz)
PER_THREAD(cudaMemcpy2DAsync, _ptsz)
PER_THREAD(cudaMemcpy3DAsync, _ptsz)
PER_THREAD(cudaMemsetAsync, _ptsz)
PER_THREAD(cudaMemset2DAsync, _ptsz)
PER_THREAD(cudaStreamQuery, _ptsz)
PER_THREAD(cudaStreamGetFlags, _ptsz)
PER_THREAD(cudaStreamGetPriority, _ptsz)
PER_THREAD(cudaEventRecord, _ptsz)
PER_THREAD(cudaEventRecordWithFlags, _ptsz)
PER_THREAD(cudaStreamWaitEvent, _ptsz)
PER_THREAD(cudaStreamAddCallback, _ptsz)
PER_THREAD(cudaStreamAttachMemAsync, _ptsz)
PER_THREAD(cudaStreamSynchronize, _ptsz)
PER_THREAD(cudaLaunchKernel, _ptsz)
PER_THREAD(cudaLaunchKernelExC, _ptsz)
PER_THREAD(cudaLaunchHostFunc, _ptsz)
PER_THREAD(cudaMemPrefetchAsync, _ptsz)
PER_THREAD(cudaLaunchCooperativeKernel, _ptsz)
PER_THREAD(cudaStreamSetAttribute, _ptsz)
PER_THREAD(cudaMallocAsync, _ptsz)
PER_THREAD(cudaFreeAsync, _ptsz)
PER_THREAD(cudaMallocFromPoolAsync, _ptsz)
}
