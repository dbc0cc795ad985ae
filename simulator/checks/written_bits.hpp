// Which bits of a region something has written.
#pragma once

#include <mutex>

#include "simulator/checks/byte_set.hpp"
#include "simulator/checks/taints.hpp"

namespace warplab::sim {

class WrittenBits final : public Shadow {
 public:
  static constexpr ShadowKind kKind = ShadowKind::written;

  // What is too rare to have room for each byte. Both are by offset.
  struct Exceptions {
    std::unordered_map<std::uint64_t, std::uint8_t> parts;  // the written bits of a byte
    std::unordered_map<std::uint64_t, Origin> origins;      // of undefined values that were stored
  };

  explicit WrittenBits(const Region& region)
      : whole_bytes(region.bytes, Density::dense), bytes_(region.bytes) {}

  // Whether every bit that the access uses is written.
  bool has_all(const BatchAccess& access) const;
  bool has_all(const LoadGroup& loads) const;
  bool has_any(Stretch stretch) const;

  void add(const BatchAccess& store);

  // These three take an element of up to 8 bytes, and have a bit for each of its bits.
  std::uint64_t unset_bits(Stretch element) const;
  void assign(Stretch element, std::uint64_t written);
  void add(Stretch element, std::uint64_t written);

  void copy(Stretch to, const WrittenBits& from, std::uint64_t from_offset);
  void clear();

  ByteSet whole_bytes;

  // Only for the memory of one block, or while one core runs.
  auto& origins() { return exceptions_.origins; }
  Exceptions exceptions() const { return exceptions_; }
  void restore(Exceptions exceptions);

 private:
  bool has_small_extent(Stretch extent) const;
  std::uint8_t bits_of(std::uint64_t offset) const;
  void assign_byte(std::uint64_t offset, std::uint8_t written);

  std::uint64_t bytes_;
  Exceptions exceptions_;
  std::atomic<bool> has_parts_ = false;
  mutable std::recursive_mutex parts_mutex_;
};

}  // namespace warplab::sim
