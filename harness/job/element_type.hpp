// How to read the elements of a buffer.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace warplab {

struct ElementType {
  std::size_t bytes = 1;
  bool is_integer = true;
  double (*read)(const std::uint8_t* element) = nullptr;
};

// For any number, and for a class that converts to float, such as CUDA's `half`.
template <class T>
ElementType element_type_of() {
  return {sizeof(T), std::is_integral_v<T>, [](const std::uint8_t* element) {
            T value;
            std::memcpy(static_cast<void*>(&value), element, sizeof value);
            return static_cast<double>(
                static_cast<std::conditional_t<std::is_arithmetic_v<T>, T, float>>(value));
          }};
}

}  // namespace warplab
