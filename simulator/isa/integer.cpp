// Integer arithmetic.
#include <algorithm>
#include <limits>

#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

__extension__ using s128 = __int128;
__extension__ using u128 = unsigned __int128;

template <class T>
using Wide = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, s32, std::conditional_t<sizeof(T) == 4, s64, s128>>,
    std::conditional_t<sizeof(T) == 2, u32, std::conditional_t<sizeof(T) == 4, u64, u128>>>;

// Unsigned, and too wide to be promoted to int, so that overflow wraps.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, u64, u32>;

s32 saturated(s64 value) { return static_cast<s32>(std::clamp<s64>(value, INT32_MIN, INT32_MAX)); }

Handler add(Type type) {
  if (type.is_wide()) {
    return lanewise([](Halves a, Halves b) {
      const u32 low = a.low + b.low;
      return Halves{low, a.high + b.high + u32{low < a.low}};
    });
  }
  return by_unsigned(type, []<class T>(T) { return lanewise([](T a, T b) { return T(a + b); }); });
}

Handler subtract(Type type) {
  if (type.is_wide()) {
    return lanewise([](Halves a, Halves b) {
      return Halves{a.low - b.low, a.high - b.high - u32{a.low < b.low}};
    });
  }
  return by_unsigned(type, []<class T>(T) { return lanewise([](T a, T b) { return T(a - b); }); });
}

enum Half : std::size_t { low, high, whole };

Handler multiply(Type type, std::size_t half) {
  if (half == low) {
    return by_unsigned(
        type, []<class T>(T) { return lanewise([](T a, T b) { return T(Wrapping<T>{a} * b); }); });
  }
  return by_integer(type, [half]<class T>(T) -> Handler {
    if (half == high) return lanewise([](T a, T b) { return T(Wide<T>{a} * b >> kBits<T>); });
    if constexpr (sizeof(T) < 8) return lanewise([](T a, T b) { return Wide<T>{a} * b; });
    return nullptr;
  });
}

// How an index becomes an address: a wide product with 2^n, for n from 1 to 30.
Handler scale_index(Type type) {
  const auto make = []<class T>(T) {
    return lanewise([](T a, Literal n) {
      return Halves{u32(a) << (n & 31), u32(a >> ((32 - n) & 31))};
    });
  };
  return type.is_signed() ? make(s32{}) : make(u32{});
}

Handler multiply24(Type type, std::size_t half) {
  if (type.is_signed()) {
    return half == low
               ? lane_by_lane([](s32 a, s32 b) { return u32(s64{a << 8 >> 8} * (b << 8 >> 8)); })
               : lane_by_lane(
                     [](s32 a, s32 b) { return u32(s64{a << 8 >> 8} * (b << 8 >> 8) >> 16); });
  }
  return half == low ? lanewise([](u32 a, u32 b) { return (a & 0xffffff) * (b & 0xffffff); })
                     : lane_by_lane([](u32 a, u32 b) {
                         return u32(u64{a & 0xffffff} * (b & 0xffffff) >> 16);
                       });
}

bool takes_carry_flag(Opcode opcode) {
  return opcode == Opcode::addc || opcode == Opcode::subc || opcode == Opcode::madc;
}

// add.cc, addc and their kin, which chain through the carry flag.
void add_with_carry(Emitter& e, Type type, RegisterRef a, RegisterRef b, bool is_subtraction) {
  const bool takes_carry = takes_carry_flag(e.opcode());
  const RegisterRef carry = takes_carry ? e.carry_flag() : e.constant(0);
  const Handler value = by_unsigned(type, [=]<class T>(T) {
    return is_subtraction ? lane_by_lane([](T x, T y, u32 c) { return T(x - y - c); })
                          : lane_by_lane([](T x, T y, u32 c) { return T(x + y + c); });
  });
  const RegisterRef result = e.computed(value, type, {a, b, carry});
  if (e.has("cc")) {
    const Handler overflow = by_unsigned(type, [=]<class T>(T) {
      return is_subtraction
                 ? lane_by_lane([](T x, T y, u32 c) { return Wide<T>{x} < Wide<T>{y} + c; })
                 : lane_by_lane(
                       [](T x, T y, u32 c) { return u32((Wide<T>{x} + y + c) >> kBits<T>); });
    });
    e.compute(overflow, e.carry_flag(), {a, b, carry});
  }
  e.move(e.out(0, type), result);
}

