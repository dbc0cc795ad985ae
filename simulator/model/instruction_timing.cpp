#include "simulator/model/instruction_timing.hpp"

#include <set>

#include "simulator/isa/tensor_core.hpp"
#include "simulator/model/data_flow.hpp"
#include "simulator/model/register_banks.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

struct Pipe {
  Unit unit = issue_unit;
  double lanes = 0;  // of the whole SM
  double operations = kLanes;
};

// The multiplications of one tensor core instruction, from the shape in its name.
double multiplications_of(const MachineInstruction& instruction) {
  constexpr std::pair<std::string_view, double> kShapes[]{
      {"884", 8 * 8 * 4},     {"8x8x4", 8 * 8 * 4},   {"8816", 8 * 8 * 16},
      {"1684", 16 * 8 * 4},   {"16x8x4", 16 * 8 * 4}, {"1688", 16 * 8 * 8},
      {"16x8x8", 16 * 8 * 8}, {"16832", 16 * 8 * 32}, {"16864", 16 * 8 * 64}};
  for (const auto& [shape, multiplications] : kShapes) {
    if (instruction.has(shape)) return multiplications;
  }
  return 16 * 8 * 16;
}

// The rate halves as the elements double in size. Doubles go at twice the FP64 pipe's rate.
double tensor_lanes_for(const MachineInstruction& instruction, const Card& card) {
  if (instruction.opcode() == "DMMA") return 2 * card.fp64_lanes;
  if (instruction.opcode() != "HMMA") return 2 * card.tensor_lanes;
  return instruction.has("TF32") ? card.tensor_lanes / 2 : card.tensor_lanes;
}

bool computes_doubles(const MachineInstruction& instruction) {
  return instruction.is_one_of({"DFMA", "DMUL", "DADD", "DSETP"});
}

// The pipes are those of Nsight Compute's profiling guide. What is not listed only takes an issue
// slot.
Pipe pipe_of(const MachineInstruction& instruction, const Card& card) {
  if (instruction.is_one_of({"FFMA", "FMUL", "FADD", "HFMA2", "HMUL2", "HADD2"}))
    return {fp32_pipe, card.fp32_lanes};
  if (instruction.is_one_of({"IMAD", "IMUL", "IDP", "VIADD"})) {
    return {card.multiply_lanes < card.fp32_lanes ? multiply_pipe : fp32_pipe, card.multiply_lanes,
            instruction.has("WIDE") || instruction.has("HI") ? 2.0 * kLanes : kLanes};
  }
  if (instruction.is_one_of({"IADD3", "IADD",  "LOP3",  "PLOP3",    "SHF",       "LEA",
                             "ISETP", "FSETP", "FSET",  "SEL",      "FSEL",      "MOV",
                             "PRMT",  "IABS",  "IMNMX", "VIMNMX",   "VIMNMX3",   "VIADDMNMX",
                             "FMNMX", "SGXT",  "BMSK",  "VABSDIFF", "VABSDIFF4", "I2FP",
                             "F2FP",  "F2IP",  "P2R",   "R2P",      "VOTE"}))
    return {integer_pipe, card.integer_lanes};
  if (computes_doubles(instruction)) return {fp64_pipe, card.fp64_lanes};
  if (instruction.is_one_of({"MUFU", "POPC", "FLO", "BREV", "FCHK"}))
    return {special_pipe, card.special_lanes};
  if (instruction.is_one_of({"I2F", "F2I", "F2F", "I2I", "FRND"})) {
    return {special_pipe, instruction.has("F64") ? std::min(card.conversion_lanes, card.fp64_lanes)
                                                 : card.conversion_lanes};
  }
  if (instruction.opcode().ends_with("MMA"))
    return {tensor_pipe, tensor_lanes_for(instruction, card), multiplications_of(instruction)};
  return {};
}

