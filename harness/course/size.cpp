#include "harness/course/size.hpp"

#include <fmt/format.h>

#include "harness/support/errors.hpp"

namespace warplab {

std::uint64_t Size::operator[](std::string_view name) const {
  for (const auto& [key, value] : values) {
    if (key == name) return value;
  }
  throw UsageError(fmt::format("lab.yaml: the size '{}' needs a value for '{}'", describe(), name));
}

std::string Size::describe() const {
  std::string text;
  for (const auto& [name, value] : values) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
  }
  return sms == 0 ? text : fmt::format("{}, {} = {}", text, kNameOfSms, sms);
}

}  // namespace warplab
