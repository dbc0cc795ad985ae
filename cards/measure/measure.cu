// Prints the file of the card that it runs on. `grader measure-card` builds and runs it.
#include <cmath>

#include "host.cuh"
#include "kernels.cuh"
#include "limits.cuh"
#include "timer.cuh"

namespace {

constexpr size_t kBufferBytes = 256 << 20;
constexpr unsigned kLineBytes = 128;
constexpr unsigned kBufferLines = kBufferBytes / kLineBytes;
constexpr unsigned kThreads = 256;

double print(const char* key, double value) {
  std::printf("%s: %.3f\n", key, value);
  return value;
}

void print_whole(const char* key, double value) { std::printf("%s: %.0f\n", key, value); }

unsigned power_of_two(double near) { return std::exp2(std::round(std::log2(std::max(near, 1.0)))); }

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

class Measurer {
 public:
  void print_sizes() const {
    const std::string limits = describe_limits(card_, std::lround(1e3 * cycles_per_ns_),
                                               attribute(cudaDevAttrMemoryClockRate) / 1000);
    std::printf("%smeasured: true\n", limits.c_str());
  }

  void print_launches() {
    print("first_launch_ns", launch_ns_);
    constexpr int kFurther = 8;
    const double further_ns = net_ns([] {
      for (int i = 0; i <= kFurther; ++i) nothing<<<1, 32>>>();
    });
    print("further_launch_ns", further_ns / kFurther);
    const double waiting_ns = net_ns([] {
      nothing<<<1, 32>>>();
      for (int i = 0; i < kFurther; ++i) {
        check(cudaDeviceSynchronize());
        nothing<<<1, 32>>>();
      }
    });
    print("host_wait_ns", (waiting_ns - further_ns) / kFurther);
    print("allocation_ns", net_ns([] {
                             check(cudaDeviceSynchronize());
                             void* memory = nullptr;
                             check(cudaMalloc(&memory, 4 << 20));
                             check(cudaFree(memory));
                           }) / 2);
    constexpr int kBlocksOnSm = 2048;
    print("block_start_cycles", net_ns([&] { nothing<<<kBlocksOnSm * sms_, kThreads>>>(); }) *
                                    cycles_per_ns_ / kBlocksOnSm);
  }

  void print_sm() {
    print_whole("fp32_lanes", lanes<Step::fp32>());
    print_whole("fp64_lanes", lanes<Step::fp64>());
    print_whole("integer_lanes", lanes<Step::logic>());
    print_whole("multiply_lanes", lanes<Step::multiply>());
    print_whole("special_lanes", lanes<Step::special>());
    print_whole("conversion_lanes", lanes<Step::conversion>());
    print_whole("tensor_lanes",
                kTileSide * kTileSide * kTileSide / busy_cycles([&](unsigned blocks) {
                  multiply_tiles<<<blocks, kThreads>>>(words());
                }));
    // A chain of loads also has to compute each address.
    const double arithmetic = latency_ns<Step::fp32>();
    print("shared_latency_cycles", (latency_ns<Step::shared>() - arithmetic) * cycles_per_ns_);
    print("shuffle_latency_cycles", latency_ns<Step::shuffle>() * cycles_per_ns_);
    print("barrier_latency_cycles", latency_ns<Step::barrier>(0, kThreads) * cycles_per_ns_);
    print("l1_latency_cycles", (latency_ns<Step::load>() - 3 * arithmetic) * cycles_per_ns_);
    print("wavefront_cycles", busy_cycles<Step::shared>(32) / 32);
    print("shuffle_cycles", busy_cycles<Step::shuffle>());
    print("barrier_cycles", busy_cycles<Step::barrier>());
    print("constant_address_cycles", busy_cycles<Step::constant>() / 32);
    print("constant_miss_cycles", busy_cycles<Step::constant_miss>(16) / 32);
    print("atomic_loop_cycles", busy_cycles<Step::shared_float_atomic>() / 32);
  }

