// Looks at every cell of a product for a 32nd of the work of computing it.
//
// Give 32 neighbouring columns random signs, and add them up, in b and in c alike. The product of a
// and b's sums must then be c's sums. A wrong cell shows unless others cancel it by chance.
#pragma once

#include <cmath>

#include "harness/job/job.hpp"

namespace warplab {

struct Factors {
  std::size_t m, n, k;
  std::function<double(std::size_t row, std::size_t step)> a;
  std::function<double(std::size_t step, std::size_t column)> b;
  double error;  // that a cell may have, as a share of its terms' sizes
};

inline Screen projection_of(const Factors& product) {
  return [product](const Bytes& output, std::uint64_t seed) -> std::optional<std::size_t> {
    const auto [m, n, k] = std::tuple(product.m, product.n, product.k);
    const std::size_t width = SpotChecks().elements;
    const std::size_t groups = (n + width - 1) / width;
    std::vector<double> signs(n);
    std::vector<Expected> of_b(k * groups);
    for (std::size_t column = 0; column < n; ++column) {
      signs[column] = scramble(seed + column) % 2 == 0 ? 1 : -1;
      for (std::size_t step = 0; step < k; ++step) {
        const double value = product.b(step, column);
        of_b[step * groups + column / width].value += signs[column] * value;
        of_b[step * groups + column / width].tolerance += product.error * std::abs(value);
      }
    }
    std::vector<float> cells(n);
    for (std::size_t row = 0; row < m; ++row) {
      std::vector<Expected> rests(groups);
      for (std::size_t step = 0; step < k; ++step) {
        const double value = product.a(row, step);
        for (std::size_t group = 0; group < groups; ++group) {
          rests[group].value += value * of_b[step * groups + group].value;
          rests[group].tolerance += std::abs(value) * of_b[step * groups + group].tolerance;
        }
      }
      std::memcpy(cells.data(), &output[row * n * sizeof(float)], n * sizeof(float));
      for (std::size_t column = 0; column < n; ++column)
        rests[column / width].value -= signs[column] * cells[column];
      for (std::size_t group = 0; group < groups; ++group) {
        const bool agrees = std::abs(rests[group].value) <= rests[group].tolerance;  // not for NaN
        if (!agrees) return row * n + group * width;
      }
    }
    return std::nullopt;
  };
}

}  // namespace warplab
