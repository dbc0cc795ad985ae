#include "simulator/engine/backing_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace warplab::sim {
namespace {

// A multiple of every page size.
constexpr std::uint64_t kStretchAlignment = 2 << 20;

}  // namespace

ZeroPages<std::uint8_t> BackingFile::take(std::uint64_t bytes) {
  const std::uint64_t length = (bytes / kStretchAlignment + 1) * kStretchAlignment;
  std::uint64_t offset = 0;
  for (const auto& [start, stretch] : taken_) {
    if (start - offset >= length) break;
    offset = start + stretch.bytes;
  }
  // Reserving the disk's blocks now spares a crash at the first store for which there is none.
  const auto first = static_cast<off_t>(offset);
  if (first + static_cast<off_t>(length) > lseek(descriptor_, 0, SEEK_END) ||
      posix_fallocate(descriptor_, first, static_cast<off_t>(length)) != 0)
    throw std::bad_alloc();
  ZeroPages<std::uint8_t> pages(bytes, descriptor_, first);
  taken_[offset] = {length, pages.data()};
  return pages;
}

void BackingFile::give_back(ZeroPages<std::uint8_t> pages) {
  // A stretch that cannot be cleared stays taken, since new pages must hold zeros.
  if (!pages.discard()) return;
  std::erase_if(taken_, [&](const auto& entry) { return entry.second.mapped_at == pages.data(); });
}

}  // namespace warplab::sim
