// What the blocks on one SM compete for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warplab::sim {

enum Unit : std::uint8_t {
  issue_unit,
  fp32_pipe,
  multiply_pipe,  // the half of the FP32 pipe that can also multiply integers
  integer_pipe,
  fp64_pipe,
  special_pipe,  // also converts
  tensor_pipe,
  l1_pipe,  // also serves shared memory and shuffles
  barrier_unit,
  constant_cache,
  miss_queue,
  l2_cache,
  l2_stores,  // and atomics

  device_memory,
  kUnits
};

// As in the JSON. The second is what a person reads.
inline constexpr std::array<std::array<std::string_view, 2>, kUnits> kUnitNames{{
    {"issue", "instruction issue"},
    {"fp32", "the FP32 pipe"},
    {"multiply", "the pipe for integer multiplications"},
    {"integer", "the integer pipe"},
    {"fp64", "the FP64 pipe"},
    {"special", "the pipe for special functions and conversions"},
    {"tensor", "the tensor cores"},
    {"l1", "L1 and shared memory"},
    {"barriers", "barriers"},
    {"constant", "the constant cache"},
    {"misses", "the queue of L1 misses"},
    {"l2", "loads from L2"},
    {"stores", "stores to L2"},
    {"dram", "device memory"},
}};

// How busy each unit is.
using Needs = std::array<double, kUnits>;

}  // namespace warplab::sim
