// The cost of a kernel whose machine code is not at hand.
#include <algorithm>
#include <map>

#include "simulator/isa/liveness.hpp"
#include "simulator/model/code_cost.hpp"

namespace warplab::sim {
namespace {

constexpr double kArithmeticCycles = 4.5;

// PTX is not what the card runs. These rules estimate what ptxas makes of one instruction.
class Estimator {
 public:
  Estimator(const Program& program, const Function& function)
      : writer_(function.rows), readers_(function.rows) {
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
      const Op& op = program.ops[pc];
      for (const RegisterRef& ref : op.out) {
        if (ref.bank == Bank::frame) writer_[ref.row] = &op;
      }
      for (const RegisterRef& ref : op.in) {
        if (ref.bank == Bank::frame) readers_[ref.row].push_back(&op);
      }
    }
  }

  float instructions(const Op& op) const {
    if (op.is_auxiliary) return 0;
    // A constant at a fixed address is an operand of the instruction that uses it.
    if (op.kind == Kind::load && op.space == Space::constant && is_fixed(op.in[0])) return 0;
    if (op.kind != Kind::compute) return 1;
    const Instruction& instruction = op.instruction;
    const auto [type, source] = std::pair(instruction.type, instruction.source_type);
    const bool is_float = type.is_float() || source.is_float();
    const bool is_wide = type.is_wide() || source.is_wide();
    if (work_of(op) == Work::none || type.is_predicate() || (is(op, Opcode::cvt) && !is_float))
      return 0;
    if (work_of(op) == Work::quotient && !instruction.is_approximate)
      return is_float ? 10 : is_wide ? 70 : 20;
    if (is_float) return 1;
    if (is_folded(op)) return 0;
    if (!is_wide) return 1;
    const bool adds_wide_product = std::any_of(op.in.begin(), op.in.end(), [&](RegisterRef ref) {
      return writer(ref) != nullptr && writer(ref)->instruction.is_widening;
    });
    return work_of(op) == Work::product ? 3 : adds_wide_product ? 1 : 2;
  }

 private:
  const Op* writer(RegisterRef ref) const {
    return ref.bank == Bank::frame ? writer_[ref.row] : nullptr;
  }

  bool is_fixed(RegisterRef ref) const {
    const Op* op = writer(ref);
    return ref.bank == Bank::constants ||
           (op != nullptr && is(*op, Opcode::mov) && op->in[0].bank == Bank::constants);
  }

  // The card scales and adds in one instruction, and does any logic on three inputs in one.
  bool is_folded(const Op& op) const {
    if (op.out.size() != 1 || op.out[0].bank != Bank::frame) return false;
    const std::vector<const Op*>& readers = readers_[op.out[0].row];
    if ((is(op, Opcode::mul) && op.instruction.is_widening) || is(op, Opcode::shl)) {
      return !readers.empty() && std::all_of(readers.begin(), readers.end(),
                                             [](const Op* r) { return is(*r, Opcode::add); });
    }
    if (work_of(op) != Work::logic || readers.size() != 1 || work_of(*readers[0]) != Work::logic)
      return false;
    return std::none_of(op.in.begin(), op.in.end(), [&](RegisterRef ref) {
      return writer(ref) != nullptr && writer(ref) < &op && work_of(*writer(ref)) == Work::logic &&
             is_folded(*writer(ref));
    });
  }

  static bool is(const Op& op, Opcode opcode) { return op.instruction.opcode == opcode; }
  static Work work_of(const Op& op) { return row_of(op.instruction.opcode).work; }

  std::vector<const Op*> writer_;
  std::vector<std::vector<const Op*>> readers_;
};

// The rows whose values may come from global memory. PTX writes most registers once, so the order
// of the code is ignored.
std::vector<bool> loaded_rows(const Program& program, const Function& function) {
  std::vector<bool> is_loaded(function.rows);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
      const Op& op = program.ops[pc];
      bool loads = op.is_access() && (op.space == Space::global || op.space == Space::generic);
      for_each_row(op.in, [&](std::uint32_t row) { loads = loads || is_loaded[row]; });
      for_each_row(op.out, [&](std::uint32_t row) {
        if (loads && !is_loaded[row]) is_loaded[row] = has_changed = true;
      });
    }
  }
  return is_loaded;
}

double latency_cycles(const Op& op, double instructions, const Card& card) {
  if (instructions == 0) return 0;
  if (op.kind == Kind::collective)
    return op.collective == Collective::sync ? 0 : card.shuffle_latency_cycles;
  if (op.kind == Kind::barrier) return card.barrier_latency_cycles;
  if (op.kind == Kind::load || op.kind == Kind::atomic) {
    return op.space == Space::shared || op.space == Space::constant ? card.shared_latency_cycles
                                                                    : card.l1_latency_cycles;
  }
  return instructions * kArithmeticCycles;
}

