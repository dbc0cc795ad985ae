// Branches, calls, barriers and the operations at which a warp's lanes meet.
#include "simulator/decode/by_type.hpp"

namespace warplab::sim {
namespace {

enum class Direction { to_transfer, from_transfer };

// Moves whole parameters through the transfer rows, one after another.
void transfer(Emitter& e, const std::vector<std::string>& names, Direction direction) {
  u32 next = 0;
  for (const std::string& name : names) {
    const std::optional<Emitter::RowSpan> rows = e.parameter_rows(name);
    if (!rows) e.unsupported();
    if (next + rows->count > kTransferRows)
      throw Unsupported("a call with over 512 bytes of arguments");
    for (u32 i = 0; i < rows->count; ++i) {
      const Slot own{rows->first.row + i};
      const Slot passed{next++, Bank::transfer};
      direction == Direction::to_transfer ? e.move(passed, own) : e.move(own, passed);
    }
  }
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Named& item : list) names.push_back(item.name);
  return names;
}

// call (results), function, (arguments), where either list may be missing.
void decode_call(Emitter& e) {
  const bool has_results = e.operand(0).kind == ptx::Operand::Kind::list;
  const std::size_t callee = has_results ? 1 : 0;
  if (e.operand_count() > callee + 1) {
    transfer(e, names_of(e.operand(callee + 1).items), Direction::to_transfer);
  }
  e.note_call(e.operand(callee).name);
  const Slot address = e.in(callee, kDoubleWord);
  e.emit(Kind::call).in.add(address);
  if (has_results) transfer(e, names_of(e.operand(0).items), Direction::from_transfer);
}

// A switch becomes a row of comparisons.
void decode_jump_table(Emitter& e) {
  const Slot index = e.in(0, kWord);
  u64 entry = 0;
  for (const ptx::Operand& label : e.jump_table(e.operand(1).name)) {
    const Slot is_taken = e.computed(lanewise([](u32 a, u32 b) { return u32{a == b}; }), kPredicate,
                                     {index, e.constant(entry++)});
    Op& branch = e.emit(Kind::branch);
    if (branch.is_guarded) e.unsupported();
    branch.is_guarded = true;
    branch.guard = is_taken;
    branch.target = e.label(label.name);
  }
}

// The mask is the instruction's last operand, and the op's first.
Op& emit_collective(Emitter& e, Collective kind, Type input) {
  const bool has_result = kind != Collective::sync;
  Slots in;
  Slots out;
  if (e.operand_count() > 5 || (has_result && e.operand_count() < 3)) e.unsupported();
  in.add(e.in(e.operand_count() - 1, kWord));
  for (std::size_t i = 1; i + 1 < e.operand_count(); ++i) in.add(e.in(i, input));
  if (has_result) {
    const ptx::Operand& result = e.operand(0);
    out.add(e.out(result.items.empty() ? result : result.items[0], kWord));
    if (result.items.size() == 2) out.add(e.out(result.items[1], kPredicate));
  }
  Op& op = e.emit(Kind::collective);
  op.collective = kind;
  op.in = in;
  op.out = out;
  return op;
}

bool decode_collective(Emitter& e) {
  const std::string& opcode = e.opcode();
  const auto mode = [&](std::initializer_list<std::string_view> modes, Collective first) {
    const std::optional<std::size_t> which = e.which(modes);
    if (!which || !e.has("sync")) e.unsupported();
    return static_cast<Collective>(static_cast<std::size_t>(first) + *which);
  };
  if (opcode == "shfl") {
    emit_collective(e, mode({"up", "down", "bfly", "idx"}, Collective::shuffle_up), e.type());
  } else if (opcode == "vote") {
    e.type();
    emit_collective(e, mode({"all", "any", "uni", "ballot"}, Collective::all), kPredicate);
  } else if (opcode == "match") {
    emit_collective(e, mode({"any", "all"}, Collective::match_any), e.type());
  } else if (opcode == "redux") {
    const Combine combine = decode_combine(e, e.type());
    emit_collective(e, mode({"sync"}, Collective::reduce), e.type()).combine = combine;
  } else if (opcode == "bar" && e.has("warp")) {
    emit_collective(e, mode({"sync"}, Collective::sync), kWord);
  } else {
    return false;
  }
  return true;
}

void decode_barrier(Emitter& e) {
  e.has("cta");
  e.has("sync");
  BarrierKind kind = e.has("arrive") ? BarrierKind::arrive : BarrierKind::wait;
  const bool reduces = e.has("red");
  if (reduces) {
    kind = std::array{BarrierKind::count, BarrierKind::all,
                      BarrierKind::any}[e.which({"popc", "and", "or"}).value_or(0)];
  }
  const std::size_t number = reduces ? 1 : 0;
  const bool has_count = e.operand_count() == (reduces ? 4 : 2);
  Slots in;
  in.add(e.in(number, kWord));
  in.add(has_count ? e.in(number + 1, kWord) : e.constant(0));
  if (reduces) in.add(e.in(e.operand_count() - 1, kPredicate));
  Op& op = e.emit(Kind::barrier);
  op.barrier = kind;
  op.must_be_same_barrier = e.has("aligned") || e.opcode() == "bar";
  op.in = in;
  if (reduces) op.out.add(e.out(0, e.type()));
}

}  // namespace

void receive_arguments(Emitter& e) {
  transfer(e, names_of(e.source().parameters), Direction::from_transfer);
}

bool decode_control(Emitter& e) {
  const std::string& opcode = e.opcode();
  if (decode_collective(e)) return true;
  if (opcode == "bra") {
    e.emit(Kind::branch).target = e.label(e.operand(0).name);
  } else if (opcode == "brx" && e.has("idx")) {
    decode_jump_table(e);
  } else if (opcode == "call") {
    decode_call(e);
  } else if (opcode == "exit" || (opcode == "ret" && e.source().is_kernel)) {
    e.emit(Kind::exit);
  } else if (opcode == "ret") {
    transfer(e, names_of(e.source().results), Direction::to_transfer);
    e.emit(Kind::leave);
  } else if (opcode == "bar" || opcode == "barrier") {
    decode_barrier(e);
  } else if (opcode == "trap") {
    e.emit(Kind::trap);
  } else {
    return false;
  }
  e.has("uni");
  return true;
}

}  // namespace warplab::sim
