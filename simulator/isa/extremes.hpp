// The minimum and the maximum as a card has them: a NaN loses to a number, and -0 is below +0.
#pragma once

#include <cmath>

namespace warplab::sim {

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

}  // namespace warplab::sim
