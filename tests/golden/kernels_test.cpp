// What the simulator counts and models for a short launch of each of the first stored kernels. The
// odd sizes leave partial warps, blocks and sectors.
#include <fmt/format.h>

#include "simulator/model/profile_json.hpp"
#include "tests/golden/golden.hpp"
#include "tests/simulator/model/stored_kernels.hpp"

namespace warplab {
namespace {

std::string describe_launch(const nlohmann::json& launch) {
  std::string text = fmt::format("{}: {:#.3g} us\n", launch.at("kernel").get<std::string>(),
                                 launch.at("microseconds").get<double>());
  for (const auto& [name, count] : launch.at("counters").items()) {
    if (count != 0) text += fmt::format("  {:<32} {}\n", name, count.dump());
  }
  return text;
}

TEST(Golden, CountersAndTimesOfSmallKernels) {
  constexpr std::uint32_t kCount = 20011;
  std::vector<int> values(kCount);
  for (std::size_t i = 0; i < kCount; ++i) values[i] = static_cast<int>(i * 37 % 101);
  struct Case {
    const char* kernel;
    std::uint32_t threads;
    std::uint32_t stride = 1;
  };
  std::string text;
  for (const auto& [kernel, threads, stride] :
       {Case{"coalesced_copy", 256}, Case{"strided_copy", 128, 9}, Case{"divergent_loop", 96},
        Case{"tail_warps", 33}, Case{"conflicting_tree", 256}, Case{"shuffled_sum", 160},
        Case{"constant_reads", 224}, Case{"atomic_histogram", 200},
        Case{"divisions_and_doubles", 1000}}) {
    const std::uint32_t blocks = (kCount - 1) / (threads * stride) + 1;
    text += describe_launch(sim::StoredLaunch{kernel, blocks, threads, kCount, values}.profile());
  }
  expect_golden("kernels.txt", text);
}

}  // namespace
}  // namespace warplab
