#include "simulator/checks/product_checker.hpp"

#include <fmt/format.h>

#include "simulator/isa/liveness.hpp"

namespace warplab::sim {

void ProductChecker::on_block_start(const Block& block) {
  if (block.launch->kernel.uses_async_proxy) blocks_[block.slot].assign(block.warps.size(), {});
}

void ProductChecker::on_segment(const BatchStep& step) {
  const Function& kernel = step.block().launch->kernel;
  if (!kernel.uses_async_proxy || step.pc() < kernel.entry || step.pc() >= kernel.end) return;
  for (const unsigned warp : BitsOf{step.warps}) {
    WarpState& state = blocks_[step.block().slot][step.batch->first_warp + warp];
    for (Step own = step.of_warp(warp);; ++own.op) {
      follow(own, state);
      if (own.op->ends_segment()) break;
    }
  }
}

// The compiler may move a sum from one register to another, which the machine code does not.
void ProductChecker::follow(const Step& step, WarpState& warp) {
  const Op& op = *step.op;
  Origin made;
  if (op.collective == Collective::warpgroup_product) {
    warp.rows.resize(step.launch().kernel.rows);
    made = {warp.latest = warp.committed + 1, &op};
  } else if (op.kind == Kind::fence && op.queue == AsyncQueue::products) {
    if (op.async == Async::commit) ++warp.committed;
    if (op.async == Async::wait && warp.awaited + op.immediate < warp.committed)
      warp.awaited = warp.committed - static_cast<std::uint32_t>(op.immediate);
    return;
  } else if (warp.latest <= warp.awaited) {
    return;
  } else {
    for_each_row_read(op, [&](std::uint32_t row) {
      if (warp.rows[row].group > warp.awaited) made = warp.rows[row];
    });
  }
  for_each_row(op.out, [&](std::uint32_t row) { warp.rows[row] = made; });
  if (made.product == nullptr || made.product == &op || op.instruction.opcode == Opcode::mov)
    return;
  if (scope_.is_concurrent) throw NeedsOneCore{};
  if (finding_) return;
  const Program& program = step.launch().program;
  finding_ = finding_at(
      program, op, FindingKind::race,
      fmt::format(
          "{} uses the sums of the wgmma product at {}, which may still be running. Call "
          "wgmma.commit_group and wgmma.wait_group first. Name the sums as \"+f\" operands of "
          "the wait, or the compiler may move their use before it.",
          describe_thread(step, first_lane(step.mask)), describe_line(program, *made.product, op)));
}

void ProductChecker::finish_launch(std::vector<Finding>& findings) {
  if (finding_) findings.push_back(*std::exchange(finding_, std::nullopt));
}

}  // namespace warplab::sim
