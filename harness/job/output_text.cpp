#include "harness/job/output_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kSeparators = " \t\r\n,;:=()[]{}";

// Takes the next word, or the next sign that separates words. Empty at the end.
std::string take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  const std::size_t length =
      std::min(std::max<std::size_t>(text.find_first_of(kSeparators), 1), text.size());
  std::string word(text.substr(0, length));
  text.remove_prefix(length);
  return word;
}

std::optional<double> number_in(const std::string& word) {
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  return !word.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

// Rounding for print can move a value by one in its last decimal.
double last_decimal_of(const std::string& word) {
  const std::size_t point = word.find('.');
  return point == std::string::npos || word.find_first_of("eE") != std::string::npos
             ? 0
             : 1.01 * std::pow(10.0, -static_cast<double>(word.size() - point - 1));
}

bool agree(const std::string& actual, const std::string& expected, double tolerance) {
  if (actual == expected || (expected == "*" && !actual.empty())) return true;
  const std::optional<double> got = number_in(actual);
  const std::optional<double> wanted = number_in(expected);
  const bool is_whole = (actual + expected).find_first_of(".eE") == std::string::npos;
  return got && wanted && !is_whole && tolerance > 0 &&
         std::abs(*got - *wanted) <= std::max(tolerance * std::abs(*wanted),
                                              std::min(last_decimal_of(expected), tolerance));
}

std::string line_without_times(const std::string& line, std::string_view other) {
  static const std::regex of_time(
      R"(time|elapsed|took|duration|latency|speed|rate|cycles|[0-9 (\[](ms|us|ns|s|sec|msec|usec|secs|(milli|micro)?seconds)\b)",
      std::regex::icase);
  static const std::regex of_rate(R"(speed-?up|bandwidth|throughput|flop|/s(ec)?\b|per sec)",
                                  std::regex::icase);
  static const std::regex zero(R"(0\.0+[^0-9]*|0)");
  constexpr std::size_t kLongestLine = 300;
  if (line.size() >= kLongestLine) return line;
  const bool has_rate = std::regex_search(line, of_rate);
  if (!has_rate && !std::regex_search(line, of_time)) return line;
  std::string text;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view before = rest;
    const std::string word = take_word(rest);
    text += before.substr(0, before.size() - rest.size() - word.size());
    if (word.empty()) break;
    text += word != take_word(other) || (has_rate && std::regex_match(word, zero)) ? "*" : word;
  }
  return text;
}

}  // namespace

std::string without_times(const std::string& output, const std::string& with_other_times) {
  const std::vector<std::string> others = split_lines(with_other_times);
  std::string text;
  std::size_t number = 0;
  for (const std::string& line : split_lines(output)) {
    text += (number < others.size() ? line_without_times(line, others[number]) : line) + '\n';
    ++number;
  }
  return text;
}

std::optional<std::string> first_difference(std::string_view actual, std::string_view expected,
                                            double tolerance) {
  if (actual == expected) return std::nullopt;
  if (expected.find('\0') != std::string_view::npos)
    return fmt::format("byte {} differs from the expected one.",
                       std::ranges::mismatch(actual, expected).in1 - actual.begin());
  constexpr std::size_t kLongestShown = 60;
  const char* const start = actual.data();
  if (expected.starts_with("\xef\xbb\xbf")) expected.remove_prefix(3);
  for (;;) {
    const std::string got = take_word(actual);
    const std::string wanted = take_word(expected);
    if (got.empty() && wanted.empty()) return std::nullopt;
    if (agree(got, wanted, tolerance)) continue;
    const auto shown = [&](const std::string& word) {
      return word.empty() ? "nothing more" : '"' + word.substr(0, kLongestShown) + '"';
    };
    return fmt::format("line {} has {}, and should have {}.",
                       1 + std::count(start, actual.data(), '\n'), shown(got), shown(wanted));
  }
}

}  // namespace warplab
