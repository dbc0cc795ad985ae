// Turns a function of one lane's values into a handler for a whole warp, in a loop that the
// compiler can vectorise.
#pragma once

#include <cfenv>
#include <cmath>
#include <type_traits>
#include <utility>

#include "simulator/core/threads.hpp"

namespace warplab::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

// The card's float arithmetic gives this one NaN, whatever went in.
inline constexpr u32 kFloatNan = 0x7fffffff;

template <class T>
T from_bits(u64 bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<u32>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
auto to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::isnan(value) ? kFloatNan : std::bit_cast<u32>(value);
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<u64>(value);
  } else {
    return static_cast<u32>(value);
  }
}

namespace detail {

template <class T>
T lane_of(const Row* rows, unsigned lane) {
  if constexpr (sizeof(T) == 8) {
    return from_bits<T>(u64{rows[1][lane]} << 32 | rows[0][lane]);
  } else {
    return from_bits<T>(rows[0][lane]);
  }
}

template <class Function, class Result, class... Inputs, std::size_t... I>
void run_lanes(const Step& step, std::index_sequence<I...> /*indices*/) {
  const std::array<const Row*, sizeof...(I)> in{step.rows(step.op->in[I])...};
  Row low;
  Row high;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const auto bits = to_bits(Function{}(lane_of<Inputs>(in[I], lane)...));
    low[lane] = static_cast<u32>(bits);
    if constexpr (sizeof(Result) == 8) high[lane] = static_cast<u32>(bits >> 32);
  }
  Row* const out = step.rows(step.op->out[0]);
  assign(out[0], low, step.mask);
  if constexpr (sizeof(Result) == 8) assign(out[1], high, step.mask);
}

template <class Function, class Result, class... Inputs>
Handler handler_of(Result (Function::* /*call*/)(Inputs...) const) {
  return [](const Step& step) {
    run_lanes<Function, Result, Inputs...>(step, std::index_sequence_for<Inputs...>{});
  };
}

}  // namespace detail

// The function must be safe on any values: it also runs on the junk in idle lanes.
template <class Function>
Handler lanewise(Function /*function*/) {
  return detail::handler_of(&Function::operator());
}

// As lanewise, under the rounding mode in the op's immediate. 0 is FE_TONEAREST.
template <class Function>
Handler rounded(Function /*function*/) {
  return [](const Step& step) {
    static const Handler plain = lanewise(Function{});
    if (step.op->immediate == FE_TONEAREST) return plain(step);
    std::fesetround(static_cast<int>(step.op->immediate));
    plain(step);
    std::fesetround(FE_TONEAREST);
  };
}

}  // namespace warplab::sim
