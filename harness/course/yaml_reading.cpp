#include "harness/course/yaml_reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "harness/support/text.hpp"

namespace warplab::yaml {

YAML::Node parse_yaml(const std::string& text) {
  try {
    return YAML::Load(text);
  } catch (const YAML::ParserException& error) {
    // yaml-cpp only calls such a line illegal.
    const std::vector<std::string> lines = split_lines(text);
    const auto line = static_cast<std::size_t>(error.mark.line);
    if (line >= lines.size() || lines[line].find('\t') > lines[line].find_first_not_of(" \t"))
      throw;
    throw YAML::Exception(error.mark, "this line is indented with a tab; YAML needs spaces");
  }
}

UsageError located(const YAML::Exception& error, const std::string& file) {
  return UsageError{fmt::format("{}:{}: {}", file, std::max(error.mark.line + 1, 1), error.msg)};
}

void reject(const YAML::Node& node, const std::string& problem) {
  throw YAML::Exception(node.Mark(), problem);
}

void note_key(const YAML::Node& key, std::set<std::string>& seen) {
  if (!seen.insert(key.Scalar()).second)
    reject(key, fmt::format("'{}' is given twice", key.Scalar()));
}

void require_keys(const YAML::Node& map, const std::vector<std::string>& required,
                  const std::vector<std::string>& optional) {
  std::vector<std::string> keys = required;
  keys.insert(keys.end(), optional.begin(), optional.end());
  const std::string expected = fmt::format("{}", fmt::join(keys, ", "));
  if (!map.IsMap()) reject(map, "expected the keys " + expected);
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string key = entry.first.Scalar();
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      reject(entry.first, fmt::format("unknown key '{}'; the keys here are {}", key, expected));
    }
    note_key(entry.first, seen);
    if (entry.second.IsNull()) reject(entry.first, fmt::format("'{}' needs a value", key));
  }
  for (const std::string& key : required) {
    if (!seen.contains(key)) reject(map, fmt::format("the key '{}' is missing", key));
  }
}

YAML::Node list_of(const YAML::Node& node) {
  if (!node.IsSequence() || node.size() == 0) reject(node, "expected a list with an entry or more");
  return node;
}

std::string text_of(const YAML::Node& node) {
  if (!node.IsScalar()) reject(node, "expected text; put it in quotes if it holds a colon");
  std::string text = node.Scalar();
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

// yaml-cpp would read 050 as octal.
long long whole_number(const YAML::Node& node, long long largest) {
  const std::string& text = node.Scalar();  // empty for a list or a map
  const char* const last = text.data() + text.size();
  long long value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || value < 0 || value > largest) {
    reject(node, fmt::format("expected a whole number from 0 to {}", largest));
  }
  return value;
}

double decimal_number(const YAML::Node& node, double largest) {
  const std::string text = replace_all(node.Scalar(), ",", ".");
  const char* const last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value, std::chars_format::fixed);
  const bool is_too_fine = text.size() - std::min(text.find('.'), text.size()) > 3;
  if (error != std::errc() || end != last || !(value >= 0 && value <= largest) || is_too_fine)
    reject(node, fmt::format("expected a number from 0 to {}, with up to two decimals", largest));
  return value;
}

}  // namespace warplab::yaml
