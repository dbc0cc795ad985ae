// The operations of a kernel and its callees, as its machine code refers to them.
#pragma once

#include <map>

#include "simulator/isa/program.hpp"
#include "simulator/model/machine_code.hpp"

namespace warplab::sim {

class PtxIndex {
 public:
  PtxIndex(const Program& program, const Function& kernel);

  // Operations are numbered from the first that the kernel can reach.
  std::uint32_t first_pc() const { return first_pc_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  const Op& op(std::uint32_t number) const { return program_.ops[first_pc_ + number]; }

  // A segment is a run of operations that is entered only at its start.
  struct Entry {
    std::uint32_t number = 0;
    std::uint32_t segment = 0;  // the number of its first operation
    std::uint32_t segment_end = 0;
    unsigned loop_depth = 0;
    std::uint32_t loop_start = 0;  // of the innermost loop around it
    std::uint32_t loop_end = 0;
    // The first operation of its PTX instruction that loads, if it loads, or that stores, if it
    // stores. The decoder cuts some instructions into several such operations.
    std::uint32_t access = 0;
    const Function* function = nullptr;  // null if the kernel cannot reach it
  };
  const Entry& operator[](std::uint32_t number) const { return entries_[number]; }

  // The operation that the instruction was made from, or null.
  const Entry* origin_of(const MachineInstruction& instruction) const;

  // The operation whose access, barrier or exchange the instruction itself makes, or null.
  const Entry* performed_by(const MachineInstruction& instruction) const;

  // The store that goes with an asynchronous copy's load, or null.
  const Entry* store_of_copy(const Entry& load) const;

 private:
  void add(const Function& function);

  const Program& program_;
  std::uint32_t first_pc_;
  std::vector<Entry> entries_;
  std::multimap<std::uint32_t, std::uint32_t> by_line_;
};

}  // namespace warplab::sim
