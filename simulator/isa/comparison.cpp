// Comparisons, and selection by their results.
#include <cmath>

#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

template <class T>
Handler relation(std::size_t which) {
  switch (which) {
    case 0:
      return lanewise([](T a, T b) { return u32{a == b}; });
    case 1:
      return lanewise(
          [](T a, T b) { return u32{a < b} | u32{a > b}; });  // false for NaN, unlike !=
    case 2:
      return lanewise([](T a, T b) { return u32{a < b}; });
    case 3:
      return lanewise([](T a, T b) { return u32{a <= b}; });
    case 4:
      return lanewise([](T a, T b) { return u32{a > b}; });
    case 5:
      return lanewise([](T a, T b) { return u32{a >= b}; });
    default:
      return lanewise([](T a, T b) { return u32{a <= b} | u32{a > b}; });  // neither is NaN
  }
}

// With the sign bits flipped, signed numbers compare as unsigned ones do.
template <u32 kSign>
Handler relation_of_halves(std::size_t which) {
  using H = Halves;
  static constexpr auto kIsLess = [](H a, H b) {
    return u32{(a.high ^ kSign) < (b.high ^ kSign)} | (u32{a.high == b.high} & u32{a.low < b.low});
  };
  switch (which) {
    case 0:
      return lanewise([](H a, H b) { return u32{a.low == b.low} & u32{a.high == b.high}; });
    case 1:
      return lanewise([](H a, H b) { return u32{a.low != b.low} | u32{a.high != b.high}; });
    case 2:
      return lanewise([](H a, H b) { return kIsLess(a, b); });
    case 3:
      return lanewise([](H a, H b) { return kIsLess(b, a) ^ 1; });
    case 4:
      return lanewise([](H a, H b) { return kIsLess(b, a); });
    default:
      return lanewise([](H a, H b) { return kIsLess(a, b) ^ 1; });
  }
}

Handler negation() {
  return lanewise([](u32 p) { return p ^ 1; });
}

// Joins a result with operand 3, as the .and, .or or .xor of the instruction says.
void join(Emitter& e, RegisterRef to, RegisterRef from, RegisterRef with) {
  const std::optional<std::size_t> how = e.which({"and", "or", "xor"});
  if (!how) return e.move(to, from);
  const std::array handlers{lanewise([](u32 a, u32 b) { return a & b; }),
                            lanewise([](u32 a, u32 b) { return a | b; }),
                            lanewise([](u32 a, u32 b) { return a ^ b; })};
  e.compute(handlers[*how], to, {from, with}).masking =
      std::array{Masking::by_zero, Masking::by_ones, Masking::none}[*how];
}

void select(Emitter& e, Type type, RegisterRef a, RegisterRef b, RegisterRef condition) {
  const Handler of_halves = lanewise([](Halves x, Halves y, u32 p) {
    return Halves{p != 0 ? x.low : y.low, p != 0 ? x.high : y.high};
  });
  const Handler of_words = lanewise([](u32 x, u32 y, u32 p) { return p != 0 ? x : y; });
  Op& op = e.compute(type.is_wide() ? of_halves : of_words, e.out(0, type), {a, b, condition});
  op.masking = Masking::select;
  op.form = Form::select;
}

void compare_sources(Emitter& e, Type type, RegisterRef result) {
  compare(e, type, result, flushed(e, e.in(1, type), type), flushed(e, e.in(2, type), type));
}

}  // namespace

void compare(Emitter& e, Type type, RegisterRef result, RegisterRef a, RegisterRef b) {
  std::optional<std::size_t> which = e.which({"eq", "ne", "lt", "le", "gt", "ge", "num"});
  if (const auto without_sign = e.which({"lo", "ls", "hi", "hs"})) which = 2 + *without_sign;
  // A comparison that is true for NaN is the negation of the opposite one.
  const std::optional<std::size_t> opposite =
      e.which({"neu", "equ", "geu", "gtu", "leu", "ltu", "nan"});
  if (!which && !opposite) e.unsupported();
  const auto make = [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      return relation_of_halves<(std::is_signed_v<T> ? 1U << 31 : 0)>(which ? *which : *opposite);
    } else {
      return relation<T>(which ? *which : *opposite);
    }
  };
  Op& op =
      e.compute(type.is_float() ? by_float(type, make) : by_integer(type, make), result, {a, b});
  if (which && *which < 6 && !type.is_float())
    op.set_form(static_cast<Form>(static_cast<std::size_t>(Form::equal) + *which), 2);
  if (opposite) e.compute(negation(), result, {result});
}

void join_comparison(Emitter& e, RegisterRef holds) {
  if (e.operand_count() > 3) join(e, holds, holds, e.in(3, kPredicate));
}

void decode_set_predicate(Emitter& e) {
  const ptx::Operand& target = e.operand(0);
  if (target.items.empty() && e.operand_count() == 3) {
    return compare_sources(e, e.type(), e.out(0, kPredicate));
  }
  const RegisterRef holds = e.temporary(kPredicate);
  compare_sources(e, e.type(), holds);
  const RegisterRef with = e.temporary(kPredicate);  // a copy, since it may be one of the targets
  e.move(with, e.operand_count() > 3 ? e.in(3, kPredicate) : e.constant(0));
  join(e, e.out(target.items.empty() ? target : target.items[0], kPredicate), holds, with);
  if (target.items.size() == 2) {
    join(e, e.out(target.items[1], kPredicate), e.computed(negation(), kPredicate, {holds}), with);
  }
}

void decode_set_value(Emitter& e) {
  const RegisterRef holds = e.temporary(kPredicate);
  compare_sources(e, e.type(1), holds);
  join_comparison(e, holds);
  select(e, kWord, e.constant(e.type(0).is_float() ? to_bits(1.0F) : ~0U), e.constant(0), holds);
}

void decode_test_class(Emitter& e) {
  const auto which = e.which({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!which) e.unsupported();
  const Handler test = by_float(e.type(), []<class T>(T) {
    return lane_by_lane([](T a, u32 wanted) {
      const bool is_subnormal = std::fpclassify(a) == FP_SUBNORMAL;
      const std::array<bool, 6> holds{std::isfinite(a),
                                      std::isinf(a),
                                      !std::isnan(a),
                                      std::isnan(a),
                                      std::isfinite(a) && !is_subnormal,
                                      is_subnormal};
      return holds[wanted];
    });
  });
  e.compute(test, e.out(0, kPredicate), {e.in(1, e.type()), e.constant(*which)});
}

void decode_select(Emitter& e) {
  select(e, e.type(), e.in(1, e.type()), e.in(2, e.type()), e.in(3, kPredicate));
}

void decode_select_by_sign(Emitter& e) {
  const Type sign = e.type(1);
  const RegisterRef condition =
      e.computed(sign.is_float() ? relation<float>(5) : relation<s32>(5), kPredicate,
                 {flushed(e, e.in(3, sign), sign), e.constant(0)});
  select(e, e.type(), e.in(1, e.type()), e.in(2, e.type()), condition);
}

}  // namespace warplab::sim
