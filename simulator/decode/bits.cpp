// Logic, shifts and the other instructions that work on bits.
#include <algorithm>

#include "simulator/decode/by_type.hpp"

namespace warplab::sim {
namespace {

bool decode_logic(Emitter& e) {
  const std::string& opcode = e.opcode();
  if (opcode != "and" && opcode != "or" && opcode != "xor" && opcode != "not" && opcode != "cnot") {
    return false;
  }
  const Type type = e.type();
  const Handler handler = by_unsigned(type, [&]<class T>(T) {
    if (opcode == "and") return lanewise([](T a, T b) { return T(a & b); });
    if (opcode == "or") return lanewise([](T a, T b) { return T(a | b); });
    if (opcode == "xor") return lanewise([](T a, T b) { return T(a ^ b); });
    if (opcode == "not" && type.kind != 'p') return lanewise([](T a) { return T(~a); });
    return lanewise([](T a) { return T(a == 0); });
  });
  e.compute_all(handler, type, type).masking = opcode == "and" ? Masking::by_zero
                                               : opcode == "or" && type.kind == 'p'
                                                   ? Masking::by_ones
                                                   : Masking::none;
  return true;
}

// A shift by the width or more gives 0, or all sign bits.
Handler shift(Type type, bool is_left) {
  return by_integer(type, [=]<class T>(T) {
    if (is_left) return lanewise([](T a, u32 n) { return n < kBits<T> ? T(a << n) : T(0); });
    if constexpr (std::is_signed_v<T>) {
      return lanewise([](T a, u32 n) { return T(a >> std::min(n, kBits<T> - 1)); });
    } else {
      return lanewise([](T a, u32 n) { return n < kBits<T> ? T(a >> n) : T(0); });
    }
  });
}

Handler funnel_shift(bool is_left, bool clamps) {
  if (clamps) {
    return is_left ? lanewise([](u32 a, u32 b, u32 n) {
      return u32((u64{b} << 32 | a) << std::min(n, 32U) >> 32);
    })
                   : lanewise([](u32 a, u32 b, u32 n) {
                       return u32((u64{b} << 32 | a) >> std::min(n, 32U));
                     });
  }
  return is_left
             ? lanewise([](u32 a, u32 b, u32 n) { return b << (n & 31) | a >> 1 >> (~n & 31); })
             : lanewise([](u32 a, u32 b, u32 n) { return a >> (n & 31) | b << 1 << (~n & 31); });
}

template <class T>
T low_bits(u32 count) {
  return count >= kBits<T> ? T(~T{0}) : T((T{1} << count) - 1);
}

Handler extract_field(Type type) {
  return by_integer(type, []<class T>(T) {
    return lanewise([](T a, u32 position, u32 length) {
      using U = std::make_unsigned_t<T>;
      position &= 0xff;
      length &= 0xff;
      const u32 inside = position < kBits<T> ? std::min(length, kBits<T> - position) : 0;
      const U field = inside == 0 ? U{0} : U(U(a) >> position & low_bits<U>(inside));
      const bool is_negative = std::is_signed_v<T> && length != 0 &&
                               (U(a) >> std::min(position + length - 1, kBits<T> - 1) & 1) != 0;
      return T(is_negative ? field | U(~low_bits<U>(inside)) : field);
    });
  });
}

Handler insert_field(Type type) {
  return by_unsigned(type, []<class T>(T) {
    return lanewise([](T field, T into, u32 position, u32 length) {
      position &= 0xff;
      if (position >= kBits<T>) return into;
      const T mask = T(low_bits<T>(length & 0xff) << position);
      return T((into & ~mask) | (field << position & mask));
    });
  });
}

Handler find_top_bit(Type type, bool as_shift) {
  return by_integer(type, [=]<class T>(T) {
    static constexpr auto kZeros = [](T a) {
      return static_cast<u32>(
          std::countl_zero(std::make_unsigned_t<T>(std::cmp_less(a, 0) ? ~a : a)));
    };
    return as_shift ? lanewise([](T a) { return kZeros(a) == kBits<T> ? ~0U : kZeros(a); })
                    : lanewise([](T a) { return kBits<T> - 1 - kZeros(a); });
  });
}

u32 permute(u32 a, u32 b, u32 selector) {
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    const u32 choice = selector >> 4 * i;
    const u32 byte = (u64{b} << 32 | a) >> 8 * (choice & 7) & 0xff;
    result |= ((choice & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (u32 entry = 0; entry < 8; ++entry) {
    const u32 matches =
        ((entry & 4) != 0 ? a : ~a) & ((entry & 2) != 0 ? b : ~b) & ((entry & 1) != 0 ? c : ~c);
    result |= matches & (0 - (table >> entry & 1));
  }
  return result;
}

// The position of the n-th set bit, counted up or down from `base`.
u32 find_nth(u32 mask, u32 base, s32 n) {
  if (n == 0) return base < 32 && has_lane(mask, base) ? base : ~0U;
  s64 left = std::abs(s64{n});
  for (u32 at = base; at<32; at += n> 0 ? 1U : ~0U) {
    if (has_lane(mask, at) && --left == 0) return at;
  }
  return ~0U;
}

Handler unary(const std::string& opcode, Type type) {
  return by_unsigned(type, [&]<class T>(T) {
    if (opcode == "popc") return lanewise([](T a) { return std::popcount(a); });
    if (opcode == "clz") return lanewise([](T a) { return std::countl_zero(a); });
    return lanewise([](T a) {
      T reversed = 0;
      for (u32 bit = 0; bit < kBits<T>; ++bit)
        reversed |= T((a >> bit & 1) << (kBits<T> - 1 - bit));
      return reversed;
    });
  });
}

Handler on_words(Emitter& e) {
  const std::string& opcode = e.opcode();
  if (opcode == "shf")
    return funnel_shift(e.which({"l", "r"}) == 0, e.which({"wrap", "clamp"}) == 1);
  if (opcode == "prmt") return lanewise([](u32 a, u32 b, u32 c) { return permute(a, b, c); });
  if (opcode == "lop3")
    return lanewise([](u32 a, u32 b, u32 c, u32 t) { return look_up(a, b, c, t); });
  if (opcode == "fns") return lanewise([](u32 a, u32 b, s32 c) { return find_nth(a, b, c); });
  if (opcode == "bmsk" && e.has("clamp")) {
    return lanewise([](u32 position, u32 count) {
      return position < 32 ? low_bits<u32>(count) << position : 0;
    });
  }
  return nullptr;
}

}  // namespace

bool decode_bits(Emitter& e) {
  const std::string& opcode = e.opcode();
  if (decode_logic(e)) return true;
  if (opcode == "shl" || opcode == "shr") {
    e.compute(shift(e.type(), opcode == "shl"), e.out(0, e.type()),
              {e.in(1, e.type()), e.in(2, kWord)});
  } else if (opcode == "bfe") {
    e.compute(extract_field(e.type()), e.out(0, e.type()),
              {e.in(1, e.type()), e.in(2, kWord), e.in(3, kWord)});
  } else if (opcode == "bfi") {
    e.compute(insert_field(e.type()), e.out(0, e.type()),
              {e.in(1, e.type()), e.in(2, e.type()), e.in(3, kWord), e.in(4, kWord)});
  } else if (opcode == "bfind") {
    e.compute_all(find_top_bit(e.type(), e.has("shiftamt")), kWord, e.type());
  } else if (opcode == "popc" || opcode == "clz" || opcode == "brev") {
    e.compute_all(unary(opcode, e.type()), opcode == "brev" ? e.type() : kWord, e.type());
  } else if (const Handler handler = on_words(e)) {
    e.compute_all(handler, e.type(), kWord);
  } else {
    return false;
  }
  return true;
}

}  // namespace warplab::sim
