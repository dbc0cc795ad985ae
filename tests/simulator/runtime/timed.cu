// Prints "name milliseconds" for several ways to do the same work. clock_test.cpp runs it on a card
// so slow that the time of the host's own code does not count.
#include <sys/time.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <vector>

#include "../../../cards/measure/checked.cuh"

constexpr size_t kBytes = 1 << 20;

__global__ void spin(unsigned* out, int rounds) {
  unsigned x = threadIdx.x;
  for (int i = 0; i < rounds; ++i) x = x * x + i;
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

double day_ms() {
  timeval now{};
  gettimeofday(&now, nullptr);
  return 1e3 * now.tv_sec + now.tv_usec / 1e3;
}

double cycles() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return day_ms();
#endif
}

template <class Work>
void show(const char* name, const Work& work) {
  cudaEvent_t events[2] = {};
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event));
  check(cudaDeviceSynchronize());
  const auto steady = std::chrono::steady_clock::now();
  const double day = day_ms();
  const clock_t processor = clock();
  const double first_cycle = cycles();
  check(cudaEventRecord(events[0]));
  work();
  check(cudaEventRecord(events[1]));
  check(cudaEventSynchronize(events[1]));
  float by_events = 0;
  check(cudaEventElapsedTime(&by_events, events[0], events[1]));
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - steady;
  std::printf("%s.cycles %f\n", name, cycles() - first_cycle);
  std::printf("%s %f\n%s.steady %f\n", name, by_events, name, taken.count());
  std::printf("%s.day %f\n%s.processor %f\n", name, day_ms() - day, name,
              1e3 * (clock() - processor) / CLOCKS_PER_SEC);
}

int main() {
  constexpr size_t kLarge = 32 * kBytes;
  const DeviceArray<char> device(2 * kLarge);
  std::vector<char> pageable(2 * kLarge, 1);
  char* pinned = nullptr;
  check(cudaMallocHost(&pinned, 2 * kLarge));
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));

  const auto both_ways = [&](char* host, cudaStream_t up, cudaStream_t down) {
    check(
        cudaMemcpyAsync(device.data(), host, kLarge, cudaMemcpyDefault, up));  // <- pageable_upload
    check(cudaMemcpyAsync(host + kLarge, device.data() + kLarge, kLarge, cudaMemcpyDefault,
                          down));  // <- download
  };
  show("upload", [&] {
    check(cudaMemcpy(device.data(), pinned, kLarge, cudaMemcpyDefault));
  });  // <- blocking_copy
  show("two_streams", [&] { both_ways(pinned, streams[0], streams[1]); });
  show("waited_for_in_turn", [&] {
    for (int i = 0; i < 2; ++i)
      check(cudaMemcpyAsync(device.data() + i * kLarge, pinned, kLarge, cudaMemcpyDefault,
                            streams[i]));
    check(cudaStreamSynchronize(streams[1]));
    check(cudaMemcpyAsync(pinned + kLarge, device.data() + kLarge, kLarge, cudaMemcpyDefault,
                          streams[1]));
  });
  show("one_stream", [&] { both_ways(pinned, streams[0], streams[0]); });
  show("default_stream", [&] { both_ways(pinned, streams[0], nullptr); });
  show("pageable", [&] { both_ways(pageable.data(), streams[0], streams[1]); });
  show("one_engine", [&] {
    for (int i = 0; i < 2; ++i)
      check(cudaMemcpyAsync(device.data() + i * kLarge, pinned, kLarge, cudaMemcpyDefault,
                            streams[i]));
  });

  unsigned* const out = reinterpret_cast<unsigned*>(device.data());
  const auto spin_in = [&](int stream, int place) {
    for (int i = 0; i < 100; ++i) spin<<<1, 32, 0, streams[stream]>>>(out + 32 * place, 100'000);
  };
  show("mapped", [&] { spin<<<kBytes / 1024, 256>>>(reinterpret_cast<unsigned*>(pinned), 0); });
  show("kernels", [&] { spin_in(0, 0); });
  show("kernels_in_a_row", [&] { spin_in(0, 0), spin_in(0, 1); });
  show("kernels_side_by_side", [&] { spin_in(0, 0), spin_in(1, 1); });
}
