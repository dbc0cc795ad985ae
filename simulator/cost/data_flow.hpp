// Which values depend on which. PTX writes most registers once, so the order of code is ignored.
#pragma once

#include <vector>

#include "simulator/core/program.hpp"

namespace warplab::sim {

// Rows of one function's frame.
class RowSet {
 public:
  explicit RowSet(const Function& function) : is_in_(function.rows + 1) {}

  bool has(Slot slot) const {
    return slot.bank == Bank::frame && (is_in_[slot.row] || (slot.is_wide && is_in_[slot.row + 1]));
  }

  // Returns whether it was new.
  bool add(Slot slot);

 private:
  std::vector<bool> is_in_;
};

RowSet rows_from_global_memory(const Program& program, const Function& function);

// The part of a kernel that decides its branches and addresses, and so all of its cost. The rest,
// such as a long hash, can be counted without being run.
struct Slice {
  Slice(const Program& program, const Function& kernel);

  std::vector<std::uint32_t> next_needed;  // for each operation, the first from it on that must run
  std::vector<bool> value_is_needed;       // for loads, stores and atomics
  bool loops_depend_on_data = false;       // so no block need be like another
  bool addresses_depend_on_data = false;
  bool has_work_queue = false;  // an atomic's result steers a loop
};

}  // namespace warplab::sim
