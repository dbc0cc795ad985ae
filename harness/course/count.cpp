#include "harness/course/count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/support/errors.hpp"

namespace warplab {
namespace {

// It works in doubles, which are exact far beyond the largest length, and do not overflow.
class CountReader {
 public:
  CountReader(std::string_view formula, const Numbers& numbers)
      : formula_(formula), rest_(formula), numbers_(numbers) {}

  std::uint64_t read() {
    constexpr std::size_t kLongest = 200;
    constexpr double kLargest = 0x1p40;
    if (formula_.size() > kLongest) refuse("is too long");
    const double count = sum();
    if (take(')') || !rest_.empty()) refuse("is no formula such as `rows * (columns + 1)`");
    if (std::isnan(count) || count > kLargest) refuse("is over 2^40, or divides by 0");
    return static_cast<std::uint64_t>(std::max(count, 0.0));
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const {
    throw UsageError(fmt::format("the length `{}` {}", formula_, problem));
  }

  bool take(char sign) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  double sum() {
    for (double value = product();;) {
      const int sign = take('+') ? 1 : take('-') ? -1 : 0;
      if (sign == 0) return value;
      value += sign * product();
    }
  }

  double product() {
    for (double value = factor();;) {
      const bool multiplies = take('*');
      if (!multiplies && !take('/')) return value;
      value = multiplies ? value * factor() : std::floor(value / factor());
    }
  }

  double factor() {
    if (take('(')) {
      const double value = sum();
      if (!take(')')) refuse("lacks a closing bracket");
      return value;
    }
    const std::string word(rest_.begin(), std::ranges::find_if(rest_, [](unsigned char c) {
                             return std::isalnum(c) == 0 && c != '_';
                           }));
    rest_.remove_prefix(word.size());
    if (word.empty()) refuse("lacks a name or a number");
    if (word.find_first_not_of("0123456789") == std::string::npos) return std::stod(word);
    if (!numbers_.contains(word))
      refuse(fmt::format("uses `{}`, which is no number of the sizes", word));
    return static_cast<double>(numbers_.at(word));
  }

  std::string_view formula_;
  std::string_view rest_;
  const Numbers& numbers_;
};

}  // namespace

std::uint64_t evaluate_count(std::string_view formula, const Numbers& numbers) {
  return CountReader(formula, numbers).read();
}

}  // namespace warplab
