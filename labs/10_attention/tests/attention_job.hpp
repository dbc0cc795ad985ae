// The job of both exercises: each query's average of the values, weighted by the softmax of its
// scores.
#pragma once

#include <cuda_fp16.h>

#include <cmath>

#include "harness/job/job.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warplab {

inline constexpr std::size_t kDepth = 64;

struct AttentionForm {
  Pattern pattern = kRandomFloats;
  Pattern sharp_queries{};  // 64 times as large, so that the exponential of a score overflows
  bool is_causal = false;
  double error =
      0;  // that the weights and their sum may have, as a share, apart from the scores' own
};

template <class T>
std::vector<float> rows_as_floats(const Values<T>& values, std::size_t first, std::size_t rows) {
  std::vector<T> elements = values.slice(first * kDepth, rows * kDepth);
  if constexpr (std::is_same_v<T, float>) {
    return elements;
  } else {
    std::vector<float> floats(elements.size());
    std::ranges::transform(elements, floats.begin(),
                           [](__half_raw one) { return sim::from_half(one.x); });
    return floats;
  }
}

// The keys and the values of one head.
class Head {
 public:
  Head(const std::vector<float>& keys, std::vector<float> values)
      : tokens_(keys.size() / kDepth), keys_(keys.size()), values_(std::move(values)) {
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys_[i % kDepth * tokens_ + i / kDepth] = keys[i];
  }

  // Over the first `seen` tokens.
  std::array<Expected, kDepth> attend(const std::vector<float>& query, std::size_t seen,
                                      double error) const {
    std::vector<double> scores(seen);
    double query_size = 0;
    for (std::size_t d = 0; d < kDepth; ++d) {
      const double scaled = query[d] / 8.0;
      query_size += std::abs(scaled);
      for (std::size_t j = 0; j < seen; ++j) scores[j] += scaled * keys_[d * tokens_ + j];
    }
    const double largest = std::ranges::max(scores);
    std::array<double, kDepth> sums{};
    double total = 0;
    for (std::size_t j = 0; j < seen; ++j) {
      const double weight = std::exp(scores[j] - largest);
      total += weight;
      for (std::size_t d = 0; d < kDepth; ++d) sums[d] += weight * values_[j * kDepth + d];
    }
    // No element of a key or a value is above 2. A score's roundings fall either way, so together
    // they stay far below 16 of its terms' sizes.
    const double tolerance = 2 * (error + 16 * 0x1p-24 * 2 * query_size);
    std::array<Expected, kDepth> row;
    for (std::size_t d = 0; d < kDepth; ++d) row[d] = {sums[d] / total, tolerance};
    return row;
  }

 private:
  std::size_t tokens_;
  std::vector<float> keys_;  // transposed, so that the loop over them is vectorised
  std::vector<float> values_;
};

template <class T>
void add_attention(Job& job, const AttentionForm& form) {
  const std::size_t tokens = job.size()["tokens"];
  const std::size_t elements = job.size()["heads"] * tokens * kDepth;
  const auto q =
      job.input<T>("q", elements, job.size()["sharp"] != 0 ? form.sharp_queries : form.pattern);
  const auto k = job.input<T>("k", elements, form.pattern);
  const auto v = job.input<T>("v", elements, form.pattern);
  job.spot_checks.windows = 16;
  job.output<T>("out", elements, [=](std::size_t first, std::size_t count) {
    std::vector<Expected> cells;
    sim::call_vectorised([&] {
      std::optional<Head> head;
      for (std::size_t row = first / kDepth; row * kDepth < first + count; ++row) {
        const std::size_t start = row - row % tokens;
        if (!head || row == start)
          head.emplace(rows_as_floats(k, start, tokens), rows_as_floats(v, start, tokens));
        const auto made = head->attend(rows_as_floats(q, row, 1),
                                       form.is_causal ? row - start + 1 : tokens, form.error);
        cells.insert(cells.end(), made.begin() + (cells.empty() ? first % kDepth : 0), made.end());
      }
    });
    cells.resize(count);
    return cells;
  });
}

}  // namespace warplab
