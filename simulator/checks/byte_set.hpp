// A set of a region's bytes, with one bit for each. Several cores may change it at once.
#pragma once

#include <atomic>

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

class ByteSet {
 public:
  static constexpr std::uint64_t kBytesInWord = 64;

  ByteSet(std::uint64_t bytes, Density density) : words_(bytes / kBytesInWord + 1, density) {}

  // The bits of the bytes from kBytesInWord * index on.
  std::uint64_t word(std::uint64_t index) const {
    return at(index).load(std::memory_order_relaxed);
  }
  std::uint64_t* words() const { return words_.data(); }

  bool has(std::uint64_t offset) const {
    return (word(offset / kBytesInWord) >> offset % kBytesInWord & 1) != 0;
  }

  bool has_all(Stretch stretch) const {
    return for_each_word(stretch, [&](std::uint64_t index, std::uint64_t bits) {
      return (word(index) & bits) == bits;
    });
  }

  bool has_none(Stretch stretch) const {
    return for_each_word(stretch, [&](std::uint64_t index, std::uint64_t bits) {
      return (word(index) & bits) == 0;
    });
  }

  void add(Stretch stretch) {
    for_each_word(stretch, [&](std::uint64_t index, std::uint64_t bits) {
      if (bits == kWholeWord) {
        at(index).store(bits, std::memory_order_relaxed);
      } else if ((word(index) & bits) != bits) {
        at(index).fetch_or(bits, std::memory_order_relaxed);
      }
      return true;
    });
  }

  void remove(std::uint64_t offset) {
    at(offset / kBytesInWord)
        .fetch_and(~(std::uint64_t{1} << offset % kBytesInWord), std::memory_order_relaxed);
  }

 private:
  static constexpr std::uint64_t kWholeWord = ~std::uint64_t{0};

  std::atomic_ref<std::uint64_t> at(std::uint64_t index) const {
    return std::atomic_ref(words_[index]);
  }

  // Calls visit(index, bits) until that returns false. Returns whether it never did.
  template <class Visit>
  static bool for_each_word(Stretch stretch, const Visit& visit) {
    if (stretch.bytes == 0) return true;
    const std::uint64_t last = stretch.offset + stretch.bytes - 1;
    std::uint64_t bits = kWholeWord << stretch.offset % kBytesInWord;
    for (std::uint64_t index = stretch.offset / kBytesInWord; index < last / kBytesInWord;
         ++index) {
      if (!visit(index, std::exchange(bits, kWholeWord))) return false;
    }
    return visit(last / kBytesInWord,
                 bits & kWholeWord >> (kBytesInWord - 1 - last % kBytesInWord));
  }

  ZeroPages<std::uint64_t> words_;
};

}  // namespace warplab::sim
