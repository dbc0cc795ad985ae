// Arithmetic on floats and doubles. Approximate instructions get the correctly rounded result.
#include <algorithm>
#include <cmath>

#include "simulator/decode/by_type.hpp"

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

Handler exact_operation(const std::string& opcode, Type type) {
  return by_float(type, [&]<class T>(T) -> Handler {
    if (opcode == "add") return rounded([](T a, T b) { return a + b; });
    if (opcode == "sub") return rounded([](T a, T b) { return a - b; });
    if (opcode == "mul") return rounded([](T a, T b) { return a * b; });
    if (opcode == "div") return rounded([](T a, T b) { return a / b; });
    if (opcode == "fma" || opcode == "mad")
      return rounded([](T a, T b, T c) { return std::fma(a, b, c); });
    if (opcode == "rcp") return rounded([](T a) { return 1 / a; });
    if (opcode == "sqrt") return rounded([](T a) { return std::sqrt(a); });
    if (opcode == "abs") return lanewise([](T a) { return std::abs(a); });
    if (opcode == "neg") return lanewise([](T a) { return -a; });
    if (opcode == "min") return lanewise([](T a, T b) { return smaller(a, b); });
    if (opcode == "max") return lanewise([](T a, T b) { return larger(a, b); });
    if (opcode == "rsqrt") return lanewise([](T a) { return T(1 / std::sqrt(double{a})); });
    return nullptr;
  });
}

Handler special_function(const std::string& opcode) {
  if (opcode == "sin") return lanewise([](float a) { return float(std::sin(double{a})); });
  if (opcode == "cos") return lanewise([](float a) { return float(std::cos(double{a})); });
  if (opcode == "lg2") return lanewise([](float a) { return float(std::log2(double{a})); });
  if (opcode == "ex2") return lanewise([](float a) { return float(std::exp2(double{a})); });
  if (opcode == "tanh") return lanewise([](float a) { return float(std::tanh(double{a})); });
  return nullptr;
}

Handler copy_sign(Type type) {
  return by_unsigned(type, []<class T>(T) {
    return lanewise([](T sign, T value) {
      constexpr T kSign = T{1} << (kBits<T> - 1);
      return T((sign & kSign) | (value & ~kSign));
    });
  });
}

}  // namespace

Slot flushed(Emitter& e, Slot value, Type type) {
  if (!type.is_float() || !e.has("ftz") || type.is_wide()) return value;
  return e.computed(lanewise([](u32 a) { return (a & 0x7f800000) == 0 ? a & 0x80000000 : a; }),
                    type, {value});
}

void finish_float(Emitter& e, Slot result, Type type) {
  if (e.has("ftz") && !type.is_wide()) e.move(result, flushed(e, result, type));
  if (!e.has("sat")) return;
  const Handler clamp = by_float(type, []<class T>(T) {
    return lanewise([](T a) { return a > 0 ? std::min<T>(a, 1) : T{0}; });
  });
  e.compute(clamp, result, {result});
}

int rounding_mode(Emitter& e) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  return kModes[e.which({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0) % 4];
}

bool decode_float(Emitter& e) {
  if (!e.has("f32") && !e.has("f64")) return false;
  const Type type = e.type();
  if (e.opcode() == "copysign") {
    e.compute_all(copy_sign(type), type, type);
    return true;
  }
  Handler handler = exact_operation(e.opcode(), type);
  if (handler == nullptr && !type.is_wide()) handler = special_function(e.opcode());
  if (handler == nullptr) return false;
  e.which({"approx", "full"});

  const bool is_ternary = e.opcode() == "fma" || e.opcode() == "mad";
  if (e.operand_count() > (is_ternary ? 4 : 3)) e.unsupported();
  Slots inputs;
  for (std::size_t i = 1; i < e.operand_count(); ++i) inputs.add(flushed(e, e.in(i, type), type));
  const Slot result = e.out(0, type);
  Op& op = e.compute(handler, result, {});
  op.in = inputs;
  op.immediate = static_cast<u64>(rounding_mode(e));
  finish_float(e, result, type);
  return true;
}

}  // namespace warplab::sim