// PTX leaves division by zero open; a card gives all ones.
template <class T>
T quotient(T a, T b) {
  if constexpr (sizeof(T) == 8) {
    return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(0 - u64(a)) : T(a / b);
  } else {
    // Exact in doubles, which unlike integers have vector instructions to divide them.
    const u32 is_zero = 0 - u32{b == 0};
    const double whole = static_cast<double>(a) / static_cast<double>(T(b | (is_zero & 1)));
    return T(static_cast<u32>(static_cast<s64>(whole)) | is_zero);
  }
}

Handler divide(Type type, bool wants_remainder) {
  return by_integer(type, [=]<class T>(T) {
    using W = Wrapping<T>;
    if (!wants_remainder) return lanewise([](T a, T b) { return quotient(a, b); });
    return lanewise(
        [](T a, T b) { return T((W(a) - W(quotient(a, b)) * W(b)) | (0 - W{b == 0})); });
  });
}

Handler simple_operation(const Opcode opcode, Type type) {
  if (opcode == Opcode::div || opcode == Opcode::rem) return divide(type, opcode == Opcode::rem);
  return by_integer(type, [&]<class T>(T) -> Handler {
    using W = Wrapping<T>;
    if (opcode == Opcode::min) return lanewise([](T a, T b) { return a < b ? a : b; });
    if (opcode == Opcode::max) return lanewise([](T a, T b) { return a < b ? b : a; });
    if (opcode == Opcode::sad)
      return lane_by_lane(
          [](T a, T b, T c) { return T(W(c) + (a < b ? W(b) - W(a) : W(a) - W(b))); });
    if constexpr (std::is_signed_v<T>) {
      if (opcode == Opcode::neg) return lanewise([](T a) { return T(0 - W(a)); });
      if (opcode == Opcode::abs) return lanewise([](T a) { return a < 0 ? T(0 - W(a)) : a; });
    }
    return nullptr;
  });
}

// Field `index` of a word of fields that are `bits` wide.
s32 field(u32 word, u32 index, u32 bits, bool is_signed) {
  const u32 top = word << (32 - bits - index * bits);
  return is_signed ? static_cast<s32>(top) >> (32 - bits) : static_cast<s32>(top >> (32 - bits));
}

// The last input of these packs the instruction's options.
enum PackedOption : u32 {
  a_signed = 1,
  b_signed = 2,
  halves = 4,
  upper = 8,
  sums = 16,
  saturates = 32
};

// add, min and max on two 16-bit halves, which code for sm_90 and later has.
bool decode_halves(Emitter& e) {
  const std::optional<std::size_t> is_signed = e.which({"u16x2", "s16x2"});
  if (!is_signed) return false;
  if (e.opcode() != Opcode::add && e.opcode() != Opcode::min && e.opcode() != Opcode::max)
    e.unsupported();
  const Handler both = lane_by_lane([](u32 a, u32 b, Opcode operation, u32 is_signed, s32 floor) {
    u32 packed = 0;
    for (u32 i = 0; i < 2; ++i) {
      const s32 x = field(a, i, 16, is_signed != 0);
      const s32 y = field(b, i, 16, is_signed != 0);
      const s32 value = operation == Opcode::add   ? x + y
                        : operation == Opcode::min ? std::min(x, y)
                                                   : std::max(x, y);
      packed |= (static_cast<u32>(std::max(value, floor)) & 0xffff) << 16 * i;
    }
    return packed;
  });
  e.compute(both, e.out(0, kWord),
            {e.in(1, kWord), e.in(2, kWord), e.constant(static_cast<u64>(e.opcode())),
             e.constant(*is_signed), e.constant(e.has("relu") ? 0 : 0x80000000)});
  return true;
}

}  // namespace

void decode_sum(Emitter& e) {
  if (e.which({"f32", "f64", "f32x2"})) return decode_float(e);
  if (decode_halves(e)) return;
  const Type type = e.type();
  const bool is_subtraction = e.opcode() == Opcode::sub || e.opcode() == Opcode::subc;
  if (takes_carry_flag(e.opcode()) || e.has("cc")) {
    add_with_carry(e, type, e.in(1, type), e.in(2, type), is_subtraction);
  } else if (e.has("sat")) {
    e.compute_all(is_subtraction ? lane_by_lane([](s32 a, s32 b) { return saturated(s64{a} - b); })
                                 : lane_by_lane([](s32 a, s32 b) { return saturated(s64{a} + b); }),
                  type, type);
  } else {
    e.compute_all(is_subtraction ? subtract(type) : add(type), type, type)
        .set_form(is_subtraction ? Form::subtract : Form::add, 2);
  }
}

