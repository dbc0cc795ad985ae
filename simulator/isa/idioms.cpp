#include "simulator/isa/idioms.hpp"

#include <algorithm>
#include <set>

#include "simulator/isa/liveness.hpp"

namespace warplab::sim {
namespace {

// The layout keeps each loop in one piece, with one branch back at its end.
std::span<const Op> innermost_loop(const std::vector<Op>& ops, std::uint32_t pc,
                                   std::uint32_t end) {
  for (std::uint32_t last = pc; last < end; ++last) {
    if (ops[last].kind == Kind::branch && ops[last].target <= pc)
      return {&ops[ops[last].target], &ops[last] + 1};
  }
  return {};
}

bool decides_a_branch(const Op& read, std::span<const Op> loop) {
  std::set<std::uint32_t> derived;
  const auto derive = [&](std::uint32_t row) { derived.insert(row); };
  for_each_row(read.out, derive);
  // The second round follows a value into the test at the top of the loop.
  for (int round = 0; round < 2; ++round) {
    for (const Op& op : loop) {
      bool depends = false;
      for_each_row_read(op, [&](std::uint32_t row) { depends |= derived.contains(row); });
      if (depends && op.kind == Kind::branch) return true;
      if (depends) for_each_row(op.out, derive);
    }
  }
  return false;
}

}  // namespace

void mark_idioms(std::vector<Op>& ops, Function& function) {
  std::set<std::uint32_t> active_masks;
  for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
    Op& op = ops[pc];
    const auto is_active_mask = [&](RegisterRef ref) {
      return ref.bank == Bank::frame && active_masks.contains(ref.row);
    };
    if (op.kind == Kind::compute && (op.instruction.opcode == Opcode::activemask ||
                                     (op.form == Form::copy && is_active_mask(op.in[0]))))
      active_masks.insert(op.out[0].row);
    // A shuffle by a distance counts on its partner. One from a named lane may have chosen it by
    // the mask.
    if (is_shuffle(op.collective) && op.collective != Collective::shuffle_index &&
        is_active_mask(op.in[0]))
      function.guessed_masks.push_back(pc);
    if (op.ordering == Ordering::plain || op.out.empty()) continue;
    const std::span<const Op> loop = innermost_loop(ops, pc, function.end);
    op.is_poll =
        std::ranges::find(loop, Kind::store, &Op::kind) == loop.end() && decides_a_branch(op, loop);
  }
}

}  // namespace warplab::sim
