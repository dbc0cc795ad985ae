#include "simulator/engine/memory.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr std::uint64_t kPageBytes = 4096;

// So that a program's many small allocations take no stretch of the backing file each.
constexpr std::uint64_t kLeastBytesInFile = 1 << 20;

}  // namespace

Region::Region(std::string name, Space space, std::uint64_t bytes, unsigned misalignment,
               BackingFile* file)
    : name(std::move(name)), space(space), bytes(bytes), is_in_file_(file != nullptr) {
  const std::uint64_t with_margins = bytes + misalignment + 2 * kPageBytes;
  storage_ = is_in_file_ ? file->take(with_margins)
                         : ZeroPages<std::uint8_t>(with_margins, Density::dense);
  data = storage_.data() + kPageBytes + misalignment;
}

void Region::drop_shadow(ShadowKind kind) {
  has_shadow_[static_cast<std::size_t>(kind)] = false;
  shadows_[static_cast<std::size_t>(kind)].reset();
}

ShadowPages::ShadowPages(Memory& memory, std::uint64_t bytes) : memory_(memory), bytes_(bytes) {
  const std::lock_guard lock(memory.shadows_mutex_);
  is_in_file_ = memory.needs_file(bytes);
  try {
    pages_ = is_in_file_ ? memory.backing_file->take(bytes)
                         : ZeroPages<std::uint8_t>(bytes, Density::dense);
  } catch (const std::bad_alloc&) {
    memory.has_run_out = true;
    throw;
  }
  if (!is_in_file_) memory.shadow_bytes_in_memory_ += bytes;
}

ShadowPages::~ShadowPages() {
  const std::lock_guard lock(memory_.shadows_mutex_);
  if (is_in_file_) {
    memory_.backing_file->give_back(std::move(pages_));
  } else {
    memory_.shadow_bytes_in_memory_ -= bytes_;
  }
}

bool Memory::needs_file(std::uint64_t bytes) const {
  return backing_file && bytes >= kLeastBytesInFile &&
         bytes_in_use_ - bytes_in_file_ + shadow_bytes_in_memory_ + bytes > most_bytes_in_memory;
}

Region& Memory::allocate(std::string name, Space space, std::uint64_t bytes,
                         unsigned misalignment) {
  const bool is_in_file = needs_file(bytes);
  std::unique_ptr<Region> region;
  try {
    region = std::make_unique<Region>(std::move(name), space, bytes, misalignment,
                                      is_in_file ? &*backing_file : nullptr);
  } catch (const std::bad_alloc&) {
    has_run_out = true;
    throw;
  }
  if (is_in_file) bytes_in_file_ += bytes;
  region->address = kDeviceWindow + ((2 * device_.size() + 1) << (kSpacingBits - 1)) + misalignment;
  bytes_in_use_ += bytes;
  return *device_.emplace_back(std::move(region));
}

Region* Memory::allocate_on_heap(std::uint64_t bytes) {
  has_used_heap = true;
  if (bytes > heap_bytes - heap_in_use_) return nullptr;
  Region& region = allocate("a block from malloc", Space::global, bytes);
  region.source = Region::Source::heap;
  heap_in_use_ += bytes;
  return &region;
}

Region& Memory::map_host(std::string name, std::uint64_t bytes, void* existing) {
  auto region = std::make_unique<Region>(std::move(name), Space::global, bytes);
  if (existing != nullptr) region->data = static_cast<std::uint8_t*>(existing);
  region->has_margins = existing == nullptr;
  if (existing != nullptr) region->source = Region::Source::registered;
  region->address = reinterpret_cast<std::uintptr_t>(region->data);
  region->is_host_visible = true;
  region->starts_written = true;  // the host's own stores cannot be seen
  std::unique_ptr<Region>& place = host_[region->address];
  place = std::move(region);
  return *place;
}

void Memory::release(Region& region) {
  if (region.is_freed) return;
  if (region.is_host_visible) {
    host_.erase(region.address);
    return;
  }
  bytes_in_use_ -= region.bytes;
  if (region.source == Region::Source::heap) heap_in_use_ -= region.bytes;
  region.is_freed = true;
  region.data = nullptr;
  if (region.is_in_file_) {
    bytes_in_file_ -= region.bytes;
    backing_file->give_back(std::move(region.storage_));
  }
  region.storage_ = {};
  for (std::size_t kind = 0; kind < Region::kShadows; ++kind)
    region.drop_shadow(static_cast<ShadowKind>(kind));
}

void Memory::release_all_but(const Region& kept) {
  host_.clear();
  heap_bytes = kUsualHeapBytes;
  has_used_heap = false;
  std::ranges::fill(textures, Texture{});
  for (const std::unique_ptr<Region>& region : device_) {
    if (region.get() != &kept) release(*region);
  }
}

Region* Memory::host_region(std::uint64_t address) const {
  const auto after = host_.upper_bound(address);
  if (after == host_.begin()) return nullptr;
  Region& region = *std::prev(after)->second;
  // The rest of its last page belongs to nothing else, so an address there has run off its end.
  const std::uint64_t reach =
      region.has_margins ? (region.bytes / kPageBytes + 1) * kPageBytes : region.bytes;
  return address - region.address < reach ? &region : nullptr;
}

}  // namespace warplab::sim