Action action_of(const MachineInstruction& instruction) {
  if (instruction.is_one_of({"LDG", "LD", "LDL", "LDS", "LDSM"})) return Action::load;
  if (instruction.opcode().starts_with("ATOM"))
    return instruction.results.empty() ? Action::store : Action::load;
  if (instruction.is_one_of({"STG", "ST", "STL", "STS", "STSM", "RED", "REDG"}))
    return Action::store;
  if (instruction.is_one_of({"SHFL", "REDUX", "MATCH"})) return Action::shuffle;
  if (instruction.is_one_of({"S2R", "S2UR"})) return Action::read_index;
  if (instruction.is_one_of({"TEX", "TLD", "TLD4", "SULD", "SUST"})) return Action::sample_texture;
  if (instruction.is_one_of({"LDGDEPBAR", "UTMACMDFLUSH"})) return Action::commit_copies;
  if (instruction.product_columns() > 0) return Action::warpgroup_product;
  const std::string_view opcode = instruction.opcode();
  if (instruction.is_bulk_copy()) {
    const bool loads = opcode == "UTMALDG" || instruction.mnemonic.starts_with("UBLKCP.S");
    return loads ? Action::bulk_load : Action::bulk_store;
  }
  if (opcode == "WARPGROUP" && instruction.has("DEPBAR")) return Action::await_products;
  // EXCH sets a barrier object up, and A0T1 only announces the ARRIVES that follows.
  if (opcode == "SYNCS" && !instruction.has("EXCH") && !instruction.has("A0T1"))
    return instruction.has("PHASECHK") ? Action::await_phase : Action::signal;
  if (instruction.has_thread_count)
    return instruction.has("ARV") ? Action::signal : Action::await_phase;
  if (opcode == "MEMBAR") return instruction.has("CTA") ? Action::block_fence : Action::fence;
  if (instruction.is_one_of({"BAR", "UCGABAR_WAIT"})) return Action::barrier;
  return opcode == "LDGSTS"    ? Action::copy
         : opcode == "LDC"     ? Action::load_constant
         : opcode == "DEPBAR"  ? Action::await_copies
         : opcode == "ARRIVES" ? Action::signal_after_copies
                               : Action::compute;
}

// Each warp makes 16 rows of the product, and is charged a quarter of what its warpgroup reads.
void time_warpgroup_product(TimedInstruction& timed, unsigned columns, bool has_left_in_registers,
                            const Card& card) {
  constexpr double kMultiplicationsForColumn = 16 * 16;
  const unsigned rows_read = columns + (has_left_in_registers ? 0 : 16 * kWarpgroupWarps);
  timed.pipe_cycles = static_cast<float>(columns * kMultiplicationsForColumn * kSchedulersPerSm /
                                         card.warpgroup_tensor_lanes);
  timed.shared_cycles = static_cast<float>(rows_read * card.wavefront_cycles * kWarpgroupRowBytes /
                                           kLineBytes / kWarpgroupWarps);
}

TimedInstruction timing_of(const MachineInstruction& instruction, const Card& card) {
  const Pipe pipe = pipe_of(instruction, card);
  TimedInstruction timed{
      .action = action_of(instruction),
      .pipe = pipe.unit,
      .stall_cycles = static_cast<std::uint8_t>(instruction.stall_cycles),
      .waits_for = static_cast<std::uint8_t>(instruction.waits_for),
      .result_scoreboard = static_cast<std::uint8_t>(instruction.result_scoreboard),
      .operand_scoreboard = static_cast<std::uint8_t>(instruction.operand_scoreboard),
      .yields = instruction.yields,
      .takes_request = takes_request(instruction),
      .is_for_shared = !instruction.is_one_of(
          {"LDG", "LD", "LDL", "STG", "ST", "STL", "LDGSTS", "ATOM", "ATOMG", "RED", "REDG"}),
      .is_local = instruction.is_one_of({"LDL", "STL"}),
      .is_uniform = instruction.opcode() == "S2UR" || instruction.opcode().starts_with('U'),
      .is_floating =
          instruction.is_one_of({"FFMA", "FMUL", "FADD", "FMNMX", "HMUL2", "HADD2", "MUFU"}) ||
          computes_doubles(instruction) || pipe.unit == tensor_pipe,
      .is_double = computes_doubles(instruction) || instruction.has("F64"),
      .is_atomic =
          instruction.opcode().starts_with("ATOM") || instruction.is_one_of({"RED", "REDG"})};
  timed.closes_group = instruction.closes_group;
  if (timed.action == Action::await_copies || timed.action == Action::await_products)
    timed.copies_left = static_cast<std::uint8_t>(instruction.literal);
  if (pipe.unit != issue_unit)
    timed.pipe_cycles = static_cast<float>(pipe.operations * kSchedulersPerSm / pipe.lanes);
  // A result of 64 bits keeps the scheduler's port for two cycles.
  if (computes_doubles(instruction) || instruction.has("WIDE")) timed.issue_cycles = 2;
  return timed;
}

