#pragma once

#include "simulator/engine/masking.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// Runs a load, a store or an atomic. Throws Fault for an address that is not the thread's to use.
// Unless it `is_masked`, a load may change its outputs in idle lanes too.
void access_memory(const BatchStep& step, const Memory& memory, Scratch& scratch, bool is_masked);

// Where some loads through one address register go.
struct Reach {
  Region* region;
  const AddressPattern* pattern;
  const Register* low;
  std::uint64_t bias;  // as in BatchAccess, before a load's offset
};

// Whether whole vectors can be read for `load`, at any offset between the two.
bool find_reach(Reach& reach, const BatchStep& step, const Op& load, std::int64_t least_offset,
                std::int64_t most_offset, const Memory& memory);

struct Place {
  Region* region;
  std::uint64_t offset;

  std::uint8_t* data() const { return region->data + offset; }
};

// Where the bytes of a bulk copy or a wgmma product are. Throws Fault unless one region holds them.
Place locate_bytes(const Step& step, const Memory& memory, unsigned lane, Space space,
                   std::uint64_t address, std::uint64_t bytes);

// Null unless they are all in one variable.
std::uint8_t* shared_bytes_at(const Block& block, std::uint32_t address, unsigned bytes);

// The bytes at one lane's generic address, for printf and its kin. Throws Fault likewise.
const std::uint8_t* peek_memory(const Step& step, const Memory& memory, unsigned lane,
                                std::uint64_t address, unsigned bytes);

}  // namespace warplab::sim
