// cvt, between every pair of integer and floating types.
#include <algorithm>
#include <cmath>
#include <limits>

#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

template <class Make>
Handler by_any_integer(Type type, Make make) {
  if (type.bytes == 1) return type.is_signed() ? make(s8{}) : make(u8{});
  return by_integer(type, make);
}

template <class To, class From>
To float_to_integer(From value) {
  using Limits = std::numeric_limits<To>;
  // What a card gives for NaN depends on the widths.
  if (std::isnan(value))
    return sizeof(To) == 8 || sizeof(From) == 8 ? To(u64{1} << (kBits<To> - 1)) : To(0);
  const long double whole = std::nearbyint(value);
  return whole <= Limits::min()   ? Limits::min()
         : whole >= Limits::max() ? Limits::max()
                                  : To(whole);
}

Handler extension(Type from, bool to_wide) {
  if (from.is_wide()) return copy_of(to_wide);
  const auto make = [=]<class T>(T) {
    if (!to_wide) return lanewise([](T a) { return static_cast<s32>(a); });
    return lanewise([](T a) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
      const auto low = static_cast<s32>(a);
      return Halves{static_cast<u32>(low), std::is_signed_v<T> ? static_cast<u32>(low >> 31) : 0};
    });
  };
  if (from.is_signed())
    return from.bytes == 1 ? make(s8{}) : from.bytes == 2 ? make(s16{}) : make(s32{});
  return from.bytes == 1 ? make(u8{}) : from.bytes == 2 ? make(u16{}) : make(u32{});
}

// Without saturation, it is enough to extend the source and keep the bits that the result has.
void convert_integer(Emitter& e, Type to, Type from, RegisterRef result) {
  const RegisterRef source = e.in(1, from);
  const Handler extend = extension(from, result.is_wide || e.has("sat"));
  if (e.has("sat")) {
    const Handler clamp = by_any_integer(to, []<class T>(T) {
      return lane_by_lane([](s64 a, u32 is_signed) {
        using Limits = std::numeric_limits<T>;
        if (a < 0 && is_signed == 0)
          return sizeof(T) == 8 && !Limits::is_signed ? T(a) : Limits::max();
        return std::cmp_less(a, Limits::min())      ? Limits::min()
               : std::cmp_greater(a, Limits::max()) ? Limits::max()
                                                    : T(a);
      });
    });
    e.compute(clamp, result,
              {e.computed(extend, kDoubleWord, {source}), e.constant(from.is_signed() ? 1 : 0)});
  } else {
    Op& op = e.compute(extend, result, {source});
    op.set_form(result.is_wide && !from.is_wide() ? Form::widen : Form::copy, 1);
  }
}

Handler float_conversion(Emitter& e, Type to, Type from) {
  if (!from.is_float()) {
    if (from.bytes == 4 && from.is_signed() && !to.is_wide())
      return lanewise([](s32 a) { return static_cast<float>(a); });
    return by_any_integer(from, [&]<class F>(F) {
      return by_float(
          to, []<class T>(T) { return lane_by_lane([](F a) { return static_cast<T>(a); }); });
    });
  }
  return by_float(from, [&]<class F>(F) {
    if (!to.is_float()) {
      return by_any_integer(
          to, []<class T>(T) { return lane_by_lane([](F a) { return float_to_integer<T>(a); }); });
    }
    if (e.which({"rni", "rzi", "rmi", "rpi"}))
      return lane_by_lane([](F a) { return std::nearbyint(a); });
    if (to.bytes == from.bytes) return lane_by_lane([](F a) { return a; });
    if (to.is_wide()) return lane_by_lane([](F a) { return double{a}; });
    // Narrowing keeps the top of a NaN's payload, so the result goes out as bits.
    return lane_by_lane([](F a) { return std::bit_cast<u32>(static_cast<float>(a)); });
  });
}

// Clamps two integers, and shifts them into the third from below.
void decode_packing(Emitter& e) {
  const auto type = e.which({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  if (!type || !e.has("sat") || !e.has("s32")) e.unsupported();
  const bool has_rest = e.has("b32");
  const Handler pack = lane_by_lane([](s32 a, s32 b, u32 rest, Literal bits, Literal is_signed) {
    const u32 mask = (1U << bits) - 1;
    const s32 least = is_signed != 0 ? -(1 << (bits - 1)) : 0;
    const auto field = [&](s32 value) {
      return static_cast<u32>(std::clamp(value, least, least + static_cast<s32>(mask))) & mask;
    };
    return (rest << bits | field(a)) << bits | field(b);
  });
  e.compute(pack, e.out(0, kWord),
            {e.in(1, kWord), e.in(2, kWord), has_rest ? e.in(3, kWord) : e.constant(0),
             e.constant(2U << *type / 2), e.constant(*type % 2)});
}

}  // namespace

void fill_register(Emitter& e, Type type, RegisterRef result) {
  if (type.bytes < (result.is_wide ? 8 : 4))
    e.compute(extension(type, result.is_wide), result, {result.low()});
}

void convert(Emitter& e, RegisterRef result, Type to, RegisterRef source, Type from) {
  apply_rounding(e, e.compute(float_conversion(e, to, from), result, {source}));
  if (to.is_float()) return;
  e.has("sat");  // from a float, it always saturates
  fill_register(e, to, result);
}

void decode_conversion(Emitter& e) {
  if (e.has("pack")) return decode_packing(e);
  const Type to = e.type(0);
  const Type from = e.type(1);
  const RegisterRef result = e.out(0, to);
  if (!to.is_float() && !from.is_float()) {
    convert_integer(e, to, from, result);
    return fill_register(e, to, result);
  }
  convert(e, result, to, flushed(e, e.in(1, from), from), from);
  if (to.is_float()) finish_float(e, result, to);
}

}  // namespace warplab::sim
