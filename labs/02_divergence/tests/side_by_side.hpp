// Hashes many values in step with each other. A round needs the result of the one before, so this
// is the only order of the work that the host's vector units can speed up.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "../supplied/hashing.cuh"

namespace warplab {

using Hash = uint32_t (*)(uint32_t value, uint32_t salt, unsigned rounds);

// Sets each value to kHash(value, salt_of(its index), rounds).
template <Hash kHash, class Salts>
void hash_side_by_side(std::span<uint32_t> values, const Salts& salt_of, unsigned rounds) {
  constexpr std::size_t kAtOnce = 128;
  std::array<uint32_t, kAtOnce> group{};
  std::array<uint32_t, kAtOnce> salts{};
  for (std::size_t first = 0; first < values.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, values.size() - first);
    std::copy_n(&values[first], count, group.begin());
    for (std::size_t i = 0; i < count; ++i) salts[i] = salt_of(first + i);
    for (unsigned round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < kAtOnce; ++i) group[i] = kHash(group[i], salts[i], 1);
    }
    std::copy_n(group.begin(), count, &values[first]);
  }
}

// The rounds of the functions in hashing.cuh.
inline constexpr unsigned kLoginRounds = 256;
inline constexpr unsigned kChecksumRounds = 96;
inline constexpr unsigned kProofRounds = 96;
inline constexpr unsigned kSealRounds = 192;

}  // namespace warplab
