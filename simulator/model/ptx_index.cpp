#include "simulator/model/ptx_index.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

bool performs(const MachineInstruction& instruction, const Op& op) {
  const std::string_view opcode = instruction.opcode();
  // Any line can have a spill.
  if (opcode == "LDL") return op.kind == Kind::load && op.space == Space::local;
  if (opcode == "STL") return op.kind == Kind::store && op.space == Space::local;
  if (op.needs_barrier_object) {
    return opcode == "ARRIVES" ? op.async == Async::hand_over
                               : opcode == "SYNCS" &&
                                     instruction.has(op.kind == Kind::load ? "PHASECHK" : "ARRIVE");
  }
  // The instruction must be for the operation's memory, if both name one.
  const bool is_for_shared = instruction.is_one_of({"LDS", "LDSM", "STS", "STSM", "ATOMS"});
  if (op.is_access() && op.space != Space::generic &&
      is_for_shared != (op.space == Space::shared) &&
      !instruction.is_one_of({"LD", "ST", "ATOM", "RED"}))
    return false;
  switch (op.kind) {
    case Kind::load:
      if (opcode == "LDC" || opcode == "ULDC")
        return op.space == Space::constant || op.space == Space::parameter;
      return instruction.is_one_of({"LD", "LDG", "LDGSTS", "LDS", "LDSM"});
    case Kind::store:
      return instruction.is_one_of({"ST", "STG", "STS", "STSM"});
    case Kind::atomic:
      return opcode.starts_with("ATOM") || opcode == "RED" || opcode == "REDG";
    case Kind::barrier:
      return opcode == "BAR";
    case Kind::bulk_copy:
      return instruction.is_bulk_copy();
    case Kind::await:
      return opcode == "UCGABAR_WAIT";
    case Kind::collective:
      return instruction.is_one_of({"SHFL", "REDUX", "MATCH"}) || opcode.ends_with("MMA");
    default:
      return false;
  }
}

}  // namespace

PtxIndex::PtxIndex(const Program& program, const Function& kernel)
    : program_(program), first_pc_(kernel.entry) {
  std::vector<const Function*> functions{&kernel};
  for (const std::uint32_t index : kernel.callees) {
    const Function& callee = program.functions[index];
    if (callee.has_body && &callee != &kernel) functions.push_back(&callee);
  }
  std::uint32_t end = 0;
  for (const Function* function : functions) {
    first_pc_ = std::min(first_pc_, function->entry);
    end = std::max(end, function->end);
  }
  entries_.resize(end - first_pc_);
  for (const Function* function : functions) add(*function);
}

void PtxIndex::add(const Function& function) {
  const std::uint32_t first = function.entry - first_pc_;
  const std::uint32_t end = function.end - first_pc_;
  std::map<std::pair<std::uint32_t, Kind>, std::uint32_t> first_pieces;
  for (std::uint32_t number = first, segment = first; number < end; ++number) {
    const Op& own = op(number);
    const std::uint32_t access =
        own.is_piece
            ? first_pieces.try_emplace({own.instruction.line, own.kind}, number).first->second
            : number;
    entries_[number] = {
        .number = number, .segment = segment, .access = access, .function = &function};
    if (!own.is_auxiliary || own.is_piece) by_line_.emplace(own.instruction.line, number);
    for (; own.ends_segment() && segment <= number; ++segment)
      entries_[segment].segment_end = number + 1;

    // The decoder lays each loop out in one piece, with one branch back at its end. So an inner
    // loop's branch comes first.
    if (own.kind != Kind::branch) continue;
    for (std::uint32_t inside = own.target - first_pc_; inside <= number; ++inside) {
      Entry& entry = entries_[inside];
      if (entry.loop_depth++ > 0) continue;
      entry.loop_start = own.target - first_pc_;
      entry.loop_end = number + 1;
    }
  }
}

const PtxIndex::Entry* PtxIndex::origin_of(const MachineInstruction& instruction) const {
  // Inline assembly can put several operations on one line, and so can files that were linked.
  const Entry* best = nullptr;
  std::pair best_fit(false, false);
  const auto [first, end] = by_line_.equal_range(instruction.ptx_line);
  for (auto found = first; found != end; ++found) {
    const Entry& entry = entries_[found->second];
    const std::pair fit(entry.function->name == instruction.function,
                        performs(instruction, op(entry.number)));
    if (best != nullptr && fit <= best_fit) continue;
    best = &entry;
    best_fit = fit;
  }
  return best;
}

const PtxIndex::Entry* PtxIndex::performed_by(const MachineInstruction& instruction) const {
  const Entry* origin = origin_of(instruction);
  return origin != nullptr && performs(instruction, op(origin->number)) ? origin : nullptr;
}

const PtxIndex::Entry* PtxIndex::store_of_copy(const Entry& load) const {
  const auto [first, end] = by_line_.equal_range(op(load.number).instruction.line);
  for (auto found = first; found != end; ++found) {
    if (op(found->second).async == Async::copy) return &entries_[found->second];
  }
  return nullptr;
}

}  // namespace warplab::sim
