// Halves, bfloat16s, the formats of 8 bits and fewer, and their pairs. Each value is widened to a
// double, in which the operation is exact or nearly so, and the result is rounded once.
#include "simulator/isa/small_floats.hpp"

#include <cmath>

#include "simulator/isa/by_type.hpp"
#include "simulator/isa/extremes.hpp"

namespace warplab::sim {
namespace {

constexpr Type kSingle{Type::Class::floating, 4};
constexpr Type kDouble{Type::Class::floating, 8};

struct SmallType {
  std::string_view name;
  FloatFormat format;
  unsigned count;
  unsigned bits = 16;                   // from one value of a pair to the next
  u32 largest = format.infinity() - 1;  // the bits of the largest finite value

  bool is_half() const { return format.exponent_bits == kHalf.exponent_bits; }
  bool is_tiny() const { return bits <= 8; }
};

// Of the tiny formats, only e5m2 has infinities, and only it and e4m3 have a NaN.
constexpr std::array<SmallType, 10> kSmallTypes{{{"f16", kHalf, 1},
                                                 {"f16x2", kHalf, 2},
                                                 {"bf16", kBfloat16, 1},
                                                 {"bf16x2", kBfloat16, 2},
                                                 {"tf32", kTf32, 1},
                                                 {"e5m2x2", {5, 2}, 2, 8},
                                                 {"e4m3x2", {4, 3}, 2, 8, 0x7e},
                                                 {"e3m2x2", {3, 2}, 2, 8, 0x1f},
                                                 {"e2m3x2", {2, 3}, 2, 8, 0x1f},
                                                 {"e2m1x2", {2, 1}, 2, 4, 0x7}}};

double value_of(u32 bits, const SmallType& type) {
  const FloatFormat format = type.format;
  const u32 magnitude = bits % format.sign();
  const u32 one = 1U << format.fraction_bits;
  const auto field = static_cast<int>(magnitude / one);
  const double size =
      magnitude <= type.largest
          ? std::ldexp(magnitude % one + (field != 0 ? one : 0),
                       std::max(field - 1, 0) + format.least_exponent() - format.fraction_bits)
      : magnitude == format.infinity() ? double{INFINITY}
                                       : double{NAN};
  return (bits & format.sign()) != 0 ? -size : size;
}

// The value must be a NaN or in range. It is scaled into a format with more exponents, in which
// this one's highest exponent is not taken for infinity.
u32 tiny_bits_of(double value, FloatFormat format) {
  if (std::isnan(value)) return format.sign() - 1;
  const FloatFormat wider{8, format.fraction_bits};
  return (std::signbit(value) ? format.sign() : 0) |
         rounded(std::ldexp(std::abs(value), wider.least_exponent() - format.least_exponent()),
                 wider);
}

RegisterRef number_of(Emitter& e, const SmallType& type) {
  return e.constant(static_cast<u64>(&type - kSmallTypes.data()));
}

const SmallType* small_type(std::string_view modifier) {
  const auto* found = std::ranges::find(kSmallTypes, modifier, &SmallType::name);
  return found == kSmallTypes.end() ? nullptr : found;
}

// The instruction's types, in order. Null for one that is not small.
std::vector<const SmallType*> types_named(Emitter& e) {
  std::vector<const SmallType*> types;
  for (const std::string& modifier : e.modifiers()) {
    const SmallType* type = small_type(modifier);
    if (type != nullptr) e.ignore_modifiers_starting(type->name);
    if (type != nullptr || parse_type(modifier)) types.push_back(type);
  }
  return types;
}

// In a conversion, .ftz applies only to floats.
RegisterRef without_subnormals(Emitter& e, RegisterRef bits, const SmallType& type) {
  if (e.opcode() == Opcode::cvt || !e.has("ftz")) return bits;
  return e.computed(
      lanewise([](u32 a, Literal exponent) { return (a & exponent) == 0 ? a & 0x8000 : a; }), kWord,
      {bits, e.constant(type.format.infinity())});
}

RegisterRef as_float(Emitter& e, std::size_t operand, const SmallType& type, unsigned which) {
  RegisterRef bits = e.in(operand, kWord);
  if (type.is_tiny()) {
    const Handler widen = lane_by_lane([](u32 pair, Literal shift, Literal number) {
      return static_cast<float>(value_of(pair >> shift, kSmallTypes[number]));
    });
    return e.computed(widen, kSingle,
                      {bits, e.constant(u64{which} * type.bits), number_of(e, type)});
  }
  if (which != 0) bits = e.computed(lanewise([](u32 a) { return a >> 16; }), kWord, {bits});
  return e.computed(type.is_half() ? lanewise([](u32 a) { return from_half(a); })
                                   : lanewise([](u32 a) { return a << 16; }),
                    kSingle, {without_subnormals(e, bits, type)});
}

RegisterRef as_double(Emitter& e, RegisterRef single) {
  return e.computed(lanewise([](float a) { return double{a}; }), kDouble, {single});
}

RegisterRef narrowed(Emitter& e, RegisterRef value, const SmallType& type) {
  if (e.has("sat"))
    value = e.computed(lanewise([](double a) { return a > 0 ? std::min(a, 1.0) : 0; }), kDouble,
                       {value});
  if (e.has("relu"))
    value = e.computed(lanewise([](double a) { return a <= 0 ? 0 : a; }), kDouble, {value});
  if (e.has("satfinite")) {
    value =
        e.computed(lane_by_lane([](double a, double most) { return std::clamp(a, -most, most); }),
                   kDouble, {value, e.constant(to_bits(value_of(type.largest, type)))});
  }
  if (type.is_tiny()) {
    if (!e.has("satfinite") || !e.has("rn")) e.unsupported();
    return e.computed(lane_by_lane([](double a, Literal number) {
                        return tiny_bits_of(a, kSmallTypes[number].format);
                      }),
                      kWord, {value, number_of(e, type)});
  }
  const Handler round = lane_by_lane([](double a, Literal exponent_bits, Literal fraction_bits,
                                        Literal mode, Literal keeps_nan) {
    const FloatFormat format{static_cast<int>(exponent_bits), static_cast<int>(fraction_bits)};
    return keeps_nan != 0 && std::isnan(a) ? shortened_nan(a, format)
                                           : rounded(a, format, static_cast<Rounding>(mode.value));
  });
  return without_subnormals(
      e,
      e.computed(
          round, kWord,
          {value, e.constant(type.format.exponent_bits), e.constant(type.format.fraction_bits),
           e.constant(e.which({"rn", "rz", "rm", "rp", "rna"}).value_or(0)),
           e.constant(e.which({"f64", "rna"}) ? 1 : 0)}),
      type);
}

// make(0) gives the low half of a pair, or the only value.
template <class Make>
void give_each(Emitter& e, unsigned count, const Make& make, unsigned bits = 16) {
  const RegisterRef low = make(0);
  if (count == 1) return e.move(e.out(0, kWord), low);
  const Handler join =
      lanewise([](u32 a, u32 b, Literal shift) { return (a & ((1U << shift) - 1)) | b << shift; });
  e.compute(join, e.out(0, kWord), {low, make(1), e.constant(bits)}).masking = Masking::moves_bits;
}

// Setting the last bit of an inexact sum keeps a later, coarser rounding from seeing a tie.
double sum_rounded_to_odd(double a, double b) {
  const double sum = a + b;
  const double part = sum - a;
  const double error = (a - (sum - part)) + (b - part);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<u64>(sum) % 2 != 0) return sum;
  return std::nextafter(sum, error * INFINITY);
}

RegisterRef result_of(Emitter& e, const SmallType& type, unsigned which) {
  if (e.has("approx")) {
    return as_double(e, e.computed(float_operation(e.opcode(), kSingle), kSingle,
                                   {as_float(e, 1, type, which)}));
  }
  RegisterRefs sources;
  for (std::size_t i = 1; i < e.operand_count(); ++i)
    sources.push_back(as_double(e, as_float(e, i, type, which)));
  if (e.opcode() == Opcode::min || e.opcode() == Opcode::max)
    return extreme_of(e, kDouble, sources);
  const RegisterRef result = e.temporary(kDouble);
  e.compute(e.opcode() == Opcode::fma ? lane_by_lane([](double a, double b, double c) {
              return sum_rounded_to_odd(a * b, c);
            })
                                      : float_operation(e.opcode(), kDouble),
            result, {})
      .in = sources;
  return result;
}

// A sum whose last operand and result are floats.
void decode_mixed_sum(Emitter& e, const SmallType& type) {
  const bool is_sum = e.opcode() == Opcode::add || e.opcode() == Opcode::sub;
  if ((!is_sum && e.opcode() != Opcode::fma) || e.operand_count() != (is_sum ? 3 : 4) ||
      !e.has("f32") || type.count != 1 || std::ranges::count(e.modifiers(), "ftz") != 0)
    e.unsupported();
  RegisterRefs sources;
  for (std::size_t i = 1; i + 1 < e.operand_count(); ++i)
    sources.push_back(as_float(e, i, type, 0));
  sources.push_back(e.in(e.operand_count() - 1, kSingle));
  const RegisterRef result = e.out(0, kSingle);
  Op& op = e.compute(float_operation(e.opcode(), kSingle), result, {});
  op.in = sources;
  apply_rounding(e, op);
  finish_float(e, result, kSingle);
}

RegisterRef comparison_of(Emitter& e, const SmallType* type, unsigned which) {
  const RegisterRef holds = e.temporary(kPredicate);
  if (type != nullptr) {
    compare(e, kSingle, holds, as_float(e, 1, *type, which), as_float(e, 2, *type, which));
  } else {
    compare(e, e.type(), holds, e.in(1, e.type()), e.in(2, e.type()));
  }
  join_comparison(e, holds);
  return holds;
}

void decode_small_predicate(Emitter& e, const SmallType& type) {
  const ptx::Operand& target = e.operand(0);
  const std::array holds{comparison_of(e, &type, 0), comparison_of(e, &type, type.count - 1)};
  if (target.items.empty()) return e.move(e.out(target, kPredicate), holds[0]);
  if (target.items.size() != type.count) e.unsupported();
  for (unsigned i = 0; i < type.count; ++i) e.move(e.out(target.items[i], kPredicate), holds[i]);
}

void decode_small_set(Emitter& e, const SmallType* to, const SmallType* from) {
  const u32 truth = to != nullptr ? rounded(1, to->format) : ~0U;
  if (to == nullptr) e.type();
  give_each(e, from != nullptr ? from->count : 1, [&](unsigned which) {
    return e.computed(lanewise([](u32 holds, Literal value) { return holds * value; }), kWord,
                      {comparison_of(e, from, which), e.constant(truth)});
  });
}

// Exact, or else rounded to odd.
RegisterRef source_as_double(Emitter& e, std::size_t operand, const SmallType& to) {
  const Type type = e.type();
  const RegisterRef source = e.in(operand, type);
  // The card ignores .ftz on the way to a half.
  if (type.is_float() && !type.is_wide())
    return as_double(e, e.has("ftz") && to.is_half() ? source : flushed(e, source, type));
  if (type.is_float()) return source;
  if (type.bytes == 1) {
    return e.computed(type.is_signed() ? lane_by_lane([](s8 a) { return static_cast<double>(a); })
                                       : lane_by_lane([](u8 a) { return static_cast<double>(a); }),
                      kDouble, {source});
  }
  const Handler widen = by_integer(type, []<class T>(T) {
    return lane_by_lane([](T a) {
      const auto low = static_cast<T>(a % 4096);
      return sum_rounded_to_odd(static_cast<double>(a - low), static_cast<double>(low));
    });
  });
  return e.computed(widen, kDouble, {source});
}

void decode_small_conversion(Emitter& e, const SmallType* to, const SmallType* from) {
  if (to == nullptr) {
    if (from->count != 1) e.unsupported();
    const Type type = e.type();
    const RegisterRef single = as_float(e, 1, *from, 0);
    const RegisterRef result = e.out(0, type);
    if (type.is_float() && !type.is_wide() && e.has("ftz")) {
      e.compute(
          lane_by_lane([](float a) { return std::isnan(a) ? 0x7fffffffU : std::bit_cast<u32>(a); }),
          result, {single});
    } else if (type.is_float() && !type.is_wide()) {
      e.move(result, single);
    } else {
      convert(e, result, type, single, kSingle);
    }
    if (type.is_float()) finish_float(e, result, type);
    return;
  }
  if (e.operand_count() != (from != nullptr ? 2 : 1 + to->count) ||
      (from != nullptr && from->count != to->count))
    e.unsupported();
  const auto converted = [&](unsigned which) {
    const RegisterRef value = from != nullptr ? as_double(e, as_float(e, 1, *from, which))
                                              : source_as_double(e, to->count - which, *to);
    if (e.which({"rni", "rzi", "rmi", "rpi"})) convert(e, value, kDouble, value, kDouble);
    const RegisterRef bits = narrowed(e, value, *to);
    if (to->name != "tf32") return bits;
    return e.computed(lanewise([](u32 a) { return a << 13; }), kWord, {bits});
  };
  give_each(e, to->count, converted, to->bits);
}

template <const FloatFormat& kFormat, float (*kWiden)(u32), double (*kOperation)(double, double)>
u64 combine_pairs(u64 a, u64 b, u64 /*c*/) {
  const auto one = [&](unsigned shift) {
    return rounded(kOperation(kWiden(a >> shift & 0xffff), kWiden(b >> shift & 0xffff)), kFormat)
           << shift;
  };
  return one(0) | one(16);
}

double sum_of(double a, double b) { return a + b; }

template <double (*kOperation)(double, double)>
Combine combine_for(const SmallType& type) {
  return type.is_half() ? combine_pairs<kHalf, from_half, kOperation>
                        : combine_pairs<kBfloat16, from_bfloat16, kOperation>;
}

}  // namespace

