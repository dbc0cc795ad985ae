#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

// Whether each lane's partner, if it takes part, wants the same address.
bool lanes_pair_up(const Row& addresses, Mask mask, unsigned partner) {
  for (const unsigned lane : BitsOf{mask}) {
    if (has_lane(mask, lane ^ partner) && addresses[lane] != addresses[lane ^ partner])
      return false;
  }
  return true;
}

// The most words that these lanes want of one bank.
unsigned deepest_bank(const BatchAccess& access, unsigned warp, Mask lanes) {
  std::array<std::array<std::uint32_t, kLanes>, kBanks> words;
  std::array<std::uint8_t, kBanks> depths{};
  std::uint8_t most = 0;
  for (const unsigned lane : BitsOf{lanes}) {
    const auto word = static_cast<std::uint32_t>(access.offset(warp, lane) / kBankBytes);
    auto& wanted = words[word % kBanks];
    std::uint8_t& depth = depths[word % kBanks];
    if (std::find(wanted.begin(), wanted.begin() + depth, word) != wanted.begin() + depth) continue;
    wanted[depth++] = word;
    most = std::max(most, depth);
  }
  return most;
}

// Two half warps that each take one wavefront alone, and that do not meet in a bank at different
// words.
bool halves_share_a_wavefront(const BatchAccess& access, unsigned warp) {
  const auto [lower, upper] = access.pattern.starts[warp];
  constexpr std::int64_t kRowBytes = kBanks * kBankBytes;
  const std::int64_t apart = (upper - lower) & (kRowBytes - 1);
  const std::int64_t width =
      access.pattern.shape == AddressPattern::Shape::broadcast ? kBankBytes : kRowBytes / 2;
  return access.pattern.shape != AddressPattern::Shape::scattered &&
         access.pattern.bytes == kBankBytes &&
         (lower == upper || (apart >= width && apart <= kRowBytes - width));
}

}  // namespace

Lines lines_of(const BatchAccess& access, unsigned warp) {
  Lines lines;
  std::uint64_t highest = 0;
  unsigned at = 0;
  // In a run of words, every eighth lane and the last touch all its sectors.
  constexpr Mask kTellingLanes = 0x8101'8101;
  const Mask mask = access.step.masks[warp];
  const bool is_two_runs = mask == kAllLanes && access.pattern.bytes <= 4 &&
                           access.pattern.shape != AddressPattern::Shape::scattered;
  for (const unsigned lane : BitsOf{is_two_runs ? kTellingLanes : mask}) {
    const std::uint64_t address = access.region.address + access.offset(warp, lane);
    const std::uint64_t line = address / kLineBytes;
    if (lines.count == 0 || line != lines.numbers[at]) {
      // Addresses mostly rise with the lane, which spares the search.
      const auto* const first = lines.numbers.data();
      at = line > highest ? lines.count : std::find(first, first + lines.count, line) - first;
      highest = std::max(highest, line);
      if (at == lines.count) {
        lines.numbers[at] = line;
        lines.sector_bits[lines.count++] = 0;
      }
    }
    lines.sector_bits[at] |= lane_bit(address / kSectorBytes % kSectorsPerLine);
  }
  return lines;
}

Distinct distinct_addresses(const BatchAccess& access, unsigned warp) {
  Distinct addresses;
  Mask lanes = access.step.masks[warp];
  if (access.pattern.lowest == access.pattern.highest) lanes = lane_bit(first_lane(lanes));
  std::uint64_t highest = 0;
  for (const unsigned lane : BitsOf{lanes}) {
    const std::uint64_t address = access.region.address + access.offset(warp, lane);
    auto* const end = addresses.values.begin() + addresses.count;
    if (address == highest ||
        (address < highest && std::find(addresses.values.begin(), end, address) != end))
      continue;
    highest = std::max(highest, address);
    addresses.values[addresses.count++] = address;
  }
  return addresses;
}

unsigned most_lanes_on_a_bank(const BatchAccess& access, unsigned warp) {
  std::array<unsigned, kBanks> lanes{};
  for (const unsigned lane : BitsOf{access.step.masks[warp]})
    ++lanes[access.offset(warp, lane) / kBankBytes % kBanks];
  return *std::ranges::max_element(lanes);
}

unsigned global_wavefronts(const BatchAccess& access, unsigned warp, unsigned lines) {
  const unsigned least = std::max({(lines + 3) / 4, access.pattern.bytes / kBankBytes, 1U});
  return lines == 1 ? least
                    : std::max(least, shared_wavefronts(access, warp, access.pattern.bytes).taken);
}

Wavefronts shared_wavefronts(const BatchAccess& access, unsigned warp, unsigned bytes) {
  const unsigned words = std::max(bytes / kBankBytes, 1U);
  if (words == 1 && (halves_share_a_wavefront(access, warp) || unbroken_range(access, warp)))
    return {1, 1};

  // A wavefront carries 128 bytes, so wide accesses go by halves or quarters of the warp. Twice as
  // many lanes fit if they pair up.
  const Mask mask = access.step.masks[warp];
  const Row& addresses = access.low.of(warp);
  unsigned group = kLanes / words;
  if (words > 1 && (lanes_pair_up(addresses, mask, 1) || lanes_pair_up(addresses, mask, 2)))
    group *= 2;

  Wavefronts wavefronts;
  for (unsigned first = 0; first < kLanes; first += group) {
    const Mask lanes = mask & kAllLanes >> (kLanes - group) << first;
    if (lanes == 0) continue;
    wavefronts.taken += deepest_bank(access, warp, lanes);
    ++wavefronts.fewest;
  }
  return wavefronts;
}

}  // namespace warplab::sim
