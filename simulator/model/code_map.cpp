#include "simulator/model/code_map.hpp"

#include <algorithm>
#include <set>

namespace warplab::sim {
namespace {

// What a wait for a scoreboard adds to SegmentCode::cycles. That figure only compares one block of
// a grid with another.
constexpr double kUsualLoadCycles = 400;
constexpr double kUsualResultCycles = 25;

// An instruction, and the operation that the listing says it was made from.
struct Witness {
  const PtxIndex::Entry* origin;
  const MachineInstruction* instruction;
};
using Witnesses = std::vector<Witness>;

// What a block shows of the segment that it was made from.
struct Evidence {
  std::uint32_t segment = 0;
  std::set<std::uint32_t> ops{};  // none if the block shows nothing
  unsigned copies = 1;            // of those operations, in the block
  bool is_observable = false;
};

class BlockReader {
 public:
  // ptxas moves arithmetic from block to block, but not what other threads can see. Arithmetic that
  // comes from a deeper loop was hoisted out of it, and that from outside is being recomputed.
  BlockReader(const BasicBlock& block, const PtxIndex& ptx) : block_(block), ptx_(ptx) {
    unsigned deepest = 0;
    for (const MachineInstruction& instruction : block.instructions) {
      const Witness witness{ptx.origin_of(instruction), &instruction};
      if (witness.origin == nullptr) continue;
      if (ptx.performed_by(instruction) != nullptr && !instruction.is_one_of({"LDC", "ULDC"})) {
        observable_.push_back(witness);
        if (!instruction.is_predicated) certain_.push_back(witness);
      } else if (witness.origin->loop_depth <= block.loop_depth) {
        movable_.push_back(witness);
        deepest = std::max(deepest, witness.origin->loop_depth);
      }
    }
    std::erase_if(movable_, [&](const Witness& one) { return one.origin->loop_depth < deepest; });
  }

  Evidence evidence() const {
    const std::optional<std::uint32_t> segment =
        certain_.empty() ? segment_of_arithmetic() : commonest_segment(certain_);
    if (!segment) return {};
    Evidence evidence{.segment = *segment, .is_observable = !certain_.empty()};
    for (const Witness& witness : certain_.empty() ? movable_ : certain_)
      evidence.ops.insert(witness.origin->number);
    if (ptx_[*segment].loop_depth > 0) evidence.copies = copies_in_loop(ptx_[*segment]);
    return evidence;
  }

 private:
  static std::optional<std::uint32_t> commonest_segment(const Witnesses& witnesses) {
    std::map<std::uint32_t, unsigned> votes;
    for (const Witness& witness : witnesses) {
      if (!witness.instruction->is_predicated) ++votes[witness.origin->segment];
    }
    if (votes.empty()) return std::nullopt;
    return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  }

  // A conditional branch runs as often as the PTX's does. The arithmetic before it may include both
  // sides of a short `if`, which ptxas runs whichever is taken.
  std::optional<std::uint32_t> segment_of_arithmetic() const {
    if (!movable_.empty() && movable_.back().instruction == &block_.instructions.back()) {
      const auto& [origin, last] = movable_.back();
      const Op& op = ptx_.op(origin->number);
      if (last->is_predicated && last->is_one_of({"BRA", "EXIT"}) && op.kind == Kind::branch &&
          op.is_guarded)
        return origin->segment;
    }
    return commonest_segment(movable_);
  }

  // Accesses show the unrolling more surely than arithmetic, whose lines ptxas mixes up.
  unsigned copies_in_loop(const PtxIndex::Entry& home) const {
    Witnesses accesses = observable_;
    std::erase_if(accesses, [&](const Witness& witness) {
      return witness.origin->loop_start != home.loop_start || !is_whole_copy(witness) ||
             (!certain_.empty() && witness.origin->segment != home.segment);
    });
    if (!accesses.empty()) return std::max(median_copies(accesses), copies_by_bytes(accesses));
    Witnesses arithmetic = movable_;
    std::erase_if(arithmetic, [&](const Witness& witness) { return !is_whole_copy(witness); });
    return median_copies(arithmetic);
  }

  // Whether each copy of the operation has just one instruction like this one.
  bool is_whole_copy(const Witness& witness) const {
    const Op& op = ptx_.op(witness.origin->number);
    const Instruction& instruction = op.instruction;
    if (instruction.opcode == Opcode::wmma) return false;
    // An array that ptxas keeps in registers is indexed by a comparison and a move for each
    // element.
    if (op.is_access() && ptx_.performed_by(*witness.instruction) == nullptr) return false;
    if (op.kind != Kind::compute) return op.kind != Kind::atomic && op.kind != Kind::call;
    const Work work = row_of(instruction.opcode).work;
    const bool is_wide = instruction.type.is_wide() || instruction.source_type.is_wide();
    return work != Work::none && work != Work::quotient && work != Work::special &&
           instruction.opcode != Opcode::cvt && (!is_wide || instruction.type.is_float());
  }

  // The median instruction's, since an unrolled loop keeps only one copy of its counter.
  static unsigned median_copies(const Witnesses& witnesses) {
    std::map<std::pair<std::uint32_t, std::string_view>, unsigned> repeats;
    for (const auto& [origin, instruction] : witnesses)
      ++repeats[{origin->number, instruction->mnemonic}];
    std::vector<unsigned> copies;
    for (const auto& [what, count] : repeats) copies.insert(copies.end(), count, count);
    std::ranges::sort(copies);
    return copies.empty() ? 1 : copies[copies.size() / 2];
  }

