// Branches, calls, barriers and the operations at which a warp's lanes meet.
#include "simulator/isa/by_type.hpp"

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
      const RegisterRef own{rows->first.row + i};
      const RegisterRef passed{first_transfer + next++, Bank::batch};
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

// The mask is the instruction's last operand, and the op's first.
Op& emit_collective(Emitter& e, Collective kind, Type input) {
  const bool has_result = kind != Collective::sync;
  RegisterRefs in;
  RegisterRefs out;
  if (e.operand_count() != (is_shuffle(kind) ? 5 : has_result ? 3 : 1)) e.unsupported();
  in.push_back(e.in(e.operand_count() - 1, kWord));
  for (std::size_t i = 1; i + 1 < e.operand_count(); ++i) in.push_back(e.in(i, input));
  if (has_result) {
    const ptx::Operand& result = e.operand(0);
    out.push_back(e.out(result.items.empty() ? result : result.items[0], kWord));
    if (result.items.size() == 2) out.push_back(e.out(result.items[1], kPredicate));
  }
  Op& op = e.emit(Kind::collective);
  op.collective = kind;
  op.in = in;
  op.out = out;
  return op;
}

// The collectives that `modes` name follow each other from `first` on.
Collective mode_of(Emitter& e, std::initializer_list<std::string_view> modes, Collective first) {
  const std::optional<std::size_t> which = e.which(modes);
  if (!which || !e.has("sync")) e.unsupported();
  return static_cast<Collective>(static_cast<std::size_t>(first) + *which);
}

}  // namespace

void receive_arguments(Emitter& e) {
  transfer(e, names_of(e.source().parameters), Direction::from_transfer);
}

void decode_branch(Emitter& e) {
  e.has("uni");
  e.emit(Kind::branch).target = e.label(e.operand(0).name);
}

// call (results), function, (arguments), where either list may be missing.
void decode_call(Emitter& e) {
  e.has("uni");
  const bool has_results = e.operand(0).kind == ptx::Operand::Kind::list;
  const std::size_t callee = has_results ? 1 : 0;
  if (e.operand_count() > callee + 1) {
    transfer(e, names_of(e.operand(callee + 1).items), Direction::to_transfer);
  }
  const std::string& name = e.operand(callee).name;
  e.note_call(name);
  const RegisterRef address = e.in(callee, kDoubleWord);
  Op& call = e.emit(Kind::call);
  call.in = {address};
  call.prints = name == "vprintf";
  call.is_ordered = name == "vprintf" || name == "malloc" || name == "free";
  if (has_results) transfer(e, names_of(e.operand(0).items), Direction::from_transfer);
}

// A switch becomes a row of comparisons.
void decode_jump_table(Emitter& e) {
  e.has("uni");
  if (!e.has("idx")) e.unsupported();
  const RegisterRef index = e.in(0, kWord);
  u64 entry = 0;
  for (const ptx::Operand& label : e.jump_table(e.operand(1).name)) {
    const RegisterRef is_taken = e.computed(lanewise([](u32 a, u32 b) { return u32{a == b}; }),
                                            kPredicate, {index, e.constant(entry++)});
    Op& branch = e.emit(Kind::branch);
    if (branch.is_guarded) e.unsupported();
    branch.is_guarded = true;
    branch.guard = is_taken;
    branch.target = e.label(label.name);
  }
}

void decode_return(Emitter& e) {
  e.has("uni");
  const bool ends_thread = e.opcode() == Opcode::exit || e.source().is_kernel;
  if (!ends_thread) transfer(e, names_of(e.source().results), Direction::to_transfer);
  e.emit(ends_thread ? Kind::exit : Kind::leave);
}

void decode_trap(Emitter& e) { e.emit(Kind::trap); }

void decode_shuffle(Emitter& e) {
  emit_collective(e, mode_of(e, {"up", "down", "bfly", "idx"}, Collective::shuffle_up), e.type());
}

void decode_vote(Emitter& e) {
  e.type();
  emit_collective(e, mode_of(e, {"all", "any", "uni", "ballot"}, Collective::all), kPredicate);
}

void decode_match(Emitter& e) {
  emit_collective(e, mode_of(e, {"any", "all"}, Collective::match_any), e.type());
}

void decode_warp_reduction(Emitter& e) {
  const Combine combine = combine_of(e, e.type());
  emit_collective(e, mode_of(e, {"sync"}, Collective::reduce), e.type()).combine = combine;
}

// The mask's first lane wins.
void decode_election(Emitter& e) {
  const ptx::Operand& results = e.operand(0);
  if (!e.has("sync") || results.items.size() != 2) e.unsupported();
  const RegisterRef mask = e.in(1, kWord);
  e.emit(Kind::collective).in = {mask};
  const RegisterRef first =
      e.computed(lane_by_lane([](u32 lanes) { return first_lane(lanes); }), kWord, {mask});
  e.compute(lanewise([](u32 a, u32 b) { return u32{a == b}; }), e.out(results.items[1], kPredicate),
            {first, *read_special_register(e, "%laneid")});
  e.move(e.out(results.items[0], kWord), first);
}

void decode_barrier(Emitter& e) {
  if (e.has("cluster")) return decode_cluster_barrier(e);
  if (e.has("warp")) {
    emit_collective(e, mode_of(e, {"sync"}, Collective::sync), kWord);
    return;
  }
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
  RegisterRefs in;
  in.push_back(e.in(number, kWord));
  in.push_back(has_count ? e.in(number + 1, kWord) : e.constant(0));
  if (reduces) in.push_back(e.in(e.operand_count() - 1, kPredicate));
  Op& op = e.emit(Kind::barrier);
  op.barrier = kind;
  op.must_be_same_barrier = e.has("aligned") || e.opcode() == Opcode::bar;
  op.in = in;
  if (reduces) op.out.push_back(e.out(0, e.type()));
}

}  // namespace warplab::sim
