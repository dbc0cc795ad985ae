#include "harness/course/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>

#include "harness/support/errors.hpp"

namespace warplab {
namespace {

constexpr std::size_t kLongestSignature = 2000;

const std::map<std::string, ValueType>& value_types() {
  using enum ValueType;
  static const std::map<std::string, ValueType> types{{"half", f16},
                                                      {"__half", f16},
                                                      {"nv_bfloat16", bf16},
                                                      {"__nv_bfloat16", bf16},
                                                      {"float", f32},
                                                      {"double", f64},
                                                      {"char", i8},
                                                      {"signed char", i8},
                                                      {"int8_t", i8},
                                                      {"unsigned char", u8},
                                                      {"uint8_t", u8},
                                                      {"short", i16},
                                                      {"int16_t", i16},
                                                      {"unsigned short", u16},
                                                      {"uint16_t", u16},
                                                      {"int", i32},
                                                      {"int32_t", i32},
                                                      {"unsigned", u32},
                                                      {"unsigned int", u32},
                                                      {"uint32_t", u32},
                                                      {"long", i64},
                                                      {"long int", i64},
                                                      {"long long", i64},
                                                      {"long long int", i64},
                                                      {"int64_t", i64},
                                                      {"ptrdiff_t", i64},
                                                      {"unsigned long", u64},
                                                      {"unsigned long int", u64},
                                                      {"unsigned long long", u64},
                                                      {"unsigned long long int", u64},
                                                      {"uint64_t", u64},
                                                      {"size_t", u64},
                                                      {"bool", boolean}};
  return types;
}

FunctionParameter parse_parameter(const std::string& text) {
  static const std::regex word(R"((?:std::)?(\w+)|\[\s*\]|\S)");
  FunctionParameter parameter;
  int stars = 0;
  std::vector<std::string> words;
  for (std::sregex_iterator one(text.begin(), text.end(), word), end; one != end; ++one) {
    const std::string token = (*one)[1].matched ? one->str(1) : one->str();
    if (token == "*" || (token.starts_with('[') && token.ends_with(']'))) {
      ++stars;
    } else if (token == "const") {
      parameter.is_const |= stars == 0;
    } else if (!token.starts_with("__restrict")) {
      words.push_back(token);
    }
  }
  for (std::size_t i = 0; i + 1 < words.size(); ++i)
    parameter.type_name += (i > 0 ? " " : "") + words[i];
  const auto type = value_types().find(parameter.type_name);
  if (type == value_types().end() || stars > 1)
    throw UsageError(
        fmt::format("the parameter `{}` is neither a number nor an array of numbers. Write each "
                    "with a plain type and a "
                    "name, as in `const float* in, size_t n`",
                    text.substr(std::min(text.find_first_not_of(' '), text.size()))));
  parameter.name = words.back();
  parameter.type = type->second;
  parameter.is_array = stars == 1;
  return parameter;
}

}  // namespace

std::string Signature::includes() const {
  const auto uses = [&](ValueType type) {
    return std::ranges::count(parameters, type, &FunctionParameter::type) > 0;
  };
  return fmt::format("{}{}#include <cstddef>\n#include <cstdint>\n",
                     uses(ValueType::bf16) ? "#include <cuda_bf16.h>\n" : "",
                     uses(ValueType::f16) ? "#include <cuda_fp16.h>\n" : "");
}

Signature parse_signature(const std::string& text) {
  static const std::regex declaration(
      R"( ?((?:extern "C" )?(?:__host__ )?(.*?) ?\b(\w+) ?\((.*)\)) ?;? ?)");
  std::smatch parts;
  const std::string line =
      text.size() > kLongestSignature ? "" : std::regex_replace(text, std::regex(R"(\s+)"), " ");
  if (!std::regex_match(line, parts, declaration))
    throw UsageError(
        "expected a function's signature, such as `void scale(const float* in, float* out, size_t "
        "n)`");
  if (parts[2] != "void" && parts[2] != "cudaError_t")
    throw UsageError(
        fmt::format("{} is declared as `{}`. It must be a plain function that returns void, and "
                    "writes its result to an "
                    "array in device memory",
                    parts.str(3), parts.str(2)));
  Signature signature{.text = std::regex_replace(parts.str(1), std::regex("__host__ "), ""),
                      .name = parts[3]};
  std::istringstream list(parts[4]);
  for (std::string parameter; std::getline(list, parameter, ',');)
    signature.parameters.push_back(parse_parameter(parameter));
  return signature;
}

}  // namespace warplab