  // ptxas can join the loads of several rounds from shared memory into one wide load.
  unsigned copies_by_bytes(const Witnesses& accesses) const {
    const auto is_shared_load = [&](std::uint32_t number) {
      const Op& op = ptx_.op(number);
      return op.kind == Kind::load && op.space == Space::shared && !op.is_piece;
    };
    unsigned made = 0;
    std::set<std::uint32_t> segments;
    for (const auto& [origin, instruction] : accesses) {
      if (!is_shared_load(origin->number)) continue;
      made += instruction->access_bytes();
      segments.insert(origin->segment);
    }
    unsigned asked = 0;
    for (const std::uint32_t segment : segments) {
      for (std::uint32_t number = segment; number < ptx_[segment].segment_end; ++number)
        asked += is_shared_load(number) ? ptx_.op(number).access_bytes() : 0;
    }
    return made / std::max(asked, 1U);
  }

  const BasicBlock& block_;
  const PtxIndex& ptx_;
  Witnesses observable_;  // accesses, barriers and exchanges
  Witnesses certain_;     // those of them that have no predicate
  Witnesses movable_;
};

bool are_versions(const Evidence& a, const Evidence& b) {
  const auto common =
      std::ranges::count_if(a.ops, [&](std::uint32_t number) { return b.ops.contains(number); });
  return 2 * static_cast<std::size_t>(common) > std::min(a.ops.size(), b.ops.size());
}

double cycles_alone(const BasicBlock& block) {
  double cycles = 0;
  double longest_wait = 0;
  for (const MachineInstruction& instruction : block.instructions) {
    cycles += instruction.stall_cycles;
    if (instruction.result_scoreboard == kScoreboards) continue;
    longest_wait = std::max(longest_wait, instruction.is_one_of({"LDG", "LD", "ATOMG", "ATOM"})
                                              ? kUsualLoadCycles
                                              : kUsualResultCycles);
  }
  return cycles + longest_wait;
}

void read_accesses(CodeMap& map) {
  for (std::uint32_t number = 0; number < map.ptx.size(); ++number) {
    const Op& op = map.ptx.op(number);
    if (op.is_piece || map.blocks.empty())
      map.accesses[number].bytes = static_cast<std::uint8_t>(op.access_bytes());
  }
  for (const BasicBlock& block : map.blocks) {
    for (const MachineInstruction& instruction : block.instructions) {
      const PtxIndex::Entry* origin = map.ptx.origin_of(instruction);
      if (origin == nullptr) continue;
      AccessCode& access = map.accesses[origin->number];
      // ptxas adds a warp's values up first if it knows that they all go to one address.
      access.merges_lanes |= instruction.has("POPC") || instruction.opcode().starts_with("VOTE");
      access.is_loop |= instruction.has("CAST");
      if (map.ptx.performed_by(instruction) != nullptr && !map.ptx.op(origin->number).is_piece)
        access.bytes =
            std::max(access.bytes, static_cast<std::uint8_t>(instruction.access_bytes()));
    }
  }
}

void group_versions(CodeMap& map) {
  std::vector<Evidence> of_parts;
  for (std::uint32_t index = 0; index < map.blocks.size(); ++index) {
    const BasicBlock& block = map.blocks[index];
    Evidence evidence = BlockReader(block, map.ptx).evidence();
    map.is_observable.push_back(evidence.is_observable);
    const MachineInstruction& first = block.instructions.front();
    if (const PtxIndex::Entry* origin = map.ptx.origin_of(block.instructions.back());
        first.starts_function && block.loop_depth == 0 && origin != nullptr) {
      evidence = {.segment = origin->function->entry - map.ptx.first_pc()};
    } else if (evidence.ops.empty()) {
      continue;
    }
    std::vector<std::uint32_t>& parts = map.segments[evidence.segment].parts;
    auto part = std::ranges::find_if(
        parts, [&](std::uint32_t other) { return are_versions(of_parts[other], evidence); });
    if (part == parts.end()) {
      part = parts.insert(part, static_cast<std::uint32_t>(map.versions.size()));
      map.versions.emplace_back();
      of_parts.push_back(evidence);
    }
    map.versions[*part].push_back({index, evidence.copies});
    map.part_of_block[index] = *part;
  }
  for (Versions& versions : map.versions) {
    for (Version& version : versions) {
      const std::optional<std::uint32_t> loop = map.blocks[version.block].loop;
      version.copies_in_round = version.copies;
      for (const Version& other : versions) {
        if (&other != &version && loop && map.blocks[other.block].loop == loop)
          version.copies_in_round += other.copies;
      }
    }
  }
}

}  // namespace

CodeMap::CodeMap(const Program& program, const Function& kernel, const KernelCode& code)
    : ptx(program, kernel),
      blocks(basic_blocks_of(code)),
      part_of_block(blocks.size()),
      segments(ptx.size()),
      accesses(ptx.size()) {
  read_accesses(*this);
  group_versions(*this);
  for (std::uint32_t number = 0; number < ptx.size(); ++number) {
    if (blocks.empty() && !ptx.op(number).is_auxiliary)
      ++segments[ptx[number].segment].instructions;
    SegmentCode& segment = segments[number];
    for (const std::uint32_t part : segment.parts) {
      const Version& version = main_version(part);
      const BasicBlock& block = blocks[version.block];
      segment.instructions += static_cast<double>(block.instructions.size()) / version.copies;
      segment.cycles += cycles_alone(block) / version.copies;
    }
  }
}

const Version& CodeMap::main_version(std::uint32_t part) const {
  return *std::ranges::max_element(versions[part], {}, [&](const Version& version) {
    return std::pair(blocks[version.block].loop_depth, version.copies_in_round);
  });
}

}  // namespace warplab::sim
