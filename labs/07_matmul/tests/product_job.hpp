// The job of all three exercises: c = a b, with m x k and k x n elements.
#pragma once

#include <cmath>

#include "harness/job/job.hpp"
#include "projection.hpp"

namespace warplab {

struct ProductForm {
  Pattern pattern = kRandomFloats;
  bool is_b_transposed = false;
  double rounding = 0x1p-24;  // the most by which one operation is off, as a share of its result
};

// However a sum of k products is ordered, a term is rounded at most k times. So the error is at
// most k u / (1 - k u) of the terms' sizes. With a small k that refuses a lower precision, and with
// every k here it is less than a usual term.
template <class T>
void product_job(Job& job, const ProductForm& form) {
  const std::size_t m = job.size()["m"];
  const std::size_t n = job.size()["n"];
  const std::size_t k = job.size()["k"];
  const auto a = job.input<T>("a", m * k, form.pattern);
  const auto b = job.input<T>("b", k * n, form.pattern);
  const double roundings = static_cast<double>(k) * form.rounding;
  const double error = roundings / (1 - roundings);
  const auto left = [=](std::size_t row, std::size_t step) -> double {
    return static_cast<float>(a[row * k + step]);
  };
  const auto right = [=](std::size_t step, std::size_t column) -> double {
    return static_cast<float>(b[form.is_b_transposed ? column * k + step : step * n + column]);
  };
  job.output<float>("c", m * n, each_element([=](std::size_t i) {
                      Expected cell;
                      for (std::size_t step = 0; step < k; ++step) {
                        const double term = left(i / n, step) * right(step, i % n);
                        cell.value += term;
                        cell.tolerance += error * std::abs(term);
                      }
                      return cell;
                    }));
  job.screen("c", projection_of({m, n, k, left, right, error}));
}

}  // namespace warplab
