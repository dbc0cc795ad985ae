// Streams, events and graphs, and the host's own use of memory that they work on.
#include "cases.cuh"

__global__ void add_to(int* data, int value) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += value;
}
__global__ void count(int* total) { atomicAdd(total, 1); }

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t recorded_in(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  check(cudaEventRecord(event, stream));
  return event;
}

int* pinned(size_t count, int value) {
  int* data = nullptr;
  check(cudaMallocHost(&data, count * sizeof(int)));
  std::fill_n(data, count, value);
  return data;
}

// Each stream uploads, changes and downloads a piece of its own, and the pieces share pages.
bool pipeline(int piece, int step) {
  const Ints device(200);
  int* const host = pinned(200, 1);
  const cudaStream_t streams[] = {new_stream(), new_stream()};
  for (int i = 0; i < 2; ++i) {
    int* const own = device.data() + i * step;
    const cudaStream_t stream = streams[i];
    int* const part = host + i * 100;
    check(cudaMemcpyAsync(own, part, 4 * piece, cudaMemcpyDefault, stream));  // <- pieces_overlap
    add_to<<<1, piece, 0, stream>>>(own, 1);
    check(cudaMemcpyAsync(part, own, 4 * piece, cudaMemcpyDefault, stream));
  }
  check(cudaStreamSynchronize(streams[0]));
  const int first = host[99];
  check(cudaStreamSynchronize(streams[1]));
  return first == 2 && host[100] == 2;
}
CASE(pipeline, silent) { return pipeline(100, 100); }
CASE(pieces_overlap, race) { return pipeline(100, 99); }

bool after_default_stream(unsigned flags) {
  const Ints data(32);
  check(cudaDeviceSynchronize());
  add_to<<<1, 32>>>(data.data(), 1);
  add_to<<<1, 32, 0, new_stream(flags)>>>(data.data(), 2);  // <- non_blocking_stream
  check(cudaDeviceSynchronize());
  return data.read()[31] == 3;
}
CASE(ordinary_stream, silent) { return after_default_stream(cudaStreamDefault); }
CASE(non_blocking_stream, race) { return after_default_stream(cudaStreamNonBlocking); }

CASE(atomics_in_two_streams, silent) {
  const Ints total(1);
  for (int i = 0; i < 2; ++i) count<<<1, 32, 0, new_stream()>>>(total.data());
  return total.read()[0] == 64;
}

CASE(more_launches_than_a_queue_holds, silent) {
  const Ints total(1);
  for (int i = 0; i < 3000; ++i) add_to<<<1, 1>>>(total.data(), 1);
  return total.read()[0] == 3000;
}

bool refill(bool waits) {
  const Ints device(8);
  int* const host = pinned(8, 1);
  check(cudaMemcpyAsync(device.data(), host, 32, cudaMemcpyHostToDevice));
  const int first = *static_cast<volatile int*>(host);
  if (waits) check(cudaEventSynchronize(recorded_in(nullptr)));
  host[3] = 2;  // <- source_refilled_early
  return device.read()[3] == first;
}
CASE(source_refilled, silent) { return refill(true); }
CASE(source_refilled_early, race) { return refill(false); }

CASE(ordinary_source_refilled, silent) {
  const Ints device(1);
  int host = 1;
  check(cudaMemcpyAsync(device.data(), &host, 4, cudaMemcpyHostToDevice));
  *static_cast<volatile int*>(&host) = 2;
  return device.read()[0] == 1;
}

bool mapped(bool polls) {
  int* const host = pinned(32, 1);
  add_to<<<1, 32>>>(host, 1);
  while (polls && cudaStreamQuery(nullptr) == cudaErrorNotReady) {
  }
  return host[31] == 2;  // <- mapped_read_early
}
CASE(mapped_after_polling, silent) { return mapped(true); }
CASE(mapped_read_early, race) { return mapped(false); }

bool in_pool(bool waits) {
  const cudaStream_t first = new_stream(), second = new_stream();
  int* data = nullptr;
  check(cudaMallocAsync(&data, 128, first));
  check(cudaMemsetAsync(data, 0, 128, first));
  if (waits) check(cudaStreamWaitEvent(second, recorded_in(first)));
  check(cudaFreeAsync(data, second));  // <- freed_in_another_stream
  return cudaDeviceSynchronize() == cudaSuccess;
}
CASE(stream_ordered_memory, silent) { return in_pool(true); }
CASE(freed_in_another_stream, race) { return in_pool(false); }

int launched_twice(cudaGraph_t graph, const Ints& data) {
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiate(&instance, graph, 0));
  for (int i = 0; i < 2; ++i) check(cudaGraphLaunch(instance, nullptr));
  return data.read()[0];
}

CASE(captured_graph, silent) {
  const Ints data(64);
  const cudaStream_t origin = new_stream(), branch = new_stream();
  check(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  add_to<<<2, 32, 0, origin>>>(data.data(), 1);
  check(cudaStreamWaitEvent(branch, recorded_in(origin)));
  add_to<<<1, 32, 0, origin>>>(data.data() + 32, 10);
  add_to<<<1, 32, 0, branch>>>(data.data(), 100);
  check(cudaStreamWaitEvent(origin, recorded_in(branch)));
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(origin, &graph));
  return data.read()[0] == 0 && launched_twice(graph, data) == 202;
}

bool by_hand(size_t edges) {
  const Ints data(32);
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t filling = nullptr, adding = nullptr;
  check(cudaGraphCreate(&graph, 0));
  const cudaMemsetParams fill{data.data(), 0, 1000, 4, 32, 1};
  check(cudaGraphAddMemsetNode(&filling, graph, nullptr, 0, &fill));
  int* pointer = data.data();
  int value = 7;
  void* arguments[] = {&pointer, &value};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(add_to), 1, 32, 0, arguments};
  check(cudaGraphAddKernelNode(&adding, graph, &filling, edges, &launch));  // <- missing_edge
  value = 0;
  return launched_twice(graph, data) == 1007;
}
CASE(graph_by_hand, silent) { return by_hand(1); }
CASE(missing_edge, race) { return by_hand(0); }

CASE(launch_never_awaited, warning) {
  add_to<<<1, 1>>>(pinned(1, 0), 1);  // <- launch_never_awaited
  return true;
}

CASE(swapped_launch, bad_launch) {
  add_to<<<256, 4096>>>(nullptr, 0);  // <- swapped_launch
  return cudaGetLastError() != cudaSuccess;
}

CASE(both_on_device, api_error) {
  const Ints a(1), b(1);
  return cudaMemcpy(a.data(), b.data(), 4, cudaMemcpyHostToDevice) != 0;  // <- both_on_device
}

CASE(host_uses_device_pointer, crash) {
  const Ints data(1);
  return *data.data() == 0;  // <- host_uses_device_pointer
}
