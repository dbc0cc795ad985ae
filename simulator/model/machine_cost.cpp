// The cost of a kernel, from the code that ptxas made of it.
#include <algorithm>
#include <optional>
#include <utility>

#include "simulator/model/code_cost.hpp"
#include "simulator/model/placement.hpp"
#include "simulator/model/register_banks.hpp"

namespace warplab::sim {
namespace {

// Beyond a branch's own stall, until the next instruction has been fetched.
constexpr double kBranchCycles = 4;

bool is_one_of(std::string_view opcode, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

// The pipes are those of Nsight Compute's profiling guide. What is not listed only takes an issue
// slot.
void add_needs(Needs& needs, const MachineInstruction& instruction, double count,
               const Card& card) {
  const std::string_view opcode = instruction.opcode();
  const bool is_double = is_one_of(opcode, {"DFMA", "DMUL", "DADD", "DSETP"});
  // A result of 64 bits keeps the scheduler's port for two cycles.
  add_to_pipe(needs, issue_unit, is_double || instruction.has("WIDE") ? 2 * count : count,
              kIssueLanes, card);
  if (is_one_of(opcode, {"FFMA", "FMUL", "FADD", "HFMA2", "HMUL2", "HADD2"})) {
    add_to_pipe(needs, fp32_pipe, count, card.fp32_lanes, card);
  } else if (is_one_of(opcode, {"IMAD", "IMUL", "IDP", "VIADD"})) {
    const double halves = instruction.has("WIDE") || instruction.has("HI") ? 2 : 1;
    add_to_pipe(needs, fp32_pipe, halves * count, card.fp32_lanes, card);
    add_to_pipe(needs, multiply_pipe, halves * count, card.multiply_lanes, card);
  } else if (is_one_of(opcode, {"IADD3", "IADD",  "LOP3",  "PLOP3",    "SHF",       "LEA",
                                "ISETP", "FSETP", "FSET",  "SEL",      "FSEL",      "MOV",
                                "PRMT",  "IABS",  "IMNMX", "VIMNMX",   "VIMNMX3",   "VIADDMNMX",
                                "FMNMX", "SGXT",  "BMSK",  "VABSDIFF", "VABSDIFF4", "I2FP",
                                "F2FP",  "F2IP",  "P2R",   "R2P",      "VOTE"})) {
    add_to_pipe(needs, integer_pipe, count, card.integer_lanes, card);
  } else if (is_double) {
    add_to_pipe(needs, fp64_pipe, count, card.fp64_lanes, card);
  } else if (is_one_of(opcode, {"MUFU", "POPC", "FLO", "BREV"})) {
    add_to_pipe(needs, special_pipe, count, card.special_lanes, card);
  } else if (is_one_of(opcode, {"I2F", "F2I", "F2F", "I2I", "FRND"})) {
    add_to_pipe(needs, special_pipe, count,
                instruction.has("F64") ? std::min(card.conversion_lanes, card.fp64_lanes)
                                       : card.conversion_lanes,
                card);
  } else if (opcode == "SHFL") {
    needs[l1_pipe] += count * card.shuffle_cycles * card.cycle_ns();
  } else if (opcode == "BAR") {
    needs[barrier_unit] += count * card.barrier_cycles * card.cycle_ns();
  }
}

std::uint8_t bytes_of(const MachineInstruction& instruction) {
  return instruction.has("128") ? 16 : instruction.has("64") ? 8 : 4;
}

bool goes_through_l1(const MachineInstruction& instruction) {
  return is_one_of(instruction.opcode(), {"LDG", "LD", "LDL", "ATOMG", "ATOM"});
}

// S2R reads threadIdx and the like. Nsight Compute counts it here.
bool uses_load_store_unit(const MachineInstruction& instruction) {
  return goes_through_l1(instruction) ||
         is_one_of(instruction.opcode(), {"STG", "ST", "STL", "RED", "REDG", "LDS", "STS", "ATOMS",
                                          "LDSM", "LDGSTS", "SHFL", "S2R"});
}

// Follows one warp through the code in order, on an SM that it has to itself.
class CostReader {
 public:
  CostReader(const Program& program, const Function& kernel, const Card& card)
      : ptx_(program, kernel), card_(card), cost_(program, kernel) {}

  CodeCost read(const KernelCode& code) {
    const std::vector<BasicBlock> blocks = basic_blocks_of(code);
    const std::vector<Placement> placements = place_blocks(blocks, ptx_);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      for (const MachineInstruction& instruction : blocks[i].instructions) note_access(instruction);
      if (blocks[i].starts_loop) leave_loops_from(blocks[i].loop_depth);
      if (placements[i].runs > 0) add_block(blocks[i], placements[i]);
    }
    cost_.is_from_machine_code = true;
    return std::move(cost_);
  }

 private:
  static constexpr unsigned kCopies = kScoreboards;  // in place of a scoreboard

  struct InFlight {
    std::uint32_t pc;
    unsigned scoreboard;
    double start;
    double runs;
    bool spans_rounds = false;
  };

  struct Loop {
    double round_start = 0;
    std::optional<double> rounds_ahead{};  // by which it starts the copies that it waits for
  };

  const PtxIndex::Entry* access_made_by(const MachineInstruction& instruction) const {
    const PtxIndex::Entry* origin = ptx_.origin_of(instruction);
    return origin != nullptr && ptx_.op(*origin).is_access() &&
                   performs(instruction, ptx_.op(*origin))
               ? origin
               : nullptr;
  }

  void note_access(const MachineInstruction& instruction) {
    if (const PtxIndex::Entry* origin = ptx_.origin_of(instruction)) {
      // ptxas adds a warp's values up first if it knows that they all go to one address.
      AccessCost& access = cost_.access(origin->pc);
      access.merges_lanes |= instruction.has("POPC") || instruction.opcode().starts_with("VOTE");
      access.is_loop |= instruction.has("CAST");
      if (access_made_by(instruction) != nullptr && !ptx_.op(*origin).is_piece)
        access.bytes = std::max(access.bytes, bytes_of(instruction));
    }
  }

  // A loop can follow another with no block between them that has a cost.
  void leave_loops_from(std::size_t depth) {
    if (loops_.size() >= depth) loops_.resize(depth - 1);
  }

  void add_block(const BasicBlock& block, const Placement& placement) {
    SegmentCost& segment = cost_.segment(placement.segment);
    // Only a loop's first round waits for what was started before it.
    if (loops_.size() < block.loop_depth) ready_ = {};
    loops_.resize(block.loop_depth, {.round_start = cycle_});
    const double start = cycle_;
    for (const MachineInstruction& instruction : block.instructions) {
      issue(instruction, placement.runs);
      add_to_pipe(segment.needs, issue_unit, placement.runs * wait_for_operands(instruction),
                  kIssueLanes, card_);
      add_needs(segment.needs, instruction, placement.runs, card_);
      const PtxIndex::Entry* origin = ptx_.origin_of(instruction);
      segment.origins.emplace_back(origin != nullptr ? origin->pc : placement.segment,
                                   placement.runs);
      segment.instructions += placement.runs;
      if (uses_load_store_unit(instruction)) segment.load_store_instructions += placement.runs;
      if (is_one_of(instruction.opcode(), {"LDL", "STL"}) &&
          access_made_by(instruction) == nullptr) {
        segment.spill_requests += placement.runs;
        if (instruction.opcode() == "STL")
          segment.spilled_lines += placement.runs * bytes_of(instruction) / 4;
        segment.needs[l1_pipe] +=
            placement.runs * bytes_of(instruction) / 4 * card_.wavefront_cycles * card_.cycle_ns();
      }
    }
    if (block.loops_back) end_round(loops_.back());
    if (block.instructions.back().opcode() == "BRA") cycle_ += kBranchCycles;
    segment.latency += placement.runs * (cycle_ - start) * card_.cycle_ns();
  }

  // What the next round of a loop waits for has had the rest of this one to arrive. Copies stay in
  // flight if the loop has no wait for them.
  void end_round(const Loop& loop) {
    const bool awaits_copies = loop.rounds_ahead || are_copies_handed_over_;
    for (InFlight& load : in_flight_) {
      if (load.scoreboard != kCopies) continue;
      load.spans_rounds |= !awaits_copies && load.start >= loop.round_start;
      load.start -= loop.rounds_ahead.value_or(0) * (cycle_ - loop.round_start);
    }
    close_group(awaits_copies ? ~0U : ~lane_bit(kCopies));
  }

  // A wait that leaves later groups of copies in flight is for those of an earlier round. In the
  // first round, those were started before the loop.
  void wait_for_copies(double groups_left) {
    if (groups_left == 0) close_group(lane_bit(kCopies));
    if (loops_.empty()) return;
    Loop& loop = loops_.back();
    loop.rounds_ahead = groups_left;
    const auto first_of_round = std::ranges::find_if(
        in_flight_, [&](const InFlight& load) { return load.start >= loop.round_start; });
    const std::vector<InFlight> of_round(first_of_round, in_flight_.end());
    in_flight_.erase(first_of_round, in_flight_.end());
    close_group(lane_bit(kCopies));
    in_flight_.insert(in_flight_.end(), of_round.begin(), of_round.end());
  }

  void issue(const MachineInstruction& instruction, double runs) {
    for (const unsigned scoreboard : BitsOf{instruction.waits_for})
      cycle_ = std::max(cycle_, ready_[scoreboard]);
    close_group(instruction.waits_for);
    const PtxIndex::Entry* made_from = ptx_.origin_of(instruction);
    if (instruction.opcode() == "DEPBAR" && made_from != nullptr &&
        ptx_.op(*made_from).async != Async::none)
      wait_for_copies(static_cast<double>(ptx_.op(*made_from).immediate));
    // The warp then waits for them in a loop that asks a barrier object.
    are_copies_handed_over_ |= instruction.opcode() == "ARRIVES";
    if (instruction.opcode() == "LDGSTS" && access_made_by(instruction) != nullptr)
      in_flight_.push_back({made_from->pc, kCopies, cycle_, runs});
    if (instruction.scoreboard < kScoreboards) {
      const bool is_global = goes_through_l1(instruction);
      ready_[instruction.scoreboard] =
          cycle_ + (is_global                        ? card_.l1_latency_cycles
                    : instruction.opcode() == "SHFL" ? card_.shuffle_latency_cycles
                                                     : card_.shared_latency_cycles);
      if (const PtxIndex::Entry* origin = is_global ? access_made_by(instruction) : nullptr)
        in_flight_.push_back({origin->pc, instruction.scoreboard, cycle_, runs});
    }
    cycle_ +=
        instruction.opcode() == "BAR" ? card_.barrier_latency_cycles : instruction.stall_cycles;
  }

  // Only the FP32 pipe is quick enough to outrun the register file.
  double wait_for_operands(const MachineInstruction& instruction) {
    if (!is_one_of(instruction.opcode(), {"FFMA", "FMUL", "FADD"})) {
      banks_.idle(1);
      return 0;
    }
    const double delay = banks_.read_operands(instruction, kIssueLanes / card_.fp32_lanes);
    cycle_ += std::max(delay + 1 - instruction.stall_cycles, 0.0);
    return delay;
  }

  // While the warp waits for one load, all the others in flight arrive too.
  void close_group(unsigned scoreboards) {
    const auto awaited =
        std::find_if(in_flight_.rbegin(), in_flight_.rend(),
                     [&](const InFlight& load) { return has_lane(scoreboards, load.scoreboard); });
    if (awaited == in_flight_.rend()) return;
    LoadGroup group{.hidden_ns = (cycle_ - awaited->start) * card_.cycle_ns()};
    for (const InFlight& load : in_flight_) group.loads.push_back({load.pc, load.runs});
    group.spans_rounds =
        awaited->scoreboard == kCopies && std::ranges::any_of(in_flight_, &InFlight::spans_rounds);
    cost_.add(std::move(group));
    in_flight_.clear();
    are_copies_handed_over_ = false;
  }

  PtxIndex ptx_;
  const Card& card_;
  CodeCost cost_;
  RegisterBanks banks_;
  double cycle_ = 0;
  std::array<double, kScoreboards> ready_{};
  std::vector<InFlight> in_flight_;
  bool are_copies_handed_over_ = false;
  std::vector<Loop> loops_;  // around the block, with the innermost last
};

}  // namespace

CodeCost read_cost(const Program& program, const Function& kernel, const KernelCode& code,
                   const Card& card) {
  CodeCost cost = CostReader(program, kernel, card).read(code);
  add_own_units(cost, program, card);
  return cost;
}

}  // namespace warplab::sim
