#include "simulator/cost/data_flow.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warplab::sim {
namespace {

bool touches_memory(const Op& op) {
  return op.kind == Kind::load || op.kind == Kind::store || op.kind == Kind::atomic;
}
bool may_be_global(const Op& op) { return op.space == Space::global || op.space == Space::generic; }
bool may_be_private(const Op& op) {
  return op.space == Space::shared || op.space == Space::local || op.space == Space::generic;
}

bool any_in(const RowSet& rows, const Slots& slots) {
  return std::any_of(slots.begin(), slots.end(), [&](Slot slot) { return rows.has(slot); });
}

// Calls visit(op, pc) on the function's operations until a round changes nothing.
template <class Visit>
void until_stable(const Program& program, const Function& function, const Visit& visit) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc)
      has_changed |= visit(program.ops[pc], pc);
  }
}

// Marks the operations whose results, or stored values, can reach a branch or an address.
void mark_needed(const Program& program, const Function& kernel, std::vector<bool>& is_needed) {
  RowSet rows(kernel);
  bool reads_private_memory = false;
  until_stable(program, kernel, [&](const Op& op, std::uint32_t pc) {
    const bool writes_private = op.kind != Kind::load && touches_memory(op) && may_be_private(op);
    is_needed[pc] = any_in(rows, op.out) || (writes_private && reads_private_memory);
    bool has_changed = false;
    if (is_needed[pc] && touches_memory(op) && may_be_private(op) && op.out.count > 0) {
      has_changed = !std::exchange(reads_private_memory, true);
    }
    if (op.is_guarded && (is_needed[pc] || op.kind != Kind::compute))
      has_changed |= rows.add(op.guard);
    // Even if its value is not needed, an access needs its address, a collective its mask, and a
    // barrier its number and count.
    const unsigned always = op.kind == Kind::compute ? 0 : op.kind == Kind::barrier ? 2 : 1;
    for (unsigned i = 0; i < op.in.count; ++i) {
      if (is_needed[pc] || i < always) has_changed |= rows.add(op.in[i]);
    }
    return has_changed;
  });
}

}  // namespace

bool RowSet::add(Slot slot) {
  if (slot.bank != Bank::frame) return false;
  const bool is_new = !is_in_[slot.row] || (slot.is_wide && !is_in_[slot.row + 1]);
  is_in_[slot.row] = true;
  if (slot.is_wide) is_in_[slot.row + 1] = true;
  return is_new;
}

RowSet rows_from_global_memory(const Program& program, const Function& function) {
  RowSet rows(function);
  until_stable(program, function, [&](const Op& op, std::uint32_t /*pc*/) {
    bool has_changed = false;
    if ((touches_memory(op) && may_be_global(op)) || any_in(rows, op.in)) {
      for (const Slot& slot : op.out) has_changed |= rows.add(slot);
    }
    return has_changed;
  });
  return rows;
}

Slice::Slice(const Program& program, const Function& kernel)
    : next_needed(program.ops.size()), value_is_needed(program.ops.size(), true) {
  std::iota(next_needed.begin(), next_needed.end(), 0);
  // Values that pass through calls are not followed, so a kernel with calls runs whole.
  if (kernel.callees.empty()) mark_needed(program, kernel, value_is_needed);
  for (std::uint32_t pc = kernel.end; pc-- > kernel.entry;) {
    if (program.ops[pc].kind == Kind::compute && !value_is_needed[pc])
      next_needed[pc] = next_needed[pc + 1];
  }

  const RowSet loaded = rows_from_global_memory(program, kernel);
  addresses_depend_on_data =
      std::any_of(program.ops.begin() + kernel.entry, program.ops.begin() + kernel.end,
                  [&](const Op& op) { return touches_memory(op) && loaded.has(op.in[0]); });
  for (std::uint32_t latch = kernel.entry; latch < kernel.end; ++latch) {
    if (program.ops[latch].kind != Kind::branch || program.ops[latch].target > latch) continue;
    for (std::uint32_t pc = program.ops[latch].target; pc < latch; ++pc) {
      const Op& op = program.ops[pc];
      loops_depend_on_data |=
          op.kind == Kind::branch && op.is_guarded && op.target >= latch && loaded.has(op.guard);
      has_work_queue |= op.kind == Kind::atomic && may_be_global(op) && op.out.count > 0 &&
                        value_is_needed[pc] && !op.is_compare_and_swap;
    }
  }
}

}  // namespace warplab::sim