bool is_small_float_arithmetic(const Emitter& e) {
  const Opcode opcode = e.opcode();
  return opcode != Opcode::atom && opcode != Opcode::red && row_of(opcode).work != Work::matrix &&
         std::ranges::any_of(e.modifiers(), small_type);
}

void decode_small_float(Emitter& e) {
  const std::vector<const SmallType*> types = types_named(e);
  if (e.opcode() == Opcode::cvt) {
    if (types.size() != 2) e.unsupported();
    return decode_small_conversion(e, types[0], types[1]);
  }
  const SmallType* last = types.back();
  if (types.size() > 2 || (last != nullptr && last->is_tiny())) e.unsupported();
  if (e.opcode() == Opcode::set && types.size() == 2) return decode_small_set(e, types[0], last);
  if (last == nullptr || e.opcode() == Opcode::set) e.unsupported();
  if (types.size() == 2) return decode_mixed_sum(e, *last);
  if (e.opcode() == Opcode::setp) return decode_small_predicate(e, *last);
  give_each(e, last->count, [&](unsigned which) {
    const RegisterRef bits = narrowed(e, result_of(e, *last, which), *last);
    if (!e.has("xorsign")) return bits;
    // The sign of an operand that is NaN counts too, and widening has lost it.
    const Handler give_sign =
        lanewise([](u32 result, u32 a, u32 b, Literal shift, Literal infinity) {
          const u32 size = result & 0x7fff;
          return size > infinity ? size : size | ((a ^ b) >> shift & 0x8000);
        });
    return e.computed(give_sign, kWord,
                      {bits, e.in(1, kWord), e.in(2, kWord), e.constant(u64{16} * which),
                       e.constant(last->format.infinity())});
  });
}

Combine small_float_combine(Emitter& e, Type& type) {
  const std::vector<const SmallType*> types = types_named(e);
  if (types.size() != 1 || types[0] == nullptr) return nullptr;
  const SmallType& small = *types[0];
  if (small.is_tiny() || !e.has("noftz")) e.unsupported();
  type = {Type::Class::floating, 2 * small.count};
  if (e.has("add")) return combine_for<sum_of>(small);
  if (e.has("min")) return combine_for<smaller<double>>(small);
  if (e.has("max")) return combine_for<larger<double>>(small);
  e.unsupported();
}

}  // namespace warplab::sim
