// Halves, bfloat16s and their pairs. Each value is widened to a double, in which the operation is
// exact or nearly so, and the result is rounded once.
#include "simulator/isa/small_floats.hpp"

#include <cmath>

#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

constexpr Type kSingle{Type::Class::floating, 4};
constexpr Type kDouble{Type::Class::floating, 8};

struct SmallType {
  std::string_view name;
  FloatFormat format;
  unsigned count;

  bool is_half() const { return format.exponent_bits == kHalf.exponent_bits; }
};

constexpr std::array<SmallType, 5> kSmallTypes{{{"f16", kHalf, 1},
                                                {"f16x2", kHalf, 2},
                                                {"bf16", kBfloat16, 1},
                                                {"bf16x2", kBfloat16, 2},
                                                {"tf32", kTf32, 1}}};

const SmallType* small_type(std::string_view modifier) {
  const auto* found = std::ranges::find(kSmallTypes, modifier, &SmallType::name);
  return found == kSmallTypes.end() ? nullptr : found;
}

// The instruction's types are its last modifiers. Null for one that is not small.
const SmallType* small_type_from_end(Emitter& e, std::size_t place) {
  const std::vector<std::string>& modifiers = e.modifiers();
  if (modifiers.size() < place) e.unsupported();
  const SmallType* type = small_type(modifiers[modifiers.size() - place]);
  if (type != nullptr) e.ignore_modifiers_starting(type->name);
  return type;
}

RegisterRef without_subnormals(Emitter& e, RegisterRef bits, const SmallType& type) {
  if (!e.has("ftz")) return bits;
  return e.computed(
      lanewise([](u32 a, Literal exponent) { return (a & exponent) == 0 ? a & 0x8000 : a; }), kWord,
      {bits, e.constant(type.format.infinity())});
}

RegisterRef as_float(Emitter& e, std::size_t operand, const SmallType& type, unsigned which) {
  RegisterRef bits = e.in(operand, kWord);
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
void give_each(Emitter& e, unsigned count, const Make& make) {
  const RegisterRef low = make(0);
  if (count == 1) return e.move(e.out(0, kWord), low);
  e.compute(lanewise([](u32 a, u32 b) { return (a & 0xffff) | b << 16; }), e.out(0, kWord),
            {low, make(1)})
      .masking = Masking::moves_bits;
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
  const RegisterRef result = e.temporary(kDouble);
  e.compute(e.opcode() == Opcode::fma ? lane_by_lane([](double a, double b, double c) {
              return sum_rounded_to_odd(a * b, c);
            })
                                      : float_operation(e.opcode(), kDouble),
            result, {})
      .in = sources;
  if (sources.size() != 2 || !e.has("NaN")) return result;
  return e.computed(
      lane_by_lane([](double r, double a, double b) { return std::isunordered(a, b) ? NAN : r; }),
      kDouble, {result, sources[0], sources[1]});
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
RegisterRef source_as_double(Emitter& e, std::size_t operand, const SmallType* small) {
  if (small != nullptr) return as_double(e, as_float(e, operand, *small, 0));
  const Type type = e.type();
  const RegisterRef source = e.in(operand, type);
  if (type.is_float()) return type.is_wide() ? source : as_double(e, source);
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
    const Type type = e.type();
    const RegisterRef single = as_float(e, 1, *from, 0);
    if (type.is_float() && !type.is_wide()) return e.move(e.out(0, type), single);
    return convert(e, e.out(0, type), type, single, kSingle);
  }
  if (e.operand_count() != 1 + to->count) e.unsupported();
  give_each(e, to->count, [&](unsigned which) {
    const RegisterRef value = source_as_double(e, to->count - which, from);
    if (e.which({"rni", "rzi", "rmi", "rpi"})) convert(e, value, kDouble, value, kDouble);
    const RegisterRef bits = narrowed(e, value, *to);
    if (to->name != "tf32") return bits;
    return e.computed(lanewise([](u32 a) { return a << 13; }), kWord, {bits});
  });
}

template <const FloatFormat& kFormat, float (*kWiden)(u32)>
u64 add_pairs(u64 a, u64 b, u64 /*c*/) {
  const auto sum = [&](unsigned shift) {
    return rounded(double{kWiden(a >> shift & 0xffff)} + kWiden(b >> shift & 0xffff), kFormat)
           << shift;
  };
  return sum(0) | sum(16);
}

}  // namespace

bool is_small_float_arithmetic(const Emitter& e) {
  const Opcode opcode = e.opcode();
  return opcode != Opcode::atom && opcode != Opcode::red && row_of(opcode).work != Work::matrix &&
         std::ranges::any_of(e.modifiers(), small_type);
}

void decode_small_float(Emitter& e) {
  const SmallType* last = small_type_from_end(e, 1);
  if (e.opcode() == Opcode::cvt || e.opcode() == Opcode::set) {
    const SmallType* first = small_type_from_end(e, 2);
    if (first == nullptr && last == nullptr) e.unsupported();
    return (e.opcode() == Opcode::cvt ? decode_small_conversion : decode_small_set)(e, first, last);
  }
  if (last == nullptr) e.unsupported();
  if (e.opcode() == Opcode::setp) return decode_small_predicate(e, *last);
  give_each(e, last->count,
            [&](unsigned which) { return narrowed(e, result_of(e, *last, which), *last); });
}

Combine small_float_addition(Emitter& e, Type& type) {
  const SmallType* small = small_type_from_end(e, 1);
  if (small == nullptr || !e.has("add") || !e.has("noftz")) return nullptr;
  type = {Type::Class::floating, 2 * small->count};
  return small->is_half() ? add_pairs<kHalf, from_half> : add_pairs<kBfloat16, from_bfloat16>;
}

}  // namespace warplab::sim
