// The job of all three exercises: c = a b, with m x k and k x n elements.
#pragma once

#include <cuda_fp16.h>

#include <cmath>

#include "harness/job/job.hpp"
#include "projection.hpp"

namespace warplab {

struct ProductForm {
  Pattern pattern = kRandomFloats;
  bool is_b_transposed = false;
  double rounding = 0x1p-24;  // the most by which one operation is off, as a share of its result
};

template <class T>
std::vector<float> floats_of(const Values<T>& values, std::size_t first, std::size_t count) {
  std::vector<T> elements(count);
  sim::call_vectorised([&] { values.copy(first, elements); });
  if constexpr (std::is_same_v<T, float>) {
    return elements;
  } else {
    // The host converts a half in software, which takes far longer than looking it up.
    static const std::vector<float> by_bits = [] {
      std::vector<float> table;
      for (unsigned bits = 0; bits <= 0xffff; ++bits)
        table.push_back(T(__half_raw{static_cast<unsigned short>(bits)}));
      return table;
    }();
    std::vector<float> floats(count);
    for (std::size_t i = 0; i < count; ++i) floats[i] = by_bits[__half_raw(elements[i]).x];
    return floats;
  }
}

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
  job.output<float>("c", m * n, [=](std::size_t first, std::size_t count) {
    std::vector<Expected> cells(count);
    for (std::size_t done = 0; done < count;) {
      const std::size_t column = (first + done) % n;
      const std::span<Expected> in_row(&cells[done], std::min(n - column, count - done));
      const std::vector<float> of_a = floats_of(a, (first + done) / n * k, k);
      const auto add = [&](std::size_t cell, std::size_t step, double of_b) {
        const double term = of_a[step] * of_b;
        in_row[cell].value += term;
        in_row[cell].tolerance += error * std::abs(term);
      };
      // Either way, b is read along its rows.
      for (std::size_t cell = 0; form.is_b_transposed && cell < in_row.size(); ++cell) {
        const std::vector<float> of_b = floats_of(b, (column + cell) * k, k);
        for (std::size_t step = 0; step < k; ++step) add(cell, step, of_b[step]);
      }
      for (std::size_t step = 0; !form.is_b_transposed && step < k; ++step) {
        const std::vector<float> of_b = floats_of(b, step * n + column, in_row.size());
        for (std::size_t cell = 0; cell < in_row.size(); ++cell) add(cell, step, of_b[cell]);
      }
      done += in_row.size();
    }
    return cells;
  });
  job.screen("c", projection_of({m, n, k, left, right, error}));
}

}  // namespace warplab
