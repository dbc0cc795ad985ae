// The card that the simulator presents itself as, and whose times it models.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace warplab::sim {

inline constexpr unsigned kSchedulersPerSm = 4;

// The most that one SM holds of each.
struct Room {
  unsigned blocks = 1;
  unsigned warps = 1;
};

// How many blocks of one kind each of an SM's resources has room for.
struct BlockLimits {
  unsigned slots;
  unsigned registers;
  unsigned shared_memory;
  unsigned warps;
};

// These are the same on every card that CUDA 12 supports.
namespace limits {
inline constexpr unsigned kSharedPerBlock = 48 << 10;  // unless a kernel asks for more
inline constexpr unsigned kThreadsPerBlock = 1024;
inline constexpr unsigned kBlockDepth = 64;
inline constexpr unsigned kGridWidth = 0x7fffffff;
inline constexpr unsigned kGridHeight = 65535;  // and depth
}  // namespace limits

struct Card {
  std::string name;
  bool is_measured = false;
#define REQUIRED(type, key, ...) type key = 0;
#define OPTIONAL(type, key, ...) type key = 0;
#include "simulator/card/figures.inc"

  double cycle_ns() const { return 1e3 / clock_mhz; }
  bool has_clusters() const { return architecture >= 90; }
  std::uint64_t memory_bytes() const { return std::uint64_t{memory_gib} << 30; }
  unsigned most_shared_per_block() const {
    return (shared_kib_per_sm - shared_kib_reserved_per_block) << 10;
  }

  // What a long copy reaches. The memory moves data on both edges of its clock.
  double memory_bytes_per_ns() const {
    return memory_efficiency * 2 * memory_clock_mhz * memory_bus_bits / 8e3;
  }

  // For threads with that many registers, in blocks with that much shared memory.
  Room room(unsigned registers, std::uint64_t shared) const;

  BlockLimits block_limits(unsigned threads, unsigned registers, std::uint64_t shared) const;

  // How many such blocks one SM holds at once.
  unsigned resident_blocks(unsigned threads, unsigned registers, std::uint64_t shared) const;
};

struct BadCard : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// From and to the text of a file in cards/. Throws BadCard. With a similar card, the text may
// leave out any figure, and then gets that card's.
Card parse_card(const std::string& text, const Card* similar = nullptr);
std::string format_card(const Card& card);

// The H100, as its file was when this was built.
const Card& default_card();

}  // namespace warplab::sim
