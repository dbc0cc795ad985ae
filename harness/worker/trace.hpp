// A close look at one call on the simulator: one thread's steps, and who wrote one element.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/job/buffer.hpp"

namespace warplab {

inline constexpr std::size_t kMostTracedSteps = 2000;

struct TraceRequest {
  bool is_on = false;
  // Either x, y and perhaps z, or one number that counts through them all. Empty: no thread.
  std::vector<std::uint32_t> block{};
  std::vector<std::uint32_t> thread{};
  std::string buffer{};  // of the element; empty: none
  std::uint64_t offset = 0;
};

struct TraceStep {
  enum class Action { none, load, store, atomic, barrier, exchange };

  std::size_t launch = 0;
  int line = 0;
  Action action = Action::none;
  std::string thread{};  // "thread 5 of block 1"

  // Of an access. The value is what it loads or stores, or what an atomic finds.
  std::string array{};
  std::uint64_t offset = 0;
  unsigned element_bytes = 1;
  bool is_float = false;
  Bytes value{};

  std::string file{};
};

struct Trace {
  std::vector<std::string> launches{};  // "add_kernel<<<2, 256>>>"
  std::vector<TraceStep> steps{};       // the first kMostTracedSteps
  std::vector<TraceStep> writes{};      // likewise
};

}  // namespace warplab