void add_guessed_needs(Needs& needs, const Op& op, double instructions, const Card& card) {
  const Instruction& instruction = op.instruction;
  const Work work = row_of(instruction.opcode).work;
  add_to_pipe(needs, issue_unit, instructions, kIssueLanes, card);
  if (op.kind == Kind::barrier) needs[barrier_unit] += card.barrier_cycles * card.cycle_ns();
  if (op.kind == Kind::collective && op.collective != Collective::sync)
    needs[l1_pipe] += card.shuffle_cycles * card.cycle_ns();
  if (op.kind != Kind::compute || instructions == 0) return;
  if (work == Work::special || work == Work::quotient || instruction.opcode == Opcode::cvt)
    add_to_pipe(needs, special_pipe, 1, card.special_lanes, card);
  if (work == Work::logic || work == Work::integer) {
    add_to_pipe(needs, integer_pipe, instructions, card.integer_lanes, card);
  } else if (instruction.type.is_float()) {
    instruction.type.is_wide() ? add_to_pipe(needs, fp64_pipe, instructions, card.fp64_lanes, card)
                               : add_to_pipe(needs, fp32_pipe, instructions, card.fp32_lanes, card);
  }
}

void guess_segment(const Program& program, const Estimator& estimator, const Card& card,
                   std::uint32_t first, SegmentCost& segment) {
  std::map<std::uint32_t, double> ready;  // the cycle, by row
  double cycles = 0;
  for (std::uint32_t pc = first; pc <= segment.end; ++pc) {
    const Op& op = program.ops[pc];
    const double instructions = estimator.instructions(op);
    double start = op.is_guarded ? ready[op.guard.row] : 0;
    for (const RegisterRef& ref : op.in) {
      if (ref.bank == Bank::frame) start = std::max(start, ready[ref.row]);
    }
    const double end = start + latency_cycles(op, instructions, card);
    for (const RegisterRef& ref : op.out) ready[ref.row] = end;
    cycles = std::max(cycles, end);
    segment.instructions += instructions;
    if (instructions > 0 && op.is_access()) ++segment.load_store_instructions;
    segment.origins.emplace_back(pc, instructions);
    add_guessed_needs(segment.needs, op, instructions, card);
  }
  // A warp alone issues an instruction about every other cycle.
  segment.latency =
      std::max(cycles, segment.instructions * kArithmeticCycles / 2) * card.cycle_ns();
}

// ptxas starts loads together, unless one needs another's value or may alias a store between them.
void guess_accesses(const Program& program, const Function& function, const Estimator& estimator,
                    const Card& card, CodeCost& cost) {
  const std::vector<bool> is_loaded = loaded_rows(program, function);
  LoadGroup group{.hidden_ns = card.l1_latency_cycles * card.cycle_ns()};
  const auto close_group = [&] {
    if (!group.loads.empty()) cost.add(group);
    group.loads.clear();
  };
  bool has_stored = false;
  for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
    const Op& op = program.ops[pc];
    if (op.kind == Kind::barrier || (op.kind == Kind::branch && op.target <= pc)) close_group();
    if (!op.is_access()) continue;
    AccessCost& access = cost.access(pc);
    if (estimator.instructions(op) > 0) access.bytes = static_cast<std::uint8_t>(op.access_bytes());
    access.merges_lanes = op.commutes;
    access.is_loop = op.space == Space::shared && op.instruction.type.is_float();
    if (op.space != Space::global && op.space != Space::generic) continue;
    has_stored = has_stored || op.out.empty();
    if (op.out.empty()) continue;
    if ((op.in[0].bank == Bank::frame && is_loaded[op.in[0].row]) ||
        (has_stored && !op.instruction.is_non_coherent)) {
      close_group();
      has_stored = false;
    }
    group.loads.push_back({pc, 1});
  }
  close_group();
}

}  // namespace

CodeCost guess_cost(const Program& program, const Function& kernel, const Card& card) {
  CodeCost cost(program, kernel);
  for (const Function* function : reachable_functions(program, kernel)) {
    const Estimator estimator(program, *function);
    guess_accesses(program, *function, estimator, card, cost);
    for (std::uint32_t pc = function->entry; pc < function->end; pc = cost.segment(pc).end + 1)
      guess_segment(program, estimator, card, pc, cost.segment(pc));
  }
  add_own_units(cost, program, card);
  return cost;
}

}  // namespace warplab::sim
