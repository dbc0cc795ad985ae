// mov, and the instructions that move an address from one space to another.
#include "simulator/decode/by_type.hpp"

namespace warplab::sim {
namespace {

// mov.b64 d, {low, high}
void pack(Emitter& e, Type type, const std::vector<ptx::Operand>& parts) {
  const Type part{'b', type.bytes / static_cast<unsigned>(parts.size())};
  if (part.bytes == 0) e.unsupported();
  Slot packed = e.constant(0);
  for (auto from = parts.rbegin(); from != parts.rend(); ++from) {
    const Handler append = lanewise(
        [](u64 high, u32 low, u32 bits) { return high << bits | (low & ~0U >> (32 - bits)); });
    packed = e.computed(append, kDoubleWord,
                        {packed, e.in(*from, part), e.constant(u64{8} * part.bytes)});
  }
  e.move(e.out(0, type), packed);
}

// mov.b64 {low, high}, a
void unpack(Emitter& e, Type type, const std::vector<ptx::Operand>& parts) {
  const Type part{'b', type.bytes / static_cast<unsigned>(parts.size())};
  const Slot packed = e.in(1, type);
  for (u64 i = 0; i < parts.size(); ++i) {
    const u64 offset = i * part.bytes;
    e.compute(lanewise([](u32 word, u32 shift) { return word >> shift; }),
              e.out(parts[i], part).low(),
              {offset < 4 ? packed.low() : packed.high(), e.constant(offset % 4 * 8)});
  }
}

// Global, constant and parameter addresses are generic already.
u64 window_of(Emitter& e) {
  const auto space = e.which({"shared", "shared::cta", "local", "global", "const", "param"});
  if (!space) e.unsupported();
  return *space < 2 ? kSharedWindow : *space == 2 ? kLocalWindow : 0;
}

void test_space(Emitter& e) {
  if (e.has("const") || e.has("param")) e.unsupported();
  const Handler test = lanewise([](u64 address, u64 window) {
    return space_of_generic(address) == space_of_generic(window);
  });
  e.compute(test, e.out(0, kPredicate), {e.in(1, kDoubleWord), e.constant(window_of(e))});
}

}  // namespace

bool decode_move(Emitter& e) {
  if (e.opcode() == "mov") {
    const Type type = e.type();
    if (e.operand(1).items.size() > 1) {
      pack(e, type, e.operand(1).items);
    } else if (e.operand(0).items.size() > 1) {
      unpack(e, type, e.operand(0).items);
    } else {
      const Slot to = e.out(0, type);
      e.move(to, e.in(1, to.is_wide ? Type{type.kind, 8} : type));
    }
  } else if (e.opcode() == "cvta") {
    if (!e.type().is_wide()) e.unsupported();
    const u64 shift = e.has("to") ? 0 - window_of(e) : window_of(e);
    e.compute(lanewise([](u64 address, u64 by) { return address + by; }), e.out(0, kDoubleWord),
              {e.in(1, kDoubleWord), e.constant(shift)});
  } else if (e.opcode() == "isspacep") {
    test_space(e);
  } else if (e.opcode() == "activemask") {
    const Handler active = [](const Step& step) {
      for (const unsigned lane : LanesOf{step.mask}) step.set(step.op->out[0], lane, step.mask);
    };
    e.compute(active, e.out(0, e.type()), {});
  } else {
    return false;
  }
  return true;
}

}  // namespace warplab::sim
