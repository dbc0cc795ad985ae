// The declaration of the function that a student writes, as far as its parameters are numbers and
// arrays.
#pragma once

#include <string>
#include <vector>

namespace warplab {

enum class ValueType { f16, bf16, f32, f64, i8, u8, i16, u16, i32, u32, i64, u64, boolean };

inline bool is_floating(ValueType type) { return type <= ValueType::f64; }

struct FunctionParameter {
  std::string name{};
  ValueType type = ValueType::i32;  // of the number, or of the array's elements
  std::string type_name{};          // as it is written, without const
  bool is_array = false;
  bool is_const = false;

  bool is_whole_number() const {
    return !is_array && !is_floating(type) && type != ValueType::boolean;
  }
};

struct Signature {
  std::string text{};  // on one line
  std::string name{};
  std::vector<FunctionParameter> parameters{};

  // The lines that declare the types which it uses.
  std::string includes() const;
};

// Throws UsageError, naming the part that it cannot read.
Signature parse_signature(const std::string& text);

}  // namespace warplab
