// Which bits of a warp's registers are undefined, and how arithmetic passes that on.
#pragma once

#include <unordered_map>

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// Where an undefined value came from.
struct Origin {
  enum class Kind : std::uint8_t {
    memory,
    part_of_word,
    padding,  // unwritten bytes after a struct's written field, which have only been copied so far
    absent_lane,
    unset_register,
  };

  Kind kind = Kind::memory;
  unsigned thread = 0;
  const Op* op = nullptr;  // of an unset register: null until it has been computed with
  const Region* region = nullptr;
  std::uint64_t offset = 0;
};

// A value is wholly undefined if it stems from an element of which nothing was written. Then so is
// whatever is computed from it. A value of which only some bits are undefined is followed bit by
// bit.
class Taints {
 public:
  static constexpr std::uint64_t kWhole = ~std::uint64_t{0};

  bool is_empty() const { return by_home_.empty(); }

  Mask lanes(const Step& step, RegisterRef ref) const;
  std::uint64_t bits(const Step& step, RegisterRef ref, unsigned lane) const;  // kWhole, or a part
  Origin origin(const Step& step, RegisterRef ref, unsigned lane) const;

  void set(const Step& step, RegisterRef ref, unsigned lane, const Origin& origin,
           std::uint64_t bits = kWhole);
  void clear(const Step& step, RegisterRef ref, Mask lanes);
  void clear_outputs(const Step& step, Mask lanes);

  // Before the step's operation runs in these lanes.
  void compute(const Step& step, Mask lanes);
  void multiply_matrices(const Step& step);

 private:
  struct Taint {
    Mask lanes = 0;
    Row bits{};
    std::array<Origin, kLanes> origins{};
  };

  const Taint* find(const Step& step, RegisterRef half) const;
  Mask lanes_that_matter(const Step& step, std::size_t input) const;
  std::array<std::uint64_t, kLanes> bits_that_vary(const Step& step) const;

  std::unordered_map<std::uint32_t, Taint> by_home_;
};

}  // namespace warplab::sim
