// cp.async, and the barrier objects in shared memory that can wait for it.
#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

// A barrier object's word has these three counts, and its phase.
constexpr unsigned kCountBits = 20;
constexpr u64 kCountMask = (u64{1} << kCountBits) - 1;
constexpr u64 kBytesMask = 2 * kCountMask + 1;

// The low half of `arrivals` comes off this phase's count, and its high half off that of each
// phase.
u64 advance_barrier(u64 word, u64 arrivals, u64 more_bytes) {
  u64 pending = (word - arrivals) & kCountMask;
  const u64 expected = ((word >> kCountBits) - (arrivals >> 32)) & kCountMask;
  const u64 bytes = ((word >> 2 * kCountBits) + more_bytes) & kBytesMask;
  u64 phase = word >> kPhaseBit;
  if (pending == 0 && bytes == 0) {
    phase ^= 1;
    pending = expected;
  }
  return phase << kPhaseBit | kLiveBarrier | bytes << 2 * kCountBits | expected << kCountBits |
         pending;
}

// The low half of a generic address is the shared one.
Op& access_barrier(Emitter& e, Kind kind, std::size_t operand) {
  const RegisterRef address = address_in(e, operand, Space::shared);
  Op& op = emit_piece(e, kind, Space::shared, address, 8, {});
  op.elements = 1;
  op.is_block_scope = true;
  op.needs_barrier_object = kind != Kind::store;
  op.ordering = kind == Kind::store ? Ordering::plain : Ordering::stated;
  return op;
}

Op& update_barrier(Emitter& e, std::size_t operand, RegisterRef arrivals, RegisterRef more_bytes) {
  Op& op = access_barrier(e, Kind::atomic, operand);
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
  Op& op = update_barrier(e, 1, arrivals, expects ? given : e.constant(0));
  op.out = {token};
  op.releases = !e.has("relaxed");
}

void decode_barrier_test(Emitter& e) {
  const RegisterRef word = e.temporary(kDoubleWord);
  Op& op = access_barrier(e, Kind::load, 1);
  op.out = {word};
  op.acquires = !e.has("relaxed");
  const bool is_parity = e.has("parity");
  e.compute(is_parity
                ? lanewise([](u64 now, u32 parity) { return u32{now >> kPhaseBit != parity % 2}; })
                : lanewise([](u64 now, u64 token) {
                    return static_cast<u32>((now ^ token) >> kPhaseBit);
                  }),
            e.out(0, kPredicate), {word, e.in(2, is_parity ? kWord : kDoubleWord)});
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

// From global to shared memory, as cuda::memcpy_async uses it.
void decode_bulk_copy(Emitter& e) {
  if (!e.has("mbarrier::complete_tx::bytes") || !e.has("global") ||
      !e.which({"shared::cluster", "shared::cta"}))
    e.unsupported();
  const RegisterRef bytes = e.in(2, kWord);
  require_multiple(e, bytes, 16, "the size of the copy");
  const RegisterRef to = address_in(e, 0, Space::shared);
  const RegisterRef from = address_in(e, 1, Space::global);
  const RegisterRef done = e.temporary(kWord);
  const auto is_unfinished = [&] {
    return e.computed(lanewise([](u32 a, u32 b) { return u32{a < b}; }), kPredicate, {done, bytes});
  };
  e.move(done, e.constant(0));
  e.repeat([&] {
    e.only_if(is_unfinished(), [&] {
      const RegisterRefs words = new_words(e, 4);
      emit_piece(e, Kind::load, Space::global, plus(e, from, done), 4, words);
      emit_piece(e, Kind::store, Space::shared, plus(e, to, done), 4, words).async = Async::copy;
    });
    e.compute(lanewise([](u32 a) { return a + 16; }), done, {done});
    return is_unfinished();
  });
  Op& op = update_barrier(e, 3, e.constant(0), negated(e, bytes));
  op.async = Async::hand_over;
  op.releases = true;
}

void emit_step(Emitter& e, Async step, u64 groups_left = 0) {
  Op& op = e.emit(Kind::fence);
  op.async = step;
  op.immediate = groups_left;
  op.is_block_scope = true;
}

}  // namespace

void decode_async_copy(Emitter& e) {
  if (!e.has("async")) e.unsupported();
  e.ignore_modifiers_starting("L2::");
  if (e.has("bulk")) return decode_bulk_copy(e);
  if (e.has("commit_group")) return emit_step(e, Async::commit);
  if (e.has("wait_group")) return emit_step(e, Async::wait, e.operand(0).value);
  if (e.has("wait_all")) {
    emit_step(e, Async::commit);
    return emit_step(e, Async::wait);
  }
  if (!e.has("mbarrier") || !e.has("arrive")) return decode_copy(e);
  space_of(e);
  e.type();
  Op& op = update_barrier(e, 0, e.constant(e.has("noinc") ? 1 : 0), e.constant(0));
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
  if (e.which({"test_wait", "try_wait"})) return decode_barrier_test(e);
  if (const auto change = e.which({"expect_tx", "complete_tx"})) {
    update_barrier(e, 0, e.constant(0), *change == 0 ? e.in(1, kWord) : negated(e, e.in(1, kWord)));
  } else if (e.has("init")) {
    const RegisterRef word = e.computed(
        lanewise([](u32 count) { return kLiveBarrier | u64{count} << kCountBits | count; }),
        kDoubleWord, {e.in(1, kWord)});
    access_barrier(e, Kind::store, 0).in.push_back(word);
  } else if (e.has("pending_count")) {
    e.compute(lanewise([](u32 token) { return static_cast<u32>(token & kCountMask); }),
              e.out(0, kWord), {e.in(1, kWord)});
  } else if (e.has("inval")) {
    Op& op = update_barrier(e, 0, e.constant(0), e.constant(0));
    op.combine = [](u64, u64, u64) { return kInvalidatedBarrier; };
    op.needs_barrier_object = false;
  } else {
    e.unsupported();
  }
}

}  // namespace warplab::sim
