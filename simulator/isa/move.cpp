// mov, and the instructions that move an address from one space to another.
#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

// mov.b64 d, {low, high}
void pack(Emitter& e, Type type, const std::vector<ptx::Operand>& parts) {
  const Type part{Type::Class::bits, type.bytes / static_cast<unsigned>(parts.size())};
  if (part.bytes == 0) e.unsupported();
  RegisterRef packed = e.constant(0);
  for (auto from = parts.rbegin(); from != parts.rend(); ++from) {
    const Handler append = lanewise(
        [](u64 high, u32 low, u32 bits) { return high << bits | (low & ~0U >> (32 - bits)); });
    packed = e.computed(append, kDoubleWord,
                        {packed, e.in(*from, part), e.constant(u64{8} * part.bytes)});
    e.ops().back().masking = Masking::moves_bits;
  }
  e.move(e.out(0, type), packed);
}

// mov.b64 {low, high}, a
void unpack(Emitter& e, Type type, const std::vector<ptx::Operand>& parts) {
  const Type part{Type::Class::bits, type.bytes / static_cast<unsigned>(parts.size())};
  const RegisterRef packed = e.in(1, type);
  for (u64 i = 0; i < parts.size(); ++i) {
    const u64 offset = i * part.bytes;
    e.compute(lanewise([](u32 word, u32 shift) { return word >> shift; }),
              e.out(parts[i], part).low(),
              {offset < 4 ? packed.low() : packed.high(), e.constant(offset % 4 * 8)});
  }
}

// Global, constant and parameter addresses are generic already.
u64 window_of(Emitter& e) {
  const auto space =
      e.which({"shared", "shared::cta", "shared::cluster", "local", "global", "const", "param"});
  if (!space) e.unsupported();
  return *space < 3 ? kSharedWindow : *space == 3 ? kLocalWindow : 0;
}

}  // namespace

Handler copy_of(bool is_wide) {
  return is_wide ? lanewise([](Halves a) { return a; }) : lanewise([](u32 a) { return a; });
}

void decode_move(Emitter& e) {
  const Type type = e.type();
  if (e.operand(1).items.size() > 1) return pack(e, type, e.operand(1).items);
  if (e.operand(0).items.size() > 1) return unpack(e, type, e.operand(0).items);
  const RegisterRef to = e.out(0, type);
  e.move(to, e.in(1, to.is_wide ? Type{type.kind, 8} : type));
}

void decode_convert_address(Emitter& e) {
  if (!e.type().is_wide()) e.unsupported();
  const u64 shift = e.has("to") ? 0 - window_of(e) : window_of(e);
  if (shift == 0) return e.move(e.out(0, kDoubleWord), e.in(1, kDoubleWord));
  // A window's low half is 0.
  e.compute(lanewise([](Halves a, Halves by) {
              return Halves{a.low, a.high + by.high};
            }),
            e.out(0, kDoubleWord), {e.in(1, kDoubleWord), e.constant(shift)});
}

void decode_test_space(Emitter& e) {
  if (e.has("const") || e.has("param")) e.unsupported();
  const Handler test = lane_by_lane([](u64 address, u64 window, u32 of_other_blocks) {
    return space_of_generic(address) == space_of_generic(window) &&
           (address & of_other_blocks) == 0;
  });
  const bool is_own_block = e.packs_shared() && e.which({"shared", "shared::cta"});
  e.compute(
      test, e.out(0, kPredicate),
      {e.in(1, kDoubleWord), e.constant(window_of(e)), e.constant(is_own_block ? kRankBits : 0)});
}

void decode_active_mask(Emitter& e) {
  const Handler active = [](const Op& /*op*/, const Issue& issue, Register* out) {
    *out = {out->rows, ~0U};
    for (unsigned warp = issue.first_warp; warp <= issue.last_warp; ++warp)
      out->rows[warp].fill(issue.masks[warp]);
  };
  e.compute(active, e.out(0, e.type()).low(), {});
}

}  // namespace warplab::sim
