// Arithmetic on floats and doubles. Approximate instructions get the correctly rounded result.
#include <algorithm>
#include <cfenv>
#include <cmath>

#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

// A NaN loses to a number, and -0 is below +0.
template <class T>
T smaller(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class T>
T larger(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
  return a > b || (a == b && !std::signbit(a)) ? a : b;
}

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

}  // namespace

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
  const Type type = e.type();
  if (!type.is_float()) e.unsupported();
  const Handler handler = float_operation(e.opcode(), type);
  e.which({"approx", "full"});

  const bool is_ternary = e.opcode() == Opcode::fma || e.opcode() == Opcode::mad;
  if (e.operand_count() > (is_ternary ? 4 : 3)) e.unsupported();
  RegisterRefs inputs;
  for (std::size_t i = 1; i < e.operand_count(); ++i)
    inputs.push_back(flushed(e, e.in(i, type), type));
  const RegisterRef result = e.out(0, type);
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
