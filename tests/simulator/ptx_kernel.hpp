// A kernel written in PTX, run on the simulator as a library.
#pragma once

#include <fmt/format.h>

#include <cstring>
#include <vector>

#include "simulator/simulator.hpp"

namespace warplab::sim {

using Words = std::vector<std::uint32_t>;

struct Ran {
  Outcome outcome;
  Words output;
};

// The body starts with %thread, %block and the thread's global %index, the buffers at %in and %out,
// and the thread's own words of them at %my_in and %my_out.
inline Outcome launch_ptx(Simulator& simulator, const std::string& body, const Shape& shape,
                          const Region& in, const Region& out, Observer* also = nullptr) {
  const Module& module = simulator.load(fmt::format(R"(
.version 8.0
.target sm_90
.address_size 64
.visible .entry kernel(.param .u64 in, .param .u64 out) {{
  .reg .pred %p<4>;
  .reg .b32 %r<16>, %thread, %block, %index;
  .reg .b64 %rd<4>, %in, %out, %my_in, %my_out;
  ld.param.u64 %in, [in];
  ld.param.u64 %out, [out];
  mov.u32 %thread, %tid.x;
  mov.u32 %block, %ctaid.x;
  mov.u32 %index, %ntid.x;
  mad.lo.s32 %index, %block, %index, %thread;
  mul.wide.u32 %rd0, %index, 4;
  add.s64 %my_in, %in, %rd0;
  add.s64 %my_out, %out, %rd0;
{}
  ret;
}})",
                                                    body));
  const std::array<const void*, 2> arguments{&in.address, &out.address};
  return simulator.launch(find_kernel(module, "kernel", 32), shape, arguments.data(), also);
}

// The same on buffers in device memory. The output starts as zeros.
inline Ran run_ptx(const std::string& body, const Shape& shape, const Settings& settings,
                   const Words& input, std::size_t output_words) {
  Simulator simulator;
  simulator.settings = settings;
  const auto upload = [&](const char* name, const Words& words) -> Region& {
    Region& region = simulator.memory.allocate(name, Space::global, 4 * words.size());
    std::memcpy(region.data, words.data(), region.bytes);
    simulator.note_host_write(region, 0, region.bytes);
    return region;
  };
  Ran ran{.outcome = {}, .output = Words(output_words)};
  const Region& in = upload("in", input);
  const Region& out = upload("out", ran.output);
  ran.outcome = launch_ptx(simulator, body, shape, in, out);
  std::memcpy(ran.output.data(), out.data, out.bytes);
  return ran;
}

inline Shape blocks_of(std::uint32_t blocks, std::uint32_t threads) {
  return {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}

}  // namespace warplab::sim
