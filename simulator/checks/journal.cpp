#include "simulator/checks/journal.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "simulator/engine/stretches.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kJournalPageBytes = 16 << 10;
constexpr std::uint64_t kBytesPerWrittenByte = 8;

// A smaller region's copy stays allocated, which spares the next launch its page faults.
constexpr std::uint64_t kLargestLastingCopy = 16 << 20;

}  // namespace

// The earlier contents of an array, page by page. A page of zeros takes no memory.
class Journal::Copy {
 public:
  Copy(Memory& memory, std::uint64_t bytes, std::uint64_t page_bytes)
      : pages_(memory, bytes),
        is_zero_(bytes / page_bytes + 1),
        bytes_(bytes),
        page_bytes_(page_bytes) {}

  void keep(const std::uint8_t* array, std::uint64_t page) {
    static constexpr std::array<std::uint8_t, kJournalPageBytes> kZeros{};
    const auto [first, count] = stretch_of(page);
    is_zero_[page] = std::memcmp(array + first, kZeros.data(), count) == 0 ? 1 : 0;
    if (is_zero_[page] == 0) std::memcpy(pages_.data() + first, array + first, count);
  }

  // Restores the whole page or, with `only`, its bytes that are in that set.
  void restore(std::uint8_t* array, std::uint64_t page, const ByteSet* only = nullptr) const {
    const auto restore_stretch = [&](Stretch stretch) {
      const auto [first, count] = stretch;
      is_zero_[page] != 0 ? std::memset(array + first, 0, count)
                          : std::memcpy(array + first, pages_.data() + first, count);
    };
    const Stretch whole = stretch_of(page);
    if (only == nullptr || only->has_all(whole)) return restore_stretch(whole);
    for (std::uint64_t offset = whole.offset; offset < whole.offset + whole.bytes; ++offset) {
      if (only->has(offset)) restore_stretch({offset, 1});
    }
  }

 private:
  Stretch stretch_of(std::uint64_t page) const {
    return {page * page_bytes_, std::min(page_bytes_, bytes_ - page * page_bytes_)};
  }

  ShadowPages pages_;
  std::vector<std::uint8_t> is_zero_;
  std::uint64_t bytes_;
  std::uint64_t page_bytes_;
};

struct Journal::Pages final : Shadow {
  static constexpr ShadowKind kKind = ShadowKind::journal;

  enum class State : std::uint8_t { untouched, being_kept, kept };

  Pages(Region& region, Memory* memory)
      : region(region),
        states(region.bytes / kJournalPageBytes + 1),
        data(*memory, region.bytes, kJournalPageBytes),
        written_bytes(*memory, region.bytes / kBytesPerWrittenByte + 1,
                      kJournalPageBytes / kBytesPerWrittenByte) {}

  std::uint8_t* written_array() const {
    return reinterpret_cast<std::uint8_t*>(written->whole_bytes.words());
  }

  void keep(Stretch stretch) {
    if (stored) stored->add(stretch);
    const std::uint64_t end = stretch.offset + stretch.bytes;
    for (std::uint64_t page = stretch.offset / kJournalPageBytes; page * kJournalPageBytes < end;
         ++page) {
      if (states[page].load(std::memory_order_acquire) != State::kept) keep_page(page);
    }
  }

  [[gnu::noinline]] void keep_page(std::uint64_t page) {
    if (State untouched = State::untouched;
        states[page].compare_exchange_strong(untouched, State::being_kept)) {
      data.keep(region.data, page);
      if (written != nullptr) written_bytes.keep(written_array(), page);
      states[page].store(State::kept, std::memory_order_release);
    }
    while (states[page].load(std::memory_order_acquire) != State::kept) std::this_thread::yield();
  }

  Region& region;
  std::vector<std::atomic<State>> states;
  Copy data;
  Copy written_bytes;

  // Of the present launch.
  std::atomic<bool> is_listed = false;
  std::optional<ByteSet> stored;  // by the kernel, if the host may be writing to the other bytes
  WrittenBits* written = nullptr;
  WrittenBits::Exceptions exceptions;
};

Journal::Pages& Journal::pages_of(Region& region, WrittenBits* written) {
  Pages& pages = region.shadow<Pages>(&memory_);
  if (pages.is_listed.load(std::memory_order_acquire)) return pages;
  const std::lock_guard lock(mutex_);
  if (pages.is_listed) return pages;
  if (region.is_host_visible) pages.stored.emplace(region.bytes, Density::dense);
  pages.written = written;
  if (written != nullptr) pages.exceptions = written->exceptions();
  regions_.push_back(&pages);
  pages.is_listed.store(true, std::memory_order_release);
  return pages;
}

void Journal::keep(const BatchAccess& access, WrittenBits* written) {
  Pages& pages = pages_of(access.region, written);
  if (const Stretch extent = extent_of(access); !pages.stored && extent.bytes <= kJournalPageBytes)
    return pages.keep(extent);
  for_each_stretch(access, [&](Stretch stretch) { pages.keep(stretch); });
}

void Journal::keep(const BulkAccess& access, WrittenBits* written) {
  Pages& pages = pages_of(access.region, written);
  for_each_stretch(access, [&](Stretch stretch) { pages.keep(stretch); });
}

void Journal::undo() {
  for (Pages* pages : regions_) {
    for (std::uint64_t page = 0; page < pages->states.size(); ++page) {
      if (pages->states[page] != Pages::State::kept) continue;
      pages->data.restore(pages->region.data, page, pages->stored ? &*pages->stored : nullptr);
      if (pages->written != nullptr) pages->written_bytes.restore(pages->written_array(), page);
    }
    if (pages->written != nullptr) pages->written->restore(pages->exceptions);
  }
  forget();
}

void Journal::forget() {
  for (Pages* pages : std::exchange(regions_, {})) {
    for (std::atomic<Pages::State>& state : pages->states)
      state.store(Pages::State::untouched, std::memory_order_relaxed);
    pages->is_listed = false;
    pages->stored.reset();
    if (pages->region.bytes > kLargestLastingCopy) pages->region.drop_shadow(ShadowKind::journal);
  }
}

}  // namespace warplab::sim
