#include "simulator/core/memory.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr std::uint64_t kPageBytes = 4096;

}  // namespace

Region::Region(std::string name, Space space, std::uint64_t bytes)
    : name(std::move(name)), space(space), bytes(bytes), storage_(bytes) {
  data = storage_.data();
}

void Region::fill_lazily(Filler filler) {
  filler_ = std::move(filler);
  is_filled_.assign(bytes / kPageBytes + 1, false);
}

void Region::fill_pages(std::uint64_t offset, std::uint64_t count) {
  for (std::uint64_t page = offset / kPageBytes; page * kPageBytes < offset + count; ++page) {
    if (is_filled_[page]) continue;
    is_filled_[page] = true;
    const std::uint64_t start = page * kPageBytes;
    filler_(start, std::min(kPageBytes, bytes - start), data + start);
  }
}

Region& Memory::allocate(std::string name, Space space, std::uint64_t bytes,
                         unsigned misalignment) {
  auto region = std::make_unique<Region>(std::move(name), space, bytes);
  region->address = kDeviceWindow + ((2 * device_.size() + 1) << (kSpacingBits - 1)) + misalignment;
  bytes_in_use_ += bytes;
  return *device_.emplace_back(std::move(region));
}

Region& Memory::map_host(std::string name, std::uint64_t bytes, void* existing) {
  auto region = std::make_unique<Region>(std::move(name), Space::global, bytes);
  if (existing != nullptr) region->data = static_cast<std::uint8_t*>(existing);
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
  region.is_freed = true;
  region.data = nullptr;
  region.storage_ = {};
  region.filler_ = nullptr;
  region.is_filled_ = {};
  region.shadows.clear();
}

void Memory::release_all_but(const Region& kept) {
  host_.clear();
  for (const std::unique_ptr<Region>& region : device_) {
    if (region.get() != &kept) release(*region);
  }
}

Region* Memory::host_region(std::uint64_t address) const {
  const auto after = host_.upper_bound(address);
  if (after == host_.begin()) return nullptr;
  Region& region = *std::prev(after)->second;
  // The rest of its last page belongs to nothing else, so an address there has run off its end.
  const bool owns_pages = region.data == region.storage_.data();
  const std::uint64_t reach =
      owns_pages ? (region.bytes / kPageBytes + 1) * kPageBytes : region.bytes;
  return address - region.address < reach ? &region : nullptr;
}

}  // namespace warplab::sim