void decode_product(Emitter& e) {
  if (e.which({"f32", "f64", "f32x2"})) return decode_float(e);
  const Type type = e.type();
  const std::size_t half = e.which({"lo", "hi", "wide"}).value_or(low);
  const Type result{type.kind, half == whole ? 2 * type.bytes : type.bytes};
  const bool is_24 = e.opcode() == Opcode::mul24 || e.opcode() == Opcode::mad24;
  const Handler product = is_24 ? multiply24(type, half) : multiply(type, half);
  const u64 factor = e.is_literal(2) ? e.operand(2).value : 0;
  if (e.opcode() == Opcode::mul && half == whole && type.bytes == 4 &&
      std::has_single_bit(factor) && factor > 1 && factor < 1U << 31) {
    e.compute(scale_index(type), e.out(0, result),
              {e.in(1, type), e.constant(std::countr_zero(factor))})
        .set_form(Form::scale, 2);
  } else if (e.opcode() == Opcode::mul || e.opcode() == Opcode::mul24) {
    Op& op = e.compute_all(product, result, type);
    op.masking = Masking::by_zero;
    if (!is_24 && half == low && !type.is_wide()) op.set_form(Form::multiply, 2);
  } else if (e.opcode() == Opcode::mad && half == low && type.bytes == 4 && !e.has("cc")) {
    e.compute_all(lanewise([](u32 a, u32 b, u32 c) { return a * b + c; }), type, type)
        .set_form(Form::multiply_add, 3);
  } else {
    const RegisterRef term = e.computed(product, result, {e.in(1, type), e.in(2, type)});
    if (e.opcode() == Opcode::madc || e.has("cc"))
      return add_with_carry(e, result, term, e.in(3, result), false);
    e.compute(add(result), e.out(0, result), {term, e.in(3, result)});
  }
}

void decode_simple(Emitter& e) {
  if (e.has("f32") || e.has("f64")) return decode_float(e);
  if (decode_halves(e)) return;
  Op& op = e.compute_all(simple_operation(e.opcode(), e.type()), e.type(), e.type());
  if (e.opcode() == Opcode::min && !e.type().is_wide()) op.set_form(Form::min, 2);
  if (e.opcode() == Opcode::max && !e.type().is_wide()) op.set_form(Form::max, 2);
  if (e.has("relu")) {
    e.compute(simple_operation(Opcode::max, e.type()), e.out(0, kWord),
              {e.out(0, kWord), e.constant(0)});
  }
}

void decode_dot_product(Emitter& e) {
  const u32 options =
      (e.type(0).is_signed() ? a_signed : 0U) | (e.type(1).is_signed() ? b_signed : 0U) |
      (e.opcode() == Opcode::dp2a ? halves : 0U) | (e.which({"lo", "hi"}) == 1 ? upper : 0U);
  const Handler dot = lane_by_lane([](u32 a, u32 b, u32 c, u32 how) {
    const u32 bits = (how & halves) != 0 ? 16 : 8;
    for (u32 i = 0; i < 32 / bits; ++i) {
      c += static_cast<u32>(field(a, i, bits, (how & a_signed) != 0) *
                            field(b, i + ((how & upper) != 0 ? 2 : 0), 8, (how & b_signed) != 0));
    }
    return c;
  });
  e.compute(dot, e.out(0, kWord),
            {e.in(1, kWord), e.in(2, kWord), e.in(3, kWord), e.constant(options)});
}

void decode_packed_difference(Emitter& e) {
  const bool is_signed_result = e.type(0).is_signed();
  const u32 options = (e.type(1).is_signed() ? a_signed : 0U) |
                      (e.type(2).is_signed() ? b_signed : 0U) |
                      (e.opcode() == Opcode::vabsdiff2 ? halves : 0U) | (e.has("add") ? sums : 0U) |
                      (is_signed_result && e.has("sat") ? saturates : 0U);
  e.has("sat");  // an unsigned difference always fits
  const Handler difference = lane_by_lane([](u32 a, u32 b, u32 c, u32 how) {
    const u32 bits = (how & halves) != 0 ? 16 : 8;
    const u32 largest = (1U << ((how & saturates) != 0 ? bits - 1 : bits)) - 1;
    u32 packed = 0;
    for (u32 i = 0; i < 32 / bits; ++i) {
      const auto gap = static_cast<u32>(std::abs(field(a, i, bits, (how & a_signed) != 0) -
                                                 field(b, i, bits, (how & b_signed) != 0)));
      c += gap;
      packed |= std::min(gap, largest) << i * bits;
    }
    return (how & sums) != 0 ? c : packed;
  });
  e.compute(difference, e.out(0, kWord),
            {e.in(1, kWord), e.in(2, kWord), e.in(3, kWord), e.constant(options)});
}

}  // namespace warplab::sim
