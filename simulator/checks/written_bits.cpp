#include "simulator/checks/written_bits.hpp"

#include "simulator/engine/stretches.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint8_t kWholeByte = 0xff;

// To test all the bytes of an extent up to this size is quicker than to find the lanes' own.
constexpr std::uint64_t kSmallExtent = 4096;

}  // namespace

bool WrittenBits::has_small_extent(Stretch extent) const {
  return extent.bytes <= kSmallExtent && extent.offset + extent.bytes <= bytes_ &&
         whole_bytes.has_all(extent);
}

bool WrittenBits::has_all(const LoadGroup& loads) const {
  return has_small_extent(loads.extent) || std::ranges::all_of(loads.ops, [&](const Op* op) {
           return has_all(loads.access_of(*op));
         });
}

void WrittenBits::add(const BatchAccess& store) {
  if (!has_small_extent(extent_of(store)))
    for_each_stretch(store, [&](Stretch stretch) { whole_bytes.add(stretch); });
}

bool WrittenBits::has_all(const BatchAccess& access) const {
  if (has_small_extent(extent_of(access))) return true;
  bool is_written = true;
  for_each_stretch(access, [&](Stretch stretch) { is_written &= whole_bytes.has_all(stretch); });
  return is_written;
}

bool WrittenBits::has_any(Stretch stretch) const {
  if (!whole_bytes.has_none(stretch)) return true;
  for (std::uint64_t byte = 0; has_parts_ && byte < stretch.bytes; ++byte) {
    if (bits_of(stretch.offset + byte) != 0) return true;
  }
  return false;
}

std::uint8_t WrittenBits::bits_of(std::uint64_t offset) const {
  if (whole_bytes.has(offset)) return kWholeByte;
  if (!has_parts_) return 0;
  const std::lock_guard lock(parts_mutex_);
  const auto part = exceptions_.parts.find(offset);
  return part == exceptions_.parts.end() ? 0 : part->second;
}

std::uint64_t WrittenBits::unset_bits(Stretch element) const {
  std::uint64_t unset = 0;
  if (whole_bytes.has_all(element)) return unset;
  for (unsigned byte = 0; byte < element.bytes; ++byte)
    unset |= static_cast<std::uint64_t>(bits_of(element.offset + byte) ^ kWholeByte) << 8 * byte;
  return unset;
}

void WrittenBits::assign_byte(std::uint64_t offset, std::uint8_t written) {
  if (written == kWholeByte) return whole_bytes.add({offset, 1});
  whole_bytes.remove(offset);
  if (written == 0 && !has_parts_) return;
  const std::lock_guard lock(parts_mutex_);
  has_parts_ = true;
  exceptions_.parts[offset] = written;
}

void WrittenBits::assign(Stretch element, std::uint64_t written) {
  for (unsigned byte = 0; byte < element.bytes; ++byte)
    assign_byte(element.offset + byte, static_cast<std::uint8_t>(written >> 8 * byte));
}

// Other blocks may be setting other bits of the element on other cores.
void WrittenBits::add(Stretch element, std::uint64_t written) {
  if (whole_bytes.has_all(element)) return;
  const std::lock_guard lock(parts_mutex_);
  assign(element, written | ~unset_bits(element));
}

void WrittenBits::copy(Stretch to, const WrittenBits& from, std::uint64_t from_offset) {
  for (std::uint64_t done = 0; done < to.bytes; done += ByteSet::kBytesInWord) {
    const std::uint64_t count = std::min(to.bytes - done, ByteSet::kBytesInWord);
    const Stretch source{from_offset + done, count};
    const Stretch target{to.offset + done, count};
    if (from.whole_bytes.has_all(source)) {
      whole_bytes.add(target);
    } else if (from.has_any(source) || has_any(target)) {
      for (std::uint64_t byte = 0; byte < count; ++byte)
        assign_byte(target.offset + byte, from.bits_of(source.offset + byte));
    }
  }
}

void WrittenBits::clear() {
  std::fill_n(whole_bytes.words(), bytes_ / ByteSet::kBytesInWord + 1, 0);
  if (has_parts_ || !exceptions_.origins.empty()) restore({});
}

void WrittenBits::restore(Exceptions exceptions) {
  exceptions_ = std::move(exceptions);
  has_parts_ = !exceptions_.parts.empty();
}

}  // namespace warplab::sim
