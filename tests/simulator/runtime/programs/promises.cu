// What the runtime's reference manual promises about the order of work, and what it leaves open.
#include <atomic>
#include <thread>

#include "cases.cuh"

__global__ void increment(int* value) { ++*value; }

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t new_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return event;
}

template <class Work>
cudaGraphExec_t captured(cudaStream_t stream, const Work& work,
                         cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check(cudaStreamBeginCapture(stream, mode));
  work();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&instance, graph, 0));
  return instance;
}

CASE(one_graph_in_two_streams, silent) {
  const Ints value(repeated(1, 0));
  const cudaStream_t stream = new_stream();
  const cudaGraphExec_t graph =
      captured(stream, [&] { increment<<<1, 1, 0, stream>>>(value.data()); });
  check(cudaGraphLaunch(graph, stream));
  check(cudaGraphLaunch(graph, new_stream()));
  return value.read()[0] == 2;
}

CASE(graph_inside_a_graph, silent) {
  const Ints value(repeated(1, 0));
  const cudaStream_t stream = new_stream();
  cudaGraph_t inner = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < 2; ++i) increment<<<1, 1, 0, stream>>>(value.data());
  check(cudaStreamEndCapture(stream, &inner));
  cudaGraph_t outer = nullptr;
  cudaGraphNode_t nodes[2] = {};
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphCreate(&outer, 0));
  for (size_t i = 0; i < 2; ++i)
    check(cudaGraphAddChildGraphNode(&nodes[i], outer, nodes, i, inner));
  check(cudaGraphInstantiate(&instance, outer, 0));
  check(cudaGraphLaunch(instance, stream));
  return value.read()[0] == 4;
}

CASE(memory_that_a_graph_freed, api_error) {
  const cudaStream_t stream = new_stream();
  int* memory = nullptr;
  const cudaGraphExec_t graph = captured(stream, [&] {
    check(cudaMallocAsync(&memory, 4, stream));
    check(cudaMemsetAsync(memory, 0, 4, stream));
    check(cudaFreeAsync(memory, stream));
  });
  for (int i = 0; i < 2; ++i) check(cudaGraphLaunch(graph, stream));
  check(cudaStreamSynchronize(stream));
  int value = 0;
  return !cudaMemcpy(&value, memory, 4, cudaMemcpyDefault);  // <- memory_that_a_graph_freed
}

CASE(other_thread_during_local_capture, silent) {
  const Ints value(repeated(1, 0));
  const cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  const auto work = [&] {
    increment<<<1, 1, 0, stream>>>(value.data());
    std::thread([] {
      void* memory = nullptr;
      check(cudaMalloc(&memory, 4));
    }).join();
  };
  return captured(stream, work, cudaStreamCaptureModeThreadLocal) != nullptr;
}

CASE(host_function_is_no_wait, race) {
  const Ints value(repeated(1, 5));
  const cudaStream_t stream = new_stream();
  int* result = nullptr;
  check(cudaMallocHost(&result, 4));
  check(cudaMemcpyAsync(result, value.data(), 4, cudaMemcpyDeviceToHost, stream));
  check(cudaLaunchHostFunc(
      stream, [](void*) {}, nullptr));
  return *static_cast<volatile int*>(result) == 5;  // <- host_function_is_no_wait
}

// Each of the two waits for the other, by no call of the runtime.
CASE(host_function_runs_beside_the_host, silent) {
  static std::atomic<int> step{0};
  const auto answer = [](void*) {
    while (step == 0) std::this_thread::yield();
    step = 2;
  };
  check(cudaLaunchHostFunc(new_stream(), answer, nullptr));
  step = 1;
  while (step != 2) std::this_thread::yield();
  return true;
}

CASE(elapsed_time_asked_until_ready, silent) {
  const Ints value(repeated(1, 0));
  const cudaEvent_t start = new_event();
  const cudaEvent_t end = new_event();
  check(cudaEventRecordWithFlags(start, nullptr, cudaEventRecordDefault));
  increment<<<1, 1>>>(value.data());
  check(cudaEventRecord(end));
  float milliseconds = 0;
  while (cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady) {
  }
  return milliseconds > 0;
}

CASE(event_after_reset, api_error) {
  const cudaEvent_t event = new_event();
  check(cudaDeviceReset());
  return cudaEventRecord(event) == cudaSuccess;  // <- event_after_reset
}

// cudaMemcpy returns once it has read the vector, and a non-blocking stream does not wait for the
// rest.
bool use_upload(unsigned flags) {
  const std::vector<int> host = repeated(1 << 18, 1);
  const Ints device(host.size());
  const cudaStream_t stream = new_stream(flags);
  check(cudaDeviceSynchronize());
  check(cudaMemcpy(device.data(), host.data(), 4 * host.size(), cudaMemcpyHostToDevice));
  increment<<<1, 1, 0, stream>>>(device.data() + host.size() - 1);  // <- upload_on_its_way
  check(cudaStreamSynchronize(stream));
  return device.read().back() == 2;
}
CASE(upload_then_ordinary_stream, silent) { return use_upload(cudaStreamDefault); }
CASE(upload_on_its_way, race) { return use_upload(cudaStreamNonBlocking); }

__global__ void wait_and_copy(const int* from, int* to) {
  cudaGridDependencySynchronize();
  *to = *from;
}

__global__ void copy_and_wait(const int* from, int* to) {
  *to = *from;
  cudaGridDependencySynchronize();
}

bool start_early(void (*kernel)(const int*, int*)) {
  const Ints values(repeated(2, 0));
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 1, 0, new_stream(), &early, 1};
  increment<<<1, 1, 0, config.stream>>>(values.data());
  int* const first = values.data();
  check(cudaLaunchKernelEx(&config, kernel, first, first + 1));  // <- reads_before_its_wait
  return values.read()[1] == 1;
}
CASE(reads_after_its_wait, silent) { return start_early(wait_and_copy); }
CASE(reads_before_its_wait, race) { return start_early(copy_and_wait); }