  void print_memory() {
    print("atomic_cycles", busy_cycles<Step::atomic>() / sms_);
    print("float_atomic_cycles", busy_cycles<Step::float_atomic>() / sms_);
    print("l2_latency_ns", latency_ns<Step::load_past_l1>());
    const double latency = print("memory_latency_ns", latency_ns<Step::load>(4096));
    constexpr unsigned kMissedLines = 1 << 16;
    print("misses_in_flight",
          latency * kMissedLines / net_ns([&] { miss_lines<<<1, 1024>>>(words(), kMissedLines); }));

    constexpr size_t kVectors = kBufferBytes / sizeof(uint4);
    const double copied =
        2 * kBufferBytes / net_ns([&] {
          copy<<<kVectors / kThreads, kThreads>>>(zeros_.data(), zeros_.data() + kVectors);
        });
    const double peak = 2e-6 * attribute(cudaDevAttrMemoryClockRate) * card_.memoryBusWidth / 8;
    print("memory_efficiency", std::min(copied / peak, 1.0));
    const double from_memory = line_cycles<Access::load>(2 * kBufferLines);
    const double half_line_cycles = kLineBytes / 2 / copied * cycles_per_ns_ * sms_;
    print("scattered_efficiency", std::min(half_line_cycles / from_memory, 1.0));

    // Of random lines that are too many for L2, as many hit as it holds.
    const unsigned too_many = power_of_two(1.6 * card_.l2CacheSize / kLineBytes);
    const double hit_rate = 1 - line_cycles<Access::load>(too_many) / from_memory;
    print("l2_usable_share",
          std::clamp(hit_rate * too_many * kLineBytes / card_.l2CacheSize, 0.5, 1.0));
  }

  void print_l2() {
    const unsigned few = power_of_two(card_.l2CacheSize / kLineBytes / 12);
    print("l2_bytes_per_sm_cycle", bytes_per_ns(few) / cycles_per_ns_ / sms_);
    const double request = print("l2_request_cycles", line_cycles<Access::load>(few));
    print("stored_sector_cycles", (line_cycles<Access::store, uint4>(few, 3, 1) - request) / 4);
    print("partial_sector_cycles", (line_cycles<Access::store>(few, 2, 8) - request) / 4);
    print("atomic_request_cycles", line_cycles<Access::atomic>(few));
  }

 private:
  unsigned* words() const { return reinterpret_cast<unsigned*>(zeros_.data()); }

  // Without the launch itself.
  template <class Launch>
  double net_ns(const Launch& launch) {
    return timer_.nanoseconds(launch) - launch_ns_;
  }

  // Of one step, with the card to itself.
  template <Step kStep>
  double latency_ns(unsigned stride = 0, unsigned threads = 32) {
    return net_ns([&] { chain<kStep><<<1, threads>>>(words(), 1, stride); }) / kSteps;
  }

  // For which one warp's step keeps a full SM busy.
  template <class Launch>
  double busy_cycles(const Launch& launch) {
    return net_ns([&] { launch(sms_ * warps_per_sm_ * 32 / kThreads); }) * cycles_per_ns_ / kSteps /
           warps_per_sm_;
  }

  template <Step kStep>
  double busy_cycles(unsigned spread = 1) {
    return busy_cycles(
        [&](unsigned blocks) { chain<kStep><<<blocks, kThreads>>>(words(), spread, 0); });
  }

  // Of one SM for each line that it uses, while all SMs do.
  template <Access kAccess, class Piece = unsigned>
  double line_cycles(unsigned lines, unsigned group_bits = 0, unsigned gap = 0) {
    constexpr unsigned kUsedLines = 1 << 24;
    const unsigned blocks = kUsedLines / kLoadsInFlight / kThreads << group_bits;
    return net_ns([&] {
             scatter<kAccess>
                 <<<blocks, kThreads>>>(reinterpret_cast<Piece*>(words()), lines, group_bits, gap);
           }) *
           cycles_per_ns_ * sms_ / kUsedLines;
  }

  // A pipe's width is a power of two.
  template <Step kStep>
  double lanes() {
    return power_of_two(32 / busy_cycles<kStep>());
  }

  // Of reading a gibibyte, which goes round that many lines.

  double bytes_per_ns(unsigned lines) {
    constexpr unsigned kBytes = 1 << 30;
    constexpr unsigned kBlocks = kBytes / sizeof(uint4) / kLoadsInFlight / kThreads;
    return kBytes / net_ns([&] { read_lines<<<kBlocks, kThreads>>>(zeros_.data(), lines); });
  }

  static constexpr long long kCountedCycles = 20'000'000;

  const cudaDeviceProp card_ = properties_of_card();
  const unsigned sms_ = card_.multiProcessorCount;
  const unsigned warps_per_sm_ = card_.maxThreadsPerMultiProcessor / 32;
  const DeviceArray<uint4> zeros_{2 * kBufferBytes / sizeof(uint4)};
  Timer timer_{15};
  // First, since it also wakes the card. Many run faster than the clock that they report.
  const double cycles_per_ns_ =
      kCountedCycles / timer_.nanoseconds([] { count_cycles<<<1, 1>>>(kCountedCycles); });
  const double launch_ns_ = timer_.nanoseconds([] { nothing<<<1, 32>>>(); });
};

}  // namespace

int main() {
  const Figures of_host = measure_host();
  Measurer measurer;
  measurer.print_sizes();
  measurer.print_launches();
  measurer.print_sm();
  measurer.print_memory();
  measurer.print_l2();
  for (const auto& [key, value] : of_host) print(key, value);
}
