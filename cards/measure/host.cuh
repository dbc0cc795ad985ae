// What the runtime's calls, and copies between the host and the card, cost by the host's clock.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "checked.cuh"
#include "first_launches.cuh"

__global__ void idle() {}

template <class Work>
double host_ns_once(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// The median. Each sample starts on an idle card.
template <class Work>
double host_ns(const Work& work) {
  std::vector<double> times(11);
  for (double& time : times) {
    check(cudaDeviceSynchronize());
    time = host_ns_once(work);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

using Figures = std::vector<std::pair<const char*, double>>;

// These happen once in a process, so this must come before any other call of the runtime.
inline Figures measure_first_calls() {
  int devices = 0;
  const double driver = host_ns_once([&] { check(cudaGetDeviceCount(&devices)); });
  const double context = host_ns_once([] { check(cudaFree(nullptr)); });
  const double module = host_ns_once(launch_first_kernel);
  const double kernel = host_ns_once(launch_second_kernel);
  return {{"driver_ns", driver},
          {"context_ns", context},
          {"module_load_ns", module},
          {"kernel_load_ns", kernel}};
}

inline Figures measure_calls(cudaStream_t stream) {
  constexpr int kCalls = 200;
  const auto launch_many = [&] {
    for (int i = 0; i < kCalls; ++i) idle<<<1, 32, 0, stream>>>();
  };
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_many();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&instance, graph, 0));
  const Figures figures{
      {"launch_call_ns", host_ns(launch_many) / kCalls},
      {"event_call_ns", host_ns([&] {
                          for (int i = 0; i < kCalls; ++i) check(cudaEventRecord(event, stream));
                        }) / kCalls},
      {"graph_call_ns", host_ns([&] { check(cudaGraphLaunch(instance, stream)); })},
      {"graph_node_ns", host_ns([&] {
                          check(cudaGraphLaunch(instance, stream));
                          check(cudaStreamSynchronize(stream));
                        }) / kCalls}};
  check(cudaGraphExecDestroy(instance));
  check(cudaGraphDestroy(graph));
  check(cudaEventDestroy(event));
  return figures;
}

// What it costs to prepare work, beyond the time that the work then takes.
inline Figures measure_preparations(cudaStream_t stream) {
  constexpr int kNodes = 64;
  constexpr int kStreams = 4;
  const auto capture = [&](int nodes) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < nodes; ++i) idle<<<1, 32, 0, stream>>>();
    check(cudaStreamEndCapture(stream, &graph));
    return graph;
  };
  const auto instantiation_ns = [&](int nodes) {
    cudaGraph_t graph = capture(nodes);
    const double time = host_ns([&] {
      cudaGraphExec_t instance = nullptr;
      check(cudaGraphInstantiate(&instance, graph, 0));
      check(cudaGraphLaunch(instance, stream));
      check(cudaGraphExecDestroy(instance));
    });
    check(cudaGraphDestroy(graph));
    return time;
  };
  const double of_one = instantiation_ns(1);
  return {{"stream_call_ns", host_ns([] {
                               cudaStream_t made[kStreams] = {};
                               for (cudaStream_t& one : made) check(cudaStreamCreate(&one));
                               for (cudaStream_t one : made) check(cudaStreamDestroy(one));
                             }) / (2 * kStreams)},
          {"capture_call_ns", host_ns([&] { check(cudaGraphDestroy(capture(kNodes))); }) / kNodes},
          {"instantiation_ns", of_one},
          {"node_instantiation_ns", std::max(instantiation_ns(kNodes + 1) - of_one, 0.0) / kNodes}};
}

inline Figures measure_copies(cudaStream_t up, cudaStream_t down) {
  constexpr size_t kBytes = 64 << 20;
  constexpr size_t kPieces = 128;
  constexpr size_t kPage = 4096;
  const DeviceArray<char> device(2 * kBytes);
  std::vector<char> pageable(kBytes, 1);
  char* pinned = nullptr;
  const double pinning_small = host_ns([&] {
    check(cudaMallocHost(&pinned, kPage));
    check(cudaFreeHost(pinned));
  });
  const double pinning = host_ns_once([&] { check(cudaMallocHost(&pinned, 2 * kBytes)); });
  const auto copy = [](void* to, const void* from, size_t pieces, cudaStream_t stream) {
    const size_t bytes = kBytes / pieces;
    for (size_t at = 0; at < kBytes; at += bytes)
      check(cudaMemcpyAsync(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, bytes,
                            cudaMemcpyDefault, stream));
  };
  const auto copy_ns = [&](void* to, const void* from, size_t pieces = 1) {
    return host_ns([&] {
      copy(to, from, pieces, up);
      check(cudaDeviceSynchronize());
    });
  };
  const double whole = copy_ns(device.data(), pinned);
  const double both = host_ns([&] {
    copy(device.data(), pinned, 1, up);
    copy(pinned + kBytes, device.data() + kBytes, 1, down);
    check(cudaDeviceSynchronize());
  });
  const double download = copy_ns(pageable.data(), device.data());
  void* const fresh =
      mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const double into_fresh =
      host_ns_once([&] { check(cudaMemcpy(fresh, device.data(), kBytes, cudaMemcpyDefault)); });
  munmap(fresh, kBytes);
  return {
      {"copy_latency_ns", std::max(copy_ns(device.data(), pinned, kPieces) - whole, 0.0) / kPieces},
      {"pinned_bytes_per_ns", kBytes / whole},
      {"duplex_bytes_per_ns", kBytes / both},
      {"pageable_upload_bytes_per_ns", kBytes / copy_ns(device.data(), pageable.data())},
      {"pageable_download_bytes_per_ns", kBytes / download},
      {"fresh_page_ns", std::max(into_fresh - download, 0.0) / (kBytes / kPage)},
      {"pinning_ns", pinning_small / 2},
      {"pinning_bytes_per_ns", 2 * kBytes / pinning},
      {"unpinning_bytes_per_ns", 2 * kBytes / host_ns_once([&] { check(cudaFreeHost(pinned)); })}};
}

inline Figures measure_host() {
  Figures figures = measure_first_calls();
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));
  for (const Figures& more : {measure_calls(streams[0]), measure_preparations(streams[0]),
                              measure_copies(streams[0], streams[1])})
    figures.insert(figures.end(), more.begin(), more.end());
  for (cudaStream_t stream : streams) check(cudaStreamDestroy(stream));
  return figures;
}