// By the loops of the PTX, since what ptxas makes for a loop's remainder is no loop.
void mark_working_loops(std::vector<TimedInstruction>& code, const PtxIndex& ptx) {
  std::set<std::uint32_t> working;  // by their ends
  for (const TimedInstruction& instruction : code) {
    const PtxIndex::Entry& origin = ptx[instruction.op];
    if (origin.loop_depth > 0 && (instruction.depends.on_own_index || instruction.depends.on_data))
      working.insert(origin.loop_end);
  }
  for (TimedInstruction& instruction : code)
    instruction.is_in_working_loop = working.contains(ptx[instruction.op].loop_end);
}

}  // namespace

bool takes_request(const MachineInstruction& instruction) {
  const Action action = action_of(instruction);
  return (action >= Action::load && action <= Action::load_constant) || action >= Action::bulk_load;
}

bool uses_load_store_unit(const TimedInstruction& instruction) {
  return instruction.action >= Action::load && instruction.action <= Action::read_index &&
         instruction.action != Action::load_constant && !instruction.is_uniform;
}

std::vector<TimedInstruction> time_instructions(const CodeMap& map, const Card& card) {
  const std::vector<Dependence> dependences = trace_dependences(map.blocks);
  std::vector<TimedInstruction> code;
  RegisterBanks banks;
  bool has_exchanged = false;
  std::uint32_t op = 0;  // an instruction with no origin goes with the one before
  for (const BasicBlock& block : map.blocks) {
    for (const MachineInstruction& instruction : block.instructions) {
      TimedInstruction timed = timing_of(instruction, card);
      // Only the FP32 pipe is quick enough to outrun the register file.
      if (instruction.is_one_of({"FFMA", "FMUL", "FADD"})) {
        timed.issue_cycles +=
            static_cast<float>(banks.read_operands(instruction, timed.pipe_cycles));
      } else {
        banks.idle(1);
      }
      if (const PtxIndex::Entry* origin = map.ptx.origin_of(instruction)) op = origin->number;
      const Op& made_from = map.ptx.op(op);
      timed.op = op;
      if (timed.action == Action::warpgroup_product)
        time_warpgroup_product(timed, instruction.product_columns(),
                               made_from.product.has_left_in_registers, card);
      timed.depends = dependences[code.size()];
      timed.is_division = row_of(made_from.instruction.opcode).work == Work::quotient &&
                          made_from.instruction.opcode != Opcode::sqrt && !made_from.is_auxiliary;
      // The routine for a double's quotient or root is mostly other instructions.
      const Type type = made_from.instruction.type;
      timed.is_double |= type.is_float() && type.is_wide() &&
                         row_of(made_from.instruction.opcode).work == Work::quotient;
      timed.prints = made_from.prints && instruction.opcode() == "CALL";
      timed.follows_exchange = has_exchanged |= instruction.is_one_of({"BAR", "SHFL"});
      code.push_back(timed);
    }
  }
  mark_working_loops(code, map.ptx);
  return code;
}

}  // namespace warplab::sim
