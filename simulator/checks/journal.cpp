#include "simulator/checks/journal.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr std::uint64_t kJournalPageBytes = 16 << 10;

}  // namespace

struct Journal::Pages final : Shadow {
  static constexpr ShadowKind kKind = ShadowKind::journal;

  explicit Pages(const Region& region) : is_kept(region.bytes / kJournalPageBytes + 1) {}

  std::vector<std::atomic<bool>> is_kept;
};

void Journal::keep(const Access& access, std::uint8_t* marks) {
  for (const unsigned lane : BitsOf{access.mask})
    keep(access.region, {access.offsets[lane], access.step.op->access_bytes()}, marks);
}

void Journal::keep(const BulkAccess& access, std::uint8_t* marks) {
  for (const Stretch& stretch : access.stretches) keep(access.region, stretch, marks);
}

inline void Journal::keep(Region& region, Stretch stretch, std::uint8_t* marks) {
  Pages& pages = region.shadow<Pages>();
  for (std::uint64_t first = stretch.offset / kJournalPageBytes * kJournalPageBytes;
       first < stretch.offset + stretch.bytes; first += kJournalPageBytes) {
    std::atomic<bool>& is_kept = pages.is_kept[first / kJournalPageBytes];
    if (is_kept.load(std::memory_order_acquire)) continue;
    const std::lock_guard lock(mutex_);
    if (is_kept) continue;
    const std::uint64_t end = std::min(first + kJournalPageBytes, region.bytes);
    for (std::uint8_t* bytes : {region.data, marks}) {
      if (bytes != nullptr)
        entries_.push_back({&is_kept, bytes + first, {bytes + first, bytes + end}});
    }
    is_kept.store(true, std::memory_order_release);
  }
}

void Journal::undo() {
  for (const Entry& entry : entries_)
    std::copy(entry.bytes.begin(), entry.bytes.end(), entry.location);
  forget();
}

void Journal::forget() {
  for (const Entry& entry : entries_) *entry.is_kept = false;
  entries_.clear();
}

}  // namespace warplab::sim
