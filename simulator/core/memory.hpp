// Every buffer and variable is a region of its own, far from the others, so that a stray index
// misses them all and can be traced to the one it started from.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "simulator/core/program.hpp"
#include "simulator/core/zero_pages.hpp"

namespace warplab::sim {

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

// What an observer remembers about a region.
struct Shadow {
  virtual ~Shadow() = default;
};

struct Region {
  // Writes the first contents of [offset, offset + bytes).
  using Filler = std::function<void(std::uint64_t offset, std::size_t bytes, std::uint8_t* to)>;

  Region(std::string name, Space space, std::uint64_t bytes);

  // The memory, once any filler has been run on it.
  std::uint8_t* touch(std::uint64_t offset, std::uint64_t count) {
    if (filler_) fill_pages(offset, count);
    return data + offset;
  }

  // As the program sees it.
  void* pointer() const { return std::bit_cast<void*>(address); }

  // The filler runs page by page, as they are first touched.
  void fill_lazily(Filler filler);

  std::string name;
  Space space;
  std::uint64_t bytes;
  std::uint64_t address = 0;
  std::uint8_t* data = nullptr;
  unsigned element_bytes = 0;  // if known; for messages
  bool starts_written = false;
  bool is_freed = false;
  bool is_host_visible = false;
  bool is_managed = false;
  std::vector<std::unique_ptr<Shadow>> shadows;  // one for each observer

 private:
  friend class Memory;
  void fill_pages(std::uint64_t offset, std::uint64_t count);

  ZeroPages<std::uint8_t> storage_;
  Filler filler_;
  std::vector<bool> is_filled_;
};

// The card's global and constant memory, and the host memory that is mapped into it.
class Memory {
 public:
  // Its addresses are not the host's, so host code that uses one crashes, as it would with a card.
  Region& allocate(std::string name, Space space, std::uint64_t bytes, unsigned misalignment = 0);

  // Pinned or managed memory; `existing` is for memory that the program already has.
  Region& map_host(std::string name, std::uint64_t bytes, void* existing = nullptr);

  void release(Region& region);
  void release_all_but(const Region& kept);

  // The region that the address is in or, for a device address, near. Null if there is none.
  Region* nearest(std::uint64_t address) const {
    if (address < kDeviceWindow) return host_region(address);
    const std::uint64_t index = (address - kDeviceWindow) >> kSpacingBits;
    return index < device_.size() ? device_[index].get() : nullptr;
  }

  std::uint64_t bytes_in_use() const { return bytes_in_use_; }

 private:
  static constexpr unsigned kSpacingBits = 38;

  Region* host_region(std::uint64_t address) const;

  std::vector<std::unique_ptr<Region>> device_;  // never reused, so that a stale pointer shows
  std::map<std::uint64_t, std::unique_ptr<Region>> host_;
  std::uint64_t bytes_in_use_ = 0;
};

}  // namespace warplab::sim
