// Where each kind of memory lies among the simulator's addresses.
#pragma once

#include <cstdint>

namespace warplab::sim {

enum class Space : std::uint8_t { generic, global, shared, constant, local, parameter };

// The top bits of a generic address tell its space. Host addresses lie below all of these.
inline constexpr std::uint64_t kSharedWindow = std::uint64_t{1} << 48;
inline constexpr std::uint64_t kLocalWindow = std::uint64_t{2} << 48;
inline constexpr std::uint64_t kFunctionWindow = std::uint64_t{3} << 48;
inline constexpr std::uint64_t kDeviceWindow = std::uint64_t{1} << 52;

constexpr Space space_of_generic(std::uint64_t address) {
  const std::uint64_t window = address >> 48 << 48;
  return window == kSharedWindow  ? Space::shared
         : window == kLocalWindow ? Space::local
                                  : Space::global;
}

// Each shared variable starts in the middle of its own 4 MiB, and each stack far from address 0.
inline constexpr unsigned kSharedSpacingBits = 22;
constexpr std::uint32_t shared_address(std::uint32_t variable) {
  return (2 * variable + 1) << (kSharedSpacingBits - 1);
}
inline constexpr std::uint32_t kLocalStart = 1 << 24;

// In a module whose shared variables are packed (see Program), these bits of a shared address name
// another block of the cluster: its rank plus one. They are 0 for the thread's own block.
inline constexpr unsigned kRankShift = 24;
inline constexpr std::uint32_t kRankBits = 31U << kRankShift;
inline constexpr unsigned kMostBlocksInCluster = 16;

}  // namespace warplab::sim
