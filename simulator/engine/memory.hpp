// Every buffer and variable is a region of its own, far from the others, so that a stray index
// misses them all and can be traced to the one it started from.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "simulator/engine/backing_file.hpp"
#include "simulator/engine/printed.hpp"
#include "simulator/engine/texture.hpp"
#include "simulator/isa/addresses.hpp"

namespace warplab::sim {

// What an observer remembers about a region.
struct Shadow {
  virtual ~Shadow() = default;
};

enum class ShadowKind : std::uint8_t { accesses, screen, written, journal, count };

struct Region {
  enum class Source : std::uint8_t { other, heap, registered };

  Region(std::string name, Space space, std::uint64_t bytes, unsigned misalignment = 0,
         BackingFile* file = nullptr);

  // As the program sees it.
  void* pointer() const { return std::bit_cast<void*>(address); }

  // Made on first use, from the region and the arguments. Any core may ask.
  template <class T, class... Arguments>
  T& shadow(Arguments... arguments) {
    constexpr auto kIndex = static_cast<std::size_t>(T::kKind);
    if (!has_shadow_[kIndex].load(std::memory_order_acquire)) {
      const std::lock_guard lock(shadow_mutex_);
      if (!shadows_[kIndex]) shadows_[kIndex] = std::make_unique<T>(*this, arguments...);
      has_shadow_[kIndex].store(true, std::memory_order_release);
    }
    return static_cast<T&>(*shadows_[kIndex]);
  }
  void drop_shadow(ShadowKind kind);

  std::string name;
  Space space;
  std::uint64_t bytes;
  std::uint64_t address = 0;
  std::uint8_t* data = nullptr;
  std::uint64_t stack_bytes = 0;  // of each thread, in local memory
  bool has_margins = true;        // half a warp of the widest loads can read on past either end
  unsigned element_bytes = 0;     // if known; for messages
  unsigned rank = 0;              // of the block in its cluster, for shared memory
  std::uint32_t variable = 0;     // its index in Program::shared_variables, for shared memory
  Source source = Source::other;
  bool starts_written = false;
  bool is_freed = false;
  bool is_being_freed = false;  // by work that has been asked for
  bool is_host_visible = false;
  bool is_managed = false;

 private:
  friend class Memory;
  static constexpr auto kShadows = static_cast<std::size_t>(ShadowKind::count);

  bool is_in_file_;
  ZeroPages<std::uint8_t> storage_;
  std::array<std::unique_ptr<Shadow>, kShadows> shadows_;
  std::array<std::atomic<bool>, kShadows> has_shadow_{};
  std::mutex shadow_mutex_;
};

class Memory;

// Zeroed bytes for what an observer remembers. Like a buffer, they go to the backing file if the
// machine's memory is used up. Any core may make them.
class ShadowPages {
 public:
  ShadowPages(Memory& memory, std::uint64_t bytes);
  ShadowPages(const ShadowPages&) = delete;
  ShadowPages& operator=(const ShadowPages&) = delete;
  ~ShadowPages();

  std::uint8_t* data() const { return pages_.data(); }

 private:
  Memory& memory_;
  std::uint64_t bytes_;
  bool is_in_file_;
  ZeroPages<std::uint8_t> pages_;
};

// The card's global and constant memory, and the host memory that is mapped into it.
class Memory {
 public:
  // Its addresses are not the host's, so host code that uses one crashes, as it would with a card.
  Region& allocate(std::string name, Space space, std::uint64_t bytes, unsigned misalignment = 0);

  // Pinned or managed memory; `existing` is for memory that the program already has.
  Region& map_host(std::string name, std::uint64_t bytes, void* existing = nullptr);

  // For malloc in a kernel. Null if the heap is full.
  Region* allocate_on_heap(std::uint64_t bytes);

  void release(Region& region);
  void release_all_but(const Region& kept);

  // The region that the address is in or, for a device address, near. Null if there is none.
  Region* nearest(std::uint64_t address) const {
    if (address < kDeviceWindow) return host_region(address);
    const std::uint64_t index = (address - kDeviceWindow) >> kSpacingBits;
    return index < device_.size() ? device_[index].get() : nullptr;
  }

  std::uint64_t bytes_in_use() const { return bytes_in_use_; }

  // If there is a backing file, it takes the allocations that would pass this much of the machine's
  // memory. An allocation for which neither has room throws std::bad_alloc, and sets has_run_out.
  std::optional<BackingFile> backing_file;
  std::uint64_t most_bytes_in_memory = 0;
  bool has_run_out = false;

  static constexpr std::uint64_t kUsualHeapBytes = 8 << 20;
  std::uint64_t heap_bytes = kUsualHeapBytes;
  bool has_used_heap = false;

  Printed printed;

  // A texture or surface object is an index of these. None is reused.
  std::vector<Texture> textures{1};

 private:
  friend class ShadowPages;
  static constexpr unsigned kSpacingBits = 38;

  bool needs_file(std::uint64_t bytes) const;
  Region* host_region(std::uint64_t address) const;

  std::mutex shadows_mutex_;
  std::uint64_t shadow_bytes_in_memory_ = 0;
  std::vector<std::unique_ptr<Region>> device_;  // never reused, so that a stale pointer shows
  std::map<std::uint64_t, std::unique_ptr<Region>> host_;
  std::uint64_t bytes_in_use_ = 0;
  std::uint64_t bytes_in_file_ = 0;
  std::uint64_t heap_in_use_ = 0;
};

}  // namespace warplab::sim
