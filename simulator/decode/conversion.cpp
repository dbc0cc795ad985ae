// cvt, between every pair of integer and floating types.
#include <algorithm>
#include <cmath>
#include <limits>

#include "simulator/decode/by_type.hpp"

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

// Without saturation, it is enough to extend the source and keep the bits that the result has.
void convert_integer(Emitter& e, Type to, Type from, Slot result) {
  const Slot source = e.in(1, from);
  const Handler extend = by_any_integer(from, [&]<class T>(T) {
    return result.is_wide || e.has("sat") ? lanewise([](T a) { return static_cast<s64>(a); })
                                          : lanewise([](T a) { return static_cast<s32>(a); });
  });
  if (e.has("sat")) {
    const Handler clamp = by_any_integer(to, []<class T>(T) {
      return lanewise([](s64 a, u32 is_signed) {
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
    e.compute(extend, result, {source});
  }
}

// A narrow result in a wider register is extended to fill it.
void fill_register(Emitter& e, Type type, Slot result) {
  if (type.bytes >= (result.is_wide ? 8 : 4)) return;
  const Handler extend = by_any_integer(type, [&]<class T>(T) {
    return result.is_wide ? lanewise([](T a) { return static_cast<s64>(a); })
                          : lanewise([](T a) { return static_cast<s32>(a); });
  });
  e.compute(extend, result, {result});
}

Handler float_conversion(Emitter& e, Type to, Type from) {
  if (!from.is_float()) {
    return by_any_integer(from, [&]<class F>(F) {
      return by_float(to,
                      []<class T>(T) { return rounded([](F a) { return static_cast<T>(a); }); });
    });
  }
  return by_float(from, [&]<class F>(F) {
    if (!to.is_float()) {
      return by_any_integer(
          to, []<class T>(T) { return rounded([](F a) { return float_to_integer<T>(a); }); });
    }
    if (e.which({"rni", "rzi", "rmi", "rpi"}))
      return rounded([](F a) { return std::nearbyint(a); });
    if (to.bytes == from.bytes) return lanewise([](F a) { return a; });
    if (to.is_wide()) return lanewise([](F a) { return double{a}; });
    // Narrowing keeps the top of a NaN's payload, so the result goes out as bits.
    return rounded([](F a) { return std::bit_cast<u32>(static_cast<float>(a)); });
  });
}

}  // namespace

bool decode_conversion(Emitter& e) {
  if (e.opcode() != "cvt") return false;
  const Type to = e.type(0);
  const Type from = e.type(1);
  const Slot result = e.out(0, to);
  if (!to.is_float() && !from.is_float()) {
    convert_integer(e, to, from, result);
  } else {
    const Slot source = flushed(e, e.in(1, from), from);
    e.compute(float_conversion(e, to, from), result, {source}).immediate =
        static_cast<u64>(rounding_mode(e));
  }
  if (to.is_float()) {
    finish_float(e, result, to);
  } else {
    e.has("sat");  // from a float, it always saturates
    fill_register(e, to, result);
  }
  return true;
}

}  // namespace warplab::sim
