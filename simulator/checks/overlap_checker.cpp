#include "simulator/checks/overlap_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab::sim {

void OverlapChecker::start_launch(const Launch& launch) {
  const auto names =
      std::ranges::count_if(launch.kernel.shared_variables, [&](std::uint32_t index) {
        return index != kDynamicShared &&
               launch.program.shared_variables[index].kind == SharedVariable::Kind::dynamic;
      });
  blocks_.resize(names > 1 ? scope_.slots : 0);
}

void OverlapChecker::on_block_start(const Block& block) {
  if (!blocks_.empty()) blocks_[block.slot].assign(block.launch->dynamic_shared_bytes, {});
}

void OverlapChecker::follow(const Access& access) {
  const Op& op = *access.step.op;
  const Block& block = *access.step.warp->block;
  if (&access.region != block.shared[kDynamicShared].get()) return;
  for (const unsigned lane : BitsOf{access.mask}) {
    const auto address = static_cast<std::uint32_t>(access.step.row(op.in[0])[lane] + op.immediate);
    const auto name = static_cast<std::uint16_t>(address >> kSharedSpacingBits);
    for (Byte& byte :
         std::span(blocks_[block.slot]).subspan(access.offsets[lane], op.access_bytes())) {
      if (op.kind != Kind::store) {
        if (byte.lost_name == name) report(access, lane, byte);
        byte.is_unread = false;
      } else {
        const std::uint16_t lost = byte.is_unread && byte.name != name ? byte.name : byte.lost_name;
        byte = {name, lost == name ? std::uint16_t{0} : lost, true, &op};
      }
    }
  }
}

void OverlapChecker::report(const Access& access, unsigned lane, const Byte& byte) {
  if (scope_.is_concurrent) throw NeedsOneCore{};
  if (finding_) return;
  const Step& step = access.step;
  const Program& program = step.launch().program;
  finding_ = finding_at(
      program, *step.op, FindingKind::out_of_bounds,
      fmt::format("{0} reads {1}[{3}], but the store to {2} at {4} has overwritten it. All extern "
                  "__shared__ "
                  "arrays start at the same address. Declare only {1}, and make {2} a pointer past "
                  "its end.",
                  describe_thread(step, lane), program.shared_variables[byte.lost_name].name,
                  program.shared_variables[byte.name].name,
                  access.offsets[lane] / step.op->element_bytes,
                  describe_line(program, *byte.writer, *step.op)));
  finding_->subject = access.region.name;
}

void OverlapChecker::finish_launch(std::vector<Finding>& findings) {
  if (!finding_) return;
  std::erase_if(findings, [&](const Finding& other) { return other.subject == finding_->subject; });
  findings.push_back(*std::exchange(finding_, std::nullopt));
}

}  // namespace warplab::sim
