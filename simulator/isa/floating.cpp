// Arithmetic on floats and doubles. Approximate instructions get the correctly rounded result.
#include <algorithm>
#include <cfenv>
#include <cmath>

#include "simulator/isa/by_type.hpp"
#include "simulator/isa/extremes.hpp"

namespace warplab::sim {
namespace {

Handler exact_operation(const Opcode opcode, Type type) {
  return by_float(type, [&]<class T>(T) -> Handler {
    if (opcode == Opcode::add) return lanewise([](T a, T b) { return a + b; });
    if (opcode == Opcode::sub) return lanewise([](T a, T b) { return a - b; });
    if (opcode == Opcode::mul) return lanewise([](T a, T b) { return a * b; });
    if (opcode == Opcode::div) return lanewise([](T a, T b) { return a / b; });
    if (opcode == Opcode::fma || opcode == Opcode::mad)
      return lanewise([](T a, T b, T c) { return std::fma(a, b, c); });
    if (opcode == Opcode::rcp) return lanewise([](T a) { return 1 / a; });
    if (opcode == Opcode::sqrt) return lanewise([](T a) { return std::sqrt(a); });
    if (opcode == Opcode::abs) return lanewise([](T a) { return std::abs(a); });
    if (opcode == Opcode::neg) return lanewise([](T a) { return -a; });
    if (opcode == Opcode::min) return lanewise([](T a, T b) { return smaller(a, b); });
    if (opcode == Opcode::max) return lanewise([](T a, T b) { return larger(a, b); });
    if (opcode == Opcode::rsqrt)
      return lane_by_lane([](T a) { return T(1 / std::sqrt(double{a})); });
    return nullptr;
  });
}

// These leave a NaN's bits to the host, where the others give it the card's.
Handler with_any_nan(Opcode opcode) {
  static constexpr auto kBitsOf = [](float value) { return std::bit_cast<u32>(value); };
  if (opcode == Opcode::add) return lanewise([](float a, float b) { return kBitsOf(a + b); });
  if (opcode == Opcode::sub) return lanewise([](float a, float b) { return kBitsOf(a - b); });
  if (opcode == Opcode::mul) return lanewise([](float a, float b) { return kBitsOf(a * b); });
  if (opcode != Opcode::fma) return nullptr;
  return lanewise([](float a, float b, float c) { return kBitsOf(std::fma(a, b, c)); });
}

Handler special_function(const Opcode opcode) {
  if (opcode == Opcode::sin)
    return lane_by_lane([](float a) { return float(std::sin(double{a})); });
  if (opcode == Opcode::cos)
    return lane_by_lane([](float a) { return float(std::cos(double{a})); });
  if (opcode == Opcode::lg2)
    return lane_by_lane([](float a) { return float(std::log2(double{a})); });
  if (opcode == Opcode::ex2)
    return lane_by_lane([](float a) { return float(std::exp2(double{a})); });
  if (opcode == Opcode::tanh)
    return lane_by_lane([](float a) { return float(std::tanh(double{a})); });
  return nullptr;
}

Handler copy_sign(Type type) {
  return by_unsigned(type, []<class T>(T) {
    return lane_by_lane([](T sign, T value) {
      constexpr T kSign = T{1} << (kBits<T> - 1);
      return T((sign & kSign) | (value & ~kSign));
    });
  });
}

// The card multiplies by the reciprocal, and flushes that to zero if it is subnormal.
Handler fast_division() {
  return lanewise([](float a, float b) {
    return a / (std::abs(b) > 0x1p126F ? std::copysign(INFINITY, b) : b);
  });
}

// Of doubles, only the approximate reciprocal and reciprocal root do this.
RegisterRef flushed_double(Emitter& e, RegisterRef value) {
  const Handler flush = lane_by_lane([](Halves a) {
    return (a.high & 0x7ff00000) == 0 ? Halves{0, a.high & 0x80000000} : a;
  });
  return e.computed(flush, kDoubleWord, {value});
}

// Two floats side by side in 64 bits.
void decode_float_pair(Emitter& e) {
  constexpr Type kOne{Type::Class::floating, 4};
  if (with_any_nan(e.opcode()) == nullptr ||
      e.operand_count() != (e.opcode() == Opcode::fma ? 4 : 3))
    e.unsupported();
  const auto result_of_half = [&](bool is_high) {
    RegisterRefs inputs;
    for (std::size_t i = 1; i < e.operand_count(); ++i) {
      const RegisterRef pair = e.in(i, kDoubleWord);
      inputs.push_back(flushed(e, is_high ? pair.high() : pair.low(), kOne));
    }
    const RegisterRef result = e.temporary(kOne);
    Op& op = e.compute(exact_operation(e.opcode(), kOne), result, {});
    op.in = inputs;
    apply_rounding(e, op);
    return flushed(e, result, kOne);
  };
  const Handler join = lane_by_lane([](u32 low, u32 high) { return Halves{low, high}; });
  e.compute(join, e.out(0, kDoubleWord), {result_of_half(false), result_of_half(true)}).masking =
      Masking::moves_bits;
}

}  // namespace

RegisterRef extreme_of(Emitter& e, Type type, const RegisterRefs& sources) {
  const bool joins_signs = e.has("xorsign");
  if (sources.size() < 2 || sources.size() > (joins_signs ? 2 : 3) ||
      (joins_signs && !e.has("abs")))
    e.unsupported();
  const auto compared = [&](RegisterRef source) {
    return e.has("abs") ? e.computed(exact_operation(Opcode::abs, type), type, {source}) : source;
  };
  const Handler choose = by_float(type, [&]<class T>(T) {
    if (!e.has("NaN")) return exact_operation(e.opcode(), type);
    return e.opcode() == Opcode::min ? lane_by_lane([](T a, T b) {
      return std::isunordered(a, b) ? T{NAN} : smaller(a, b);
    })
                                     : lane_by_lane([](T a, T b) {
                                         return std::isunordered(a, b) ? T{NAN} : larger(a, b);
                                       });
  });
  RegisterRef result = compared(sources[0]);
  for (std::size_t i = 1; i < sources.size(); ++i)
    result = e.computed(choose, type, {result, compared(sources[i])});
  if (!joins_signs) return result;
  const Handler give_sign = by_float(type, []<class T>(T) {
    return lane_by_lane(
        [](T size, T a, T b) { return size * std::copysign(T{1}, a) * std::copysign(T{1}, b); });
  });
  return e.computed(give_sign, type, {result, sources[0], sources[1]});
}

Handler float_operation(Opcode opcode, Type type) {
  const Handler exact = exact_operation(opcode, type);
  return exact != nullptr || type.is_wide() ? exact : special_function(opcode);
}

RegisterRef flushed(Emitter& e, RegisterRef value, Type type) {
  if (!type.is_float() || !e.has("ftz") || type.is_wide()) return value;
  return e.computed(lanewise([](u32 a) { return (a & 0x7f800000) == 0 ? a & 0x80000000 : a; }),
                    type, {value});
}

void finish_float(Emitter& e, RegisterRef result, Type type) {
  if (e.has("ftz") && !type.is_wide()) e.move(result, flushed(e, result, type));
  if (!e.has("sat")) return;
  const Handler clamp = by_float(type, []<class T>(T) {
    return lanewise([](T a) { return a > 0 ? std::min<T>(a, 1) : T{0}; });
  });
  e.compute(clamp, result, {result});
}

void apply_rounding(Emitter& e, Op& op) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const std::size_t mode =
      e.which({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0) % 4;
  if (mode == 0) return;
  op.immediate = static_cast<u64>(kModes[mode]);
  op.under_rounding = op.execute;
  op.execute = [](const Op& rounded, const Issue& issue, Register* out) {
    std::fesetround(static_cast<int>(rounded.immediate));
    rounded.under_rounding(rounded, issue, out);
    std::fesetround(FE_TONEAREST);
  };
}

void decode_copy_sign(Emitter& e) { e.compute_all(copy_sign(e.type()), e.type(), e.type()); }

void decode_float(Emitter& e) {
  if (e.has("f32x2")) return decode_float_pair(e);
  const Type type = e.type();
  if (!type.is_float()) e.unsupported();
  const bool is_approximate = e.which({"approx", "full"}) == 0;
  const Handler handler = is_approximate && e.opcode() == Opcode::div && !type.is_wide()
                              ? fast_division()
                              : float_operation(e.opcode(), type);

  RegisterRefs inputs;
  for (std::size_t i = 1; i < e.operand_count(); ++i)
    inputs.push_back(flushed(e, e.in(i, type), type));
  const RegisterRef result = e.out(0, type);
  if ((e.opcode() == Opcode::min || e.opcode() == Opcode::max) &&
      (inputs.size() > 2 || e.which({"NaN", "abs"})))
    return e.move(result, extreme_of(e, type, inputs));
  const bool is_ternary = e.opcode() == Opcode::fma || e.opcode() == Opcode::mad;
  if (inputs.empty() || inputs.size() > (is_ternary ? 3 : 2)) e.unsupported();
  if (type.is_wide() && is_approximate && e.has("ftz")) {
    return e.move(result,
                  flushed_double(e, e.computed(handler, type, {flushed_double(e, inputs[0])})));
  }
  Op& op = e.compute(handler, result, {});
  op.in = inputs;
  apply_rounding(e, op);
  if (!type.is_wide() && op.under_rounding == nullptr) {
    op.with_any_nan = with_any_nan(e.opcode());
    if (e.opcode() == Opcode::add) op.set_form(Form::float_add, 2);
    if (e.opcode() == Opcode::sub) op.set_form(Form::float_subtract, 2);
    if (e.opcode() == Opcode::mul) op.set_form(Form::float_multiply, 2);
    if (e.opcode() == Opcode::fma) op.set_form(Form::float_fma, 3);
  }
  finish_float(e, result, type);
}

}  // namespace warplab::sim
