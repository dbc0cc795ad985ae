// Runs a kernel of stored/kernels.cu on the simulator as a library, with no compiler.
#pragma once

#include <cstring>

#include "harness/support/files.hpp"
#include "simulator/simulator.hpp"

namespace warplab::sim {

inline constexpr std::uint32_t kWave = 132 * 8;  // of blocks of 256 threads, on an H100

inline fs::path stored_file(const std::string& name) {
  return fs::path(WARPLAB_TESTS) / "model/stored" / name;
}

// Each kernel takes an input, an output and a number.
struct StoredLaunch {
  std::string kernel;
  std::uint32_t blocks = 1;
  std::uint32_t threads = 32;
  int n = 0;
  std::vector<int> input = std::vector<int>(1 << 20);  // the output is as long, and starts as zeros
  Settings settings{.checks = Checks::some, .counts = true};
  std::uint32_t shared_bytes = 0;
  bool has_listing = true;

  Outcome run() const {
    static const std::string ptx = read_file(stored_file("kernels.ptx"));
    static const std::string listing = read_file(stored_file("kernels.listing"));
    Simulator simulator;
    simulator.settings = settings;
    const Module& module = simulator.load(ptx);
    if (has_listing) simulator.add_machine_code(module, listing);
    const auto upload = [&](const char* name, const std::vector<int>& values) {
      Region& region = simulator.memory.allocate(name, Space::global, sizeof(int) * values.size());
      std::memcpy(region.data, values.data(), region.bytes);
      simulator.note_host_write(region, 0, region.bytes);
      return region.address;
    };
    const std::uint64_t in = upload("in", input);
    const std::uint64_t out = upload("out", std::vector<int>(input.size()));
    const std::array<const void*, 3> arguments{&in, &out, &n};
    return simulator.launch(find_kernel(module, kernel, 32),
                            {{blocks, 1, 1}, {threads, 1, 1}, shared_bytes}, arguments.data());
  }

  LaunchProfile profile() const { return run().profile.value(); }
};

}  // namespace warplab::sim
