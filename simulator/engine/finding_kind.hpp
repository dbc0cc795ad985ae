// The kinds of mistake that the simulator reports. docs/students/findings.md explains each.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <string_view>

// A list, so that the harness can go on with kinds of its own. Each has its name in reports.
#define WARPLAB_SIMULATOR_FINDINGS(X)         \
  X(out_of_bounds, "out-of-bounds")           \
  X(misaligned, "misaligned")                 \
  X(bad_pointer, "bad-pointer")               \
  X(uninitialized_read, "uninitialized-read") \
  X(race, "race")                             \
  X(barrier_divergence, "barrier-divergence") \
  X(warp_mask, "warp-mask")                   \
  X(bad_launch, "bad-launch")                 \
  X(api_error, "api-error")                   \
  X(hang, "hang")                             \
  X(assertion, "assertion")                   \
  X(unsupported, "unsupported")               \
  X(crash, "crash")

#define WARPLAB_FINDING_ENUMERATOR(enumerator, name) enumerator,
#define WARPLAB_FINDING_NAME(enumerator, name) name,

namespace warplab::sim {

enum class FindingKind : std::uint8_t { WARPLAB_SIMULATOR_FINDINGS(WARPLAB_FINDING_ENUMERATOR) };

// Stands in a message for the line of a second call on the host, until that has been looked up.
inline constexpr std::string_view kOtherCall = "{other call}";

inline const char* crash_hint(int signal) {
  if (signal == SIGFPE || signal == SIGILL)
    return " That usually means an integer division by zero.";
  return signal == SIGSEGV || signal == SIGBUS
             ? " Does it use a device pointer? Only a kernel or a CUDA call may."
             : "";
}

inline std::string_view name_of(FindingKind kind) {
  constexpr std::array kNames{WARPLAB_SIMULATOR_FINDINGS(WARPLAB_FINDING_NAME)};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace warplab::sim
