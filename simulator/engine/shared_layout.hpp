// The addresses of a kernel's shared variables in one launch.
#pragma once

#include "simulator/isa/program.hpp"

namespace warplab::sim {

class SharedLayout {
 public:
  SharedLayout() = default;

  // Throws Unsupported if the program packs its variables, and they are too many.
  SharedLayout(const Program& program, const Function& kernel, std::uint32_t dynamic_bytes);

  bool is_packed() const { return !starts_.empty(); }

  std::uint32_t address_of(std::uint32_t variable) const {
    return is_packed() ? starts_[variable] : shared_address(variable);
  }

  // The variable that an address of the thread's own block is in or near. It need not exist.
  std::uint64_t variable_at(std::uint64_t address) const {
    return is_packed() ? packed_variable_at(address) : address >> kSharedSpacingBits;
  }

 private:
  std::uint32_t packed_variable_at(std::uint64_t address) const;

  std::vector<std::uint32_t> starts_;    // by variable
  std::vector<std::uint32_t> in_order_;  // the kernel's variables, by address
};

}  // namespace warplab::sim
