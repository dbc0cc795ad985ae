// What an output must hold.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "harness/job/element_type.hpp"
#include "simulator/isa/vectorised.hpp"

namespace warplab {

// A double holds every element exactly, but for integers beyond 2^53.
struct Expected {
  double value = 0;
  double tolerance = 0;

  bool accepts(double actual) const { return std::abs(actual - value) <= tolerance; }  // never NaN
};

// Gives the right values of `count` elements from `first` on. A large output is asked for in
// pieces, by several threads at once.
class Oracle {
 public:
  Oracle() = default;

  template <class Function>
  requires(!std::is_same_v<Function, Oracle> &&
           std::is_invocable_r_v<std::vector<Expected>, Function&, std::size_t, std::size_t>)
      Oracle(Function values)
      : values_(std::move(values)) {}

  // For elements that must be exact. `fill(first, elements)` sets a std::span<T> to the right ones.
  // Its loops are compiled for this machine's widest vectors, and no doubles are made of them.
  template <class T, class Fill>
  static Oracle exactly(const Fill& fill) {
    const auto compute = [fill](std::size_t first, std::size_t count) {
      auto elements = std::make_unique_for_overwrite<T[]>(count);  // NOLINT(*-avoid-c-arrays)
      sim::call_vectorised([&] { fill(first, std::span<T>(elements.get(), count)); });
      return elements;
    };
    Oracle oracle = [compute](std::size_t first, std::size_t count) {
      const auto elements = compute(first, count);
      std::vector<Expected> values(count);
      for (std::size_t i = 0; i < count; ++i) values[i].value = static_cast<double>(elements[i]);
      return values;
    };
    oracle.has_same_bits_ = [compute](std::size_t first, std::span<const std::uint8_t> actual,
                                      ElementType type) {
      return type.read == element_type_of<T>().read &&
             std::memcmp(compute(first, actual.size() / sizeof(T)).get(), actual.data(),
                         actual.size()) == 0;
    };
    return oracle;
  }

  explicit operator bool() const { return static_cast<bool>(values_); }

  std::vector<Expected> operator()(std::size_t first, std::size_t count) const {
    return values_(first, count);
  }

  // A quick way to accept elements. If it says no, only their values can tell.
  bool has_same_bits(std::size_t first, std::span<const std::uint8_t> actual,
                     ElementType type) const {
    return has_same_bits_ && has_same_bits_(first, actual, type);
  }

 private:
  std::function<std::vector<Expected>(std::size_t, std::size_t)> values_;
  std::function<bool(std::size_t, std::span<const std::uint8_t>, ElementType)> has_same_bits_;
};

// The oracle for outputs whose elements are computed one by one.
template <class Function>
Oracle each_element(const Function& value_at) {
  using Value = std::remove_cvref_t<decltype(value_at(std::size_t{}))>;
  if constexpr (std::is_arithmetic_v<Value>) {
    return Oracle::exactly<Value>([value_at](std::size_t first, std::span<Value> elements) {
      for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = value_at(first + i);
    });
  } else {
    return [value_at](std::size_t first, std::size_t count) {
      std::vector<Expected> values(count);
      for (std::size_t i = 0; i < count; ++i) {
        if constexpr (std::is_same_v<Value, Expected>) {
          values[i] = value_at(first + i);
        } else {
          values[i].value = value_at(first + i);
        }
      }
      return values;
    };
  }
}

}  // namespace warplab
