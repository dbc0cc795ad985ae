#include "simulator/model/code_cost.hpp"

#include <algorithm>
#include <utility>

namespace warplab::sim {

std::vector<const Function*> reachable_functions(const Program& program, const Function& kernel) {
  std::vector<const Function*> functions{&kernel};
  for (const std::uint32_t index : kernel.callees) {
    if (program.functions[index].has_body) functions.push_back(&program.functions[index]);
  }
  return functions;
}

CodeCost::CodeCost(const Program& program, const Function& kernel) : first_pc_(kernel.entry) {
  std::uint32_t end = 0;
  for (const Function* function : reachable_functions(program, kernel)) {
    first_pc_ = std::min(first_pc_, function->entry);
    end = std::max(end, function->end);
  }
  accesses_.resize(end - first_pc_);
  segments_.resize(end - first_pc_);
  for (std::uint32_t pc = first_pc_, first = pc; pc < end; ++pc) {
    const Op& op = program.ops[pc];
    if (op.is_piece) access(pc).bytes = static_cast<std::uint8_t>(op.access_bytes());
    segment(first).awaits_copies |= op.async == Async::wait || op.async == Async::hand_over;
    if (!op.ends_segment()) continue;
    segment(first).end = pc;
    segment(first).loops_back = op.kind == Kind::branch && op.target <= pc;
    first = pc + 1;
  }
}

void CodeCost::add(LoadGroup group) {
  const auto number = static_cast<std::uint32_t>(groups_.size() + 1);
  for (const LoadGroup::Load& load : group.loads) {
    AccessCost& cost = access(load.pc);
    if (std::exchange(cost.group, number) == number) continue;
    cost.spans_rounds = group.spans_rounds;
    cost.waits =
        group.spans_rounds ? 1 : std::min(cost.waits + static_cast<float>(load.runs), 1.0F);
  }
  groups_.push_back(std::move(group));
}

void add_own_units(CodeCost& cost, const Program& program, const Card& card) {
  // An SM's texture unit filters four texels in a cycle.
  constexpr double kTextureLanes = 4;
  for (std::uint32_t pc = cost.first_pc(), first = pc; pc < cost.end_pc(); ++pc) {
    const Op& op = program.ops[pc];
    Needs& needs = cost.segment(first).needs;
    if (op.kind == Kind::texture) add_to_pipe(needs, l1_pipe, 1, kTextureLanes, card);
    // The rate halves as the elements double in size. Doubles go at twice the FP64 pipe's.
    const Fragment& left = op.product.left;
    const double per_cycle = left.element == MatrixElement::f64
                                 ? 2 * card.fp64_lanes
                                 : card.tensor_lanes * 2 / left.element_bytes();
    needs[tensor_pipe] += op.product.multiplications() / per_cycle * card.cycle_ns();
    if (op.ends_segment()) first = pc + 1;
  }
}

}  // namespace warplab::sim
