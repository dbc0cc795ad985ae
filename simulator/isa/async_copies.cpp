// cp.async, and the barrier objects in shared memory that can wait for it.
#include "simulator/isa/barrier_object.hpp"
#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

BarrierObject object_of(u64 word) { return std::bit_cast<BarrierObject>(word); }

// The low half of `arrivals` comes off this phase's count, and its high half off that of each
// phase.
u64 advance_barrier(u64 word, u64 arrivals, u64 more_bytes) {
  BarrierObject object = object_of(word);
  object.pending -= arrivals;
  object.expected -= arrivals >> 32;
  object.bytes += static_cast<s32>(more_bytes);
  if (object.pending == 0 && object.bytes == 0) {
    object.parity ^= 1;
    object.pending = object.expected;
  }
  return std::bit_cast<u64>(object);
}

// The low half of a generic address is the shared one.
RegisterRef barrier_in(Emitter& e, std::size_t operand) {
  return address_in(e, operand, Space::shared);
}

Op& access_barrier(Emitter& e, Kind kind, RegisterRef address) {
  Op& op = emit_piece(e, kind, Space::shared, address, 8, {});
  op.elements = 1;
  op.is_block_scope = true;
  op.needs_barrier_object = kind != Kind::store;
  op.ordering = kind == Kind::store ? Ordering::plain : Ordering::stated;
  return op;
}

Op& update_barrier(Emitter& e, RegisterRef address, RegisterRef arrivals, RegisterRef more_bytes) {
  Op& op = access_barrier(e, Kind::atomic, address);
  op.combine = advance_barrier;
  op.in.insert(op.in.end(), {arrivals, more_bytes});
  return op;
}

RegisterRef negated(Emitter& e, RegisterRef value) {
  return e.computed(lanewise([](u32 a) { return 0 - a; }), kWord, {value});
}

void decode_arrival(Emitter& e, bool drops) {
  e.has("noComplete");
  const RegisterRef given = e.operand_count() > 2 ? e.in(2, kWord) : e.constant(1);
  const bool expects = e.has("expect_tx");
  const RegisterRef arrivals =
      e.computed(lanewise([](u32 count, Literal leaves) {
                   return Halves{count, count * leaves};
                 }),
                 kDoubleWord, {expects ? e.constant(1) : given, e.constant(drops ? 1 : 0)});
  const RegisterRef token = e.out(0, kDoubleWord);
  Op& op = update_barrier(e, barrier_in(e, 1), arrivals, expects ? given : e.constant(0));
  op.out = {token};
  op.releases = !e.has("relaxed");
}

// try_wait may hold the thread up, and here it does so for as long as any other can run.
void decode_barrier_test(Emitter& e, bool may_wait) {
  const RegisterRef address = barrier_in(e, 1);
  const RegisterRef parity =
      e.has("parity")
          ? e.computed(lanewise([](u32 given) { return given % 2; }), kWord, {e.in(2, kWord)})
          : e.computed(lane_by_lane([](u64 token) { return u32(object_of(token).parity); }), kWord,
                       {e.in(2, kDoubleWord)});
  if (may_wait) e.emit(Kind::await).in = {address.low(), parity};
  const RegisterRef word = e.temporary(kDoubleWord);
  Op& op = access_barrier(e, Kind::load, address);
  op.out = {word};
  op.acquires = !e.has("relaxed");
  e.compute(lanewise([](u64 now, u32 ended) { return u32{object_of(now).parity != ended}; }),
            e.out(0, kPredicate), {word, parity});
}

RegisterRefs new_words(Emitter& e, u64 count) {
  RegisterRefs words;
  for (u64 i = 0; i < count; ++i) words.push_back(e.temporary(kWord));
  return words;
}

RegisterRef plus(Emitter& e, RegisterRef address, RegisterRef offset) {
  return e.computed(lanewise([](u64 a, u32 b) { return a + b; }), kDoubleWord, {address, offset});
}

// Reads only the first `given` bytes, and leaves zeros in the rest of the words.
void load_start(Emitter& e, RegisterRef from, RegisterRef given, const RegisterRefs& words) {
  const RegisterRef all = e.constant(4 * words.size());
  for (const RegisterRef& word : words) e.move(word, e.constant(0));
  e.only_if(e.computed(lanewise([](u32 count, u32 most) { return u32{count >= most}; }), kPredicate,
                       {given, all}),
            [&] { emit_piece(e, Kind::load, Space::global, from, 4, words); });

  const RegisterRef at = e.temporary(kWord);
  const auto has_more = [&] {
    return e.computed(
        lanewise([](u32 i, u32 count, u32 most) { return u32{i < count && count < most}; }),
        kPredicate, {at, given, all});
  };
  const Handler insert = lanewise([](u32 word, u32 byte, u32 i, Literal which) {
    return i / 4 == which ? word | byte << i % 4 * 8 : word;
  });
  e.move(at, e.constant(0));
  e.repeat([&] {
    e.only_if(has_more(), [&] {
      const RegisterRef byte = e.temporary(kWord);
      emit_piece(e, Kind::load, Space::global, plus(e, from, at), 1, {byte});
      for (u64 i = 0; i < words.size(); ++i)
        e.compute(insert, words[i], {words[i], byte, at, e.constant(i)});
      e.compute(lanewise([](u32 i) { return i + 1; }), at, {at});
    });
    return has_more();
  });
}

