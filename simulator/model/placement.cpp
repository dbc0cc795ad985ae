#include "simulator/model/placement.hpp"

#include <algorithm>
#include <set>

#include "simulator/model/code_cost.hpp"

namespace warplab::sim {
namespace {

// What a block shows of the segment that it was made from.
struct Evidence {
  std::uint32_t segment = 0;
  std::set<std::uint32_t> ops{};  // of that segment; none if the block shows nothing
  unsigned copies = 1;            // of them, in the block
};

// Whether each copy of the operation has just one instruction like this one.
bool is_a_whole_copy(const MachineInstruction& made, const Op& op) {
  if (op.instruction.opcode == Opcode::wmma) return false;
  // An array that ptxas keeps in registers is indexed by a comparison and a move for each element.
  if (op.is_access() && op.space == Space::local && !performs(made, op)) return false;
  if (op.kind != Kind::compute) return op.kind != Kind::atomic && op.kind != Kind::call;
  const Instruction& instruction = op.instruction;
  const Work work = row_of(instruction.opcode).work;
  const bool is_wide = instruction.type.is_wide() || instruction.source_type.is_wide();
  return work != Work::none && work != Work::quotient && work != Work::special &&
         instruction.opcode != Opcode::cvt && (!is_wide || instruction.type.is_float());
}

struct Witness {
  const PtxIndex::Entry* origin;
  const MachineInstruction* instruction;
};

// Whether the instruction does what other threads can see.
bool is_fixed(const Witness& witness, const PtxIndex& ptx) {
  const MachineInstruction& instruction = *witness.instruction;
  return performs(instruction, ptx.op(*witness.origin)) && instruction.opcode() != "LDC" &&
         instruction.opcode() != "ULDC";
}

// The predicated ones too.
std::vector<Witness> fixed_witnesses_of(const BasicBlock& block, const PtxIndex& ptx) {
  std::vector<Witness> fixed;
  for (const MachineInstruction& instruction : block.instructions) {
    const Witness witness{ptx.origin_of(instruction), &instruction};
    if (witness.origin != nullptr && is_fixed(witness, ptx)) fixed.push_back(witness);
  }
  return fixed;
}

// The median instruction's, since an unrolled loop keeps only one copy of its counter.
unsigned median_copies(const std::vector<Witness>& witnesses, const PtxIndex& ptx) {
  std::map<std::pair<std::uint32_t, std::string_view>, unsigned> repeats;
  for (const auto& [origin, instruction] : witnesses) {
    if (is_a_whole_copy(*instruction, ptx.op(*origin)))
      ++repeats[{origin->pc, instruction->mnemonic}];
  }
  std::vector<unsigned> copies;
  for (const auto& [what, count] : repeats) copies.insert(copies.end(), count, count);
  std::ranges::sort(copies);
  return copies.empty() ? 1 : copies[copies.size() / 2];
}

// ptxas moves arithmetic from block to block, but not what other threads can see. Of the rest, what
// comes from a deeper loop was hoisted out of it, and what comes from outside is being recomputed.
std::vector<Witness> witnesses_of(const BasicBlock& block, const PtxIndex& ptx) {
  std::vector<Witness> fixed;
  std::vector<Witness> movable;
  unsigned deepest = 0;
  for (const MachineInstruction& instruction : block.instructions) {
    const PtxIndex::Entry* origin = ptx.origin_of(instruction);
    if (origin == nullptr || instruction.is_predicated) continue;
    if (is_fixed({origin, &instruction}, ptx)) {
      fixed.push_back({origin, &instruction});
    } else if (origin->loop_depth <= block.loop_depth) {
      movable.push_back({origin, &instruction});
      deepest = std::max(deepest, origin->loop_depth);
    }
  }
  std::erase_if(movable,
                [&](const Witness& witness) { return witness.origin->loop_depth < deepest; });
  return fixed.empty() ? movable : fixed;
}

Evidence evidence_of(const BasicBlock& block, const PtxIndex& ptx) {
  const std::vector<Witness> witnesses = witnesses_of(block, ptx);
  if (witnesses.empty()) return {};
  std::map<std::uint32_t, unsigned> votes;
  for (const Witness& witness : witnesses) ++votes[witness.origin->segment];
  Evidence evidence{
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first};

  std::vector<Witness> of_segment;
  for (const Witness& witness : witnesses) {
    if (witness.origin->segment != evidence.segment) continue;
    evidence.ops.insert(witness.origin->pc);
    of_segment.push_back(witness);
  }
  // A predicated access does not show how often its block runs, but it does show the unrolling, and
  // more surely than arithmetic, whose lines ptxas mixes up.
  const bool has_only_arithmetic = !is_fixed(witnesses.front(), ptx);
  const std::vector<Witness> accesses =
      has_only_arithmetic ? fixed_witnesses_of(block, ptx) : std::vector<Witness>();
  evidence.copies = median_copies(accesses.empty() ? of_segment : accesses, ptx);
  return evidence;
}

bool is_copy_of(const Evidence& own, const Evidence& other) {
  const auto common =
      std::ranges::count_if(own.ops, [&](std::uint32_t pc) { return other.ops.contains(pc); });
  return 2 * static_cast<std::size_t>(common) > own.ops.size();
}

}  // namespace

PtxIndex::PtxIndex(const Program& program, const Function& kernel)
    : program_(program), kernel_(kernel) {
  for (const Function* function : reachable_functions(program, kernel)) {
    // The decoder lays each loop out in one piece, with one branch back at its end.
    std::vector<unsigned> depths(function->end - function->entry);
    for (std::uint32_t pc = function->entry; pc < function->end; ++pc) {
      const Op& op = program.ops[pc];
      for (std::uint32_t at = op.target; op.kind == Kind::branch && at <= pc; ++at)
        ++depths[at - function->entry];
    }
    for (std::uint32_t pc = function->entry, segment = pc; pc < function->end; ++pc) {
      const Op& op = program.ops[pc];
      if (!op.is_auxiliary)
        by_line_.emplace(op.instruction.line, Entry{pc, segment, depths[pc - function->entry]});
      if (op.ends_segment()) segment = pc + 1;
    }
  }
}

const PtxIndex::Entry* PtxIndex::origin_of(const MachineInstruction& instruction) const {
  const auto [first, end] = by_line_.equal_range(instruction.ptx_line);
  // Inline assembly can put several operations on one line.
  for (auto entry = first; entry != end; ++entry) {
    if (performs(instruction, op(entry->second))) return &entry->second;
  }
  return first == end ? nullptr : &first->second;
}

std::uint32_t PtxIndex::entry_of(const MachineInstruction& instruction) const {
  const auto near = by_line_.lower_bound(std::max(instruction.ptx_line, 1U));
  for (const Function* function : reachable_functions(program_, kernel_)) {
    if (near != by_line_.end() && near->second.pc >= function->entry &&
        near->second.pc < function->end)
      return function->entry;
  }
  return kernel_.entry;
}

bool performs(const MachineInstruction& instruction, const Op& op) {
  const std::string_view opcode = instruction.opcode();
  // Any line can have a spill.
  if (opcode == "LDL" || opcode == "STL") return op.is_access() && op.space == Space::local;
  switch (op.kind) {
    case Kind::load:
      if (opcode == "LDC" || opcode == "ULDC")
        return op.space == Space::constant || op.space == Space::parameter;
      return opcode == "LD" || opcode.starts_with("LDG") || opcode.starts_with("LDS");
    case Kind::store:
      return opcode == "ST" || opcode == "STG" || opcode == "STS";
    case Kind::atomic:
      return opcode.starts_with("ATOM") || opcode == "RED" || opcode == "REDG";
    case Kind::barrier:
      return opcode == "BAR";
    case Kind::collective:
      return opcode == "SHFL" || opcode == "REDUX" || opcode == "MATCH" || opcode.ends_with("MMA");
    default:
      return false;
  }
}

std::vector<Placement> place_blocks(const std::vector<BasicBlock>& blocks, const PtxIndex& ptx) {
  std::vector<Evidence> evidence;
  std::map<std::uint32_t, std::vector<std::size_t>> by_segment;
  for (const BasicBlock& block : blocks) {
    evidence.push_back(evidence_of(block, ptx));
    by_segment[evidence.back().segment].push_back(evidence.size() - 1);
  }
  const auto rank = [&](std::size_t i) {
    return std::pair(blocks[i].loop_depth, evidence[i].copies);
  };

  // Of several blocks with the same operations, an unrolled loop's main body runs most, and the
  // others only take its remainder. Equal ones share the runs.
  std::vector<Placement> placements(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    unsigned copies = 0;
    bool is_remainder = false;
    for (const std::size_t other : by_segment[evidence[i].segment]) {
      if (!is_copy_of(evidence[i], evidence[other])) continue;
      is_remainder = is_remainder || rank(other) > rank(i);
      if (rank(other) == rank(i)) copies += evidence[other].copies;
    }
    const MachineInstruction& first = blocks[i].instructions.front();
    if (first.starts_function && blocks[i].loop_depth == 0) {
      placements[i] = {ptx.entry_of(first), 1};
    } else if (copies > 0 && !is_remainder) {
      placements[i] = {evidence[i].segment, 1.0 / copies};
    }
  }
  return placements;
}

}  // namespace warplab::sim
