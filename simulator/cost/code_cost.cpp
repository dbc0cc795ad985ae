#include "simulator/cost/code_cost.hpp"

#include <algorithm>
#include <map>

#include "simulator/cost/constants.hpp"
#include "simulator/cost/data_flow.hpp"

namespace warplab::sim {
namespace {

// PTX is not what the card runs. These rules estimate what ptxas makes of one instruction.
class Estimator {
 public:
  Estimator(const Program& program, const Function& function)
      : program_(program), writer_(function.rows), readers_(function.rows) {
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
      const Op& op = program.ops[pc];
      for (const Slot& slot : op.out) {
        if (slot.bank == Bank::frame) writer_[slot.row] = &op;
      }
      for (const Slot& slot : op.in) {
        if (slot.bank == Bank::frame) readers_[slot.row].push_back(&op);
      }
    }
  }

  float instructions(const Op& op) const {
    if (op.is_auxiliary) return 0;
    // A constant at a fixed address is an operand of the instruction that uses it.
    if (op.kind == Kind::load && op.space == Space::constant && is_fixed(op.in[0])) return 0;
    if (op.kind != Kind::compute) return 1;
    const bool is_float = has(op, ".f32") || has(op, ".f64");
    if (is(op, {"mov", "ld", "st", "cvta"}) || has(op, ".pred") || (is(op, {"cvt"}) && !is_float))
      return 0;
    if (is(op, {"div", "rem", "sqrt", "rcp"}) && !has(op, ".approx"))
      return is_float ? 10 : has(op, "64") ? 70 : 20;
    if (has(op, ".f64")) return 2;
    if (is_folded(op)) return 0;
    if (!has(op, "64")) return 1;
    const bool adds_wide_product = std::any_of(op.in.begin(), op.in.end(), [&](Slot slot) {
      return writer(slot) != nullptr && has(*writer(slot), ".wide");
    });
    return is(op, {"mul", "mad"}) ? 3 : adds_wide_product ? 1 : 2;
  }

  // The unit for logic, shifts and comparisons has half as many lanes as that for multiplications.
  bool needs_integer_unit(const Op& op) const {
    return is(op, {"and", "or", "xor", "not", "shl", "shr", "shf", "setp", "selp", "min", "max",
                   "prmt", "lop3", "bfe", "bfi", "abs"});
  }

  bool is_used(const Op& op) const {
    return op.out.count > 0 && op.out[0].bank == Bank::frame && !readers_[op.out[0].row].empty();
  }

 private:
  const Op* writer(Slot slot) const {
    return slot.bank == Bank::frame ? writer_[slot.row] : nullptr;
  }

  bool is_fixed(Slot slot) const {
    const Op* op = writer(slot);
    return slot.bank == Bank::constants ||
           (op != nullptr && is(*op, {"mov"}) && op->in[0].bank == Bank::constants);
  }

  // The card scales and adds in one instruction, and does any logic on three inputs in one.
  bool is_folded(const Op& op) const {
    if (op.out.count != 1 || op.out[0].bank != Bank::frame) return false;
    const std::vector<const Op*>& readers = readers_[op.out[0].row];
    const auto all_are = [&](std::initializer_list<std::string_view> opcodes) {
      return !readers.empty() && std::all_of(readers.begin(), readers.end(),
                                             [&](const Op* r) { return is(*r, opcodes); });
    };
    if (has(op, "mul.wide") || is(op, {"shl"})) return all_are({"add"});
    const std::initializer_list<std::string_view> logic{"and", "or", "xor", "not"};
    if (!is(op, logic) || readers.size() != 1 || !all_are(logic)) return false;
    return std::none_of(op.in.begin(), op.in.end(), [&](Slot slot) {
      return writer(slot) != nullptr && writer(slot) < &op && is(*writer(slot), logic) &&
             is_folded(*writer(slot));
    });
  }

  bool has(const Op& op, std::string_view part) const {
    return program_.names[op.name].find(part) != std::string::npos;
  }
  bool is(const Op& op, std::initializer_list<std::string_view> opcodes) const {
    const std::string_view name = program_.names[op.name];
    return std::find(opcodes.begin(), opcodes.end(), name.substr(0, name.find('.'))) !=
           opcodes.end();
  }

  const Program& program_;
  std::vector<const Op*> writer_;
  std::vector<std::vector<const Op*>> readers_;
};

double latency_of(const Op& op, float instructions) {
  if (instructions == 0) return 0;
  if (op.kind == Kind::collective)
    return op.collective == Collective::sync ? 0 : cost::kShuffleLatency;
  if (op.kind == Kind::barrier) return cost::kBarrierLatency;
  if (op.kind == Kind::load || op.kind == Kind::atomic) {
    return op.space == Space::shared || op.space == Space::constant ? cost::kSharedLatency
                                                                    : cost::kCacheLatency;
  }
  return instructions * cost::kArithmeticLatency;
}

SegmentCost cost_of_segment(const Program& program, const std::vector<OpCost>& costs,
                            std::uint32_t pc) {
  SegmentCost segment;
  std::map<std::uint32_t, double> ready;  // by row
  for (;; ++pc) {
    const Op& op = program.ops[pc];
    double start = op.is_guarded ? ready[op.guard.row] : 0;
    for (const Slot& slot : op.in) {
      if (slot.bank == Bank::frame) start = std::max(start, ready[slot.row]);
    }
    const double end = start + latency_of(op, costs[pc].instructions);
    for (const Slot& slot : op.out) ready[slot.row] = end;
    segment.instructions += costs[pc].instructions;
    segment.integer_slots += costs[pc].integer_slots;
    segment.latency = std::max(segment.latency, end);
    if (!op.ends_segment()) continue;

    segment.end = pc;
    // A warp alone issues an instruction every other cycle, which is half the arithmetic latency.
    segment.latency =
        std::max(segment.latency, segment.instructions * cost::kArithmeticLatency / 2);
    const bool is_exchange = op.kind == Kind::collective && op.collective != Collective::sync;
    segment.pipe_ns = op.kind == Kind::barrier ? cost::kBarrier : is_exchange ? cost::kShuffle : 0;
    segment.loops_back = op.kind == Kind::branch && op.target <= pc;
    return segment;
  }
}

}  // namespace

CodeCost::CodeCost(const Program& program) : ops(program.ops.size()), segments(program.ops.size()) {
  for (const Function& function : program.functions) {
    const Estimator estimator(program, function);
    const RowSet loaded = rows_from_global_memory(program, function);
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
      const Op& op = program.ops[pc];
      const float instructions = estimator.instructions(op);
      ops[pc] = {instructions, estimator.needs_integer_unit(op) ? instructions : 0,
                 program.names[op.name].find(".nc") == std::string::npos,
                 op.kind == Kind::load && loaded.has(op.in[0]), estimator.is_used(op)};
    }
    for (std::uint32_t pc = function.entry; pc < function.end; pc = segments[pc].end + 1) {
      segments[pc] = cost_of_segment(program, ops, pc);
    }
  }
}

}  // namespace warplab::sim