void decode_copy(Emitter& e) {
  if (!e.which({"ca", "cg"}) || !e.has("global") || !e.which({"shared", "shared::cta"}))
    e.unsupported();
  const u64 bytes = e.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) e.unsupported();
  const RegisterRef from = address_in(e, 1, Space::global);
  const RegisterRefs words = new_words(e, bytes / 4);
  const bool has_size = e.operand_count() > (e.has("L2::cache_hint") ? 4 : 3);
  if (!has_size || (e.is_literal(3) && e.operand(3).value == bytes)) {
    emit_piece(e, Kind::load, Space::global, from, 4, words);
  } else if (e.is_predicate(3)) {
    load_start(
        e, from,
        e.computed(lanewise([](u32 ignores, Literal all) { return ignores != 0 ? 0 : all.value; }),
                   kWord, {e.in(3, kPredicate), e.constant(bytes)}),
        words);
  } else {
    load_start(e, from, e.in(3, kWord), words);
  }
  emit_piece(e, Kind::store, Space::shared, address_in(e, 0, Space::shared), 4, words).async =
      Async::copy;
}

}  // namespace

void complete_bytes(Emitter& e, RegisterRef barrier, RegisterRef bytes) {
  update_barrier(e, barrier, e.constant(0), negated(e, bytes)).releases = true;
}

Op& emit_async_step(Emitter& e, Async step, AsyncQueue queue, u64 groups_left) {
  Op& op = e.emit(Kind::fence);
  op.async = step;
  op.queue = queue;
  op.immediate = groups_left;
  op.is_block_scope = true;
  return op;
}

void decode_async_copy(Emitter& e) {
  if (!e.has("async")) e.unsupported();
  e.ignore_modifiers_starting("L2::");
  const AsyncQueue queue = e.has("bulk") ? AsyncQueue::bulk_copies : AsyncQueue::copies;
  if (const auto step = e.which({"commit_group", "wait_all", "wait_group"})) {
    e.has("read");
    if (*step != 2) emit_async_step(e, Async::commit, queue);
    if (*step != 0) emit_async_step(e, Async::wait, queue, *step == 2 ? e.operand(0).value : 0);
    return;
  }
  if (queue == AsyncQueue::bulk_copies) return decode_bulk_copy(e);
  if (!e.has("mbarrier") || !e.has("arrive")) return decode_copy(e);
  space_of(e);
  e.type();
  Op& op = update_barrier(e, barrier_in(e, 0), e.constant(e.has("noinc") ? 1 : 0), e.constant(0));
  op.async = Async::hand_over;
  op.releases = true;
}

void decode_barrier_object(Emitter& e) {
  space_of(e);
  e.type();
  e.which({"release", "acquire", "relaxed"});
  e.which({"cta", "cluster"});
  if (const auto arrival = e.which({"arrive", "arrive_drop"}))
    return decode_arrival(e, *arrival == 1);
  if (const auto test = e.which({"test_wait", "try_wait"}))
    return decode_barrier_test(e, *test == 1);
  if (const auto change = e.which({"expect_tx", "complete_tx"})) {
    update_barrier(e, barrier_in(e, 0), e.constant(0),
                   *change == 0 ? e.in(1, kWord) : negated(e, e.in(1, kWord)));
  } else if (e.has("init")) {
    const RegisterRef word = e.computed(
        lane_by_lane([](u32 count) {
          return std::bit_cast<u64>(BarrierObject{count, count, 0, BarrierObject::live, 0});
        }),
        kDoubleWord, {e.in(1, kWord)});
    access_barrier(e, Kind::store, barrier_in(e, 0)).in.push_back(word);
  } else if (e.has("pending_count")) {
    e.compute(lane_by_lane([](u64 token) { return u32(object_of(token).pending); }),
              e.out(0, kWord), {e.in(1, kDoubleWord)});
  } else if (e.has("inval")) {
    Op& op = update_barrier(e, barrier_in(e, 0), e.constant(0), e.constant(0));
    op.combine = [](u64, u64, u64) {
      return std::bit_cast<u64>(BarrierObject{0, 0, 0, BarrierObject::invalidated, 0});
    };
    op.needs_barrier_object = false;
  } else {
    e.unsupported();
  }
}

}  // namespace warplab::sim
