#include "grader/study/size_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "grader/grading/intake/file_names.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

using Numbers = std::map<std::string, std::uint64_t>;

// The least and the most of each name.
using Spans = std::map<std::string, std::pair<std::uint64_t, std::uint64_t>>;

constexpr std::uint64_t kMostSms = 1024;

Spans spans_of(const Exercise& exercise) {
  Spans spans;
  for (const Size& size : graded_sizes(exercise)) {
    for (const auto& [name, value] : size.values) {
      auto& [least, most] = spans.try_emplace(name, value, value).first->second;
      least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  for (const Dimension& dimension : exercise.ranges.dimensions)
    spans[dimension.name] = {dimension.from, dimension.to};
  return spans;
}

[[noreturn]] void refuse_size(const Exercise& exercise, const Spans& spans,
                              const std::string& problem) {
  std::vector<std::string> parts;
  for (const auto& [name, span] : spans)
    parts.push_back(fmt::format("{} from {} to {}", name, span.first, span.second));
  throw UsageError(fmt::format("{}. {} takes {}, as in --size {}", problem, exercise.name,
                               fmt::join(parts, ", "),
                               replace_all(exercise.simulator_sizes.back().describe(), " ", "")));
}

Numbers parse_numbers(const Exercise& exercise, const std::vector<std::string>& words) {
  const Spans spans = spans_of(exercise);
  Spans allowed = spans;
  allowed.try_emplace(std::string(Size::kNameOfSms), 1, kMostSms);
  const std::string text = replace_all(fmt::format("{}", fmt::join(words, ",")), " ", "");
  Numbers numbers;
  for (const std::string_view part : split_at(text, ',')) {
    const std::size_t equals = part.find('=');
    const bool is_bare = equals == std::string_view::npos;
    const std::string name = is_bare ? exercise.timed.front().size.values.front().first
                                     : std::string(part.substr(0, equals));
    const std::string_view digits = is_bare ? part : part.substr(equals + 1);
    if (!allowed.contains(name))
      refuse_size(exercise, spans, fmt::format("no size is called '{}'", name));
    std::uint64_t value = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (!is_all_digits(digits))
      refuse_size(exercise, spans, fmt::format("'{}' is not a whole number", digits));
    if (parsed.ec != std::errc() || value < allowed.at(name).first ||
        value > allowed.at(name).second)
      refuse_size(exercise, spans, fmt::format("{} = {} is out of range", name, digits));
    if (!numbers.emplace(name, value).second)
      refuse_size(exercise, spans, fmt::format("{} is given twice", name));
  }
  return numbers;
}

}  // namespace

std::vector<Size> graded_sizes(const Exercise& exercise) {
  std::vector<Size> sizes = exercise.simulator_sizes;
  sizes.insert(sizes.end(), exercise.card_sizes.begin(), exercise.card_sizes.end());
  for (const TimedCase& timed : exercise.timed) sizes.push_back(timed.size);
  return sizes;
}

Size choose_size(const Exercise& exercise, const std::vector<std::string>& words,
                 std::vector<Size> usual) {
  const Numbers given = parse_numbers(exercise, words);
  std::ranges::copy(graded_sizes(exercise), std::back_inserter(usual));
  const auto fit = [&](const Size& size) {
    const auto named = std::ranges::count_if(
        size.values, [&](const auto& number) { return given.contains(number.first); });
    return std::pair(named, named - std::ssize(size.values));
  };
  Size size = *std::ranges::max_element(usual, {}, fit);
  for (auto& [name, value] : size.values) {
    if (given.contains(name)) value = given.at(name);
  }
  if (const auto sms = given.find(std::string(Size::kNameOfSms)); sms != given.end())
    size.sms = static_cast<unsigned>(sms->second);
  if (!exercise.ranges.allows(size))
    throw UsageError(fmt::format(
        "{} is not a size that the contract at the top of {} allows. Choose one that is.",
        size.describe(), exercise.file_name()));
  return size;
}

Exercise timed_at(Exercise exercise, const std::vector<std::string>& words) {
  if (words.empty()) return exercise;
  const Size size = choose_size(exercise, words, {exercise.timed.front().size});
  const auto same = std::ranges::find(exercise.timed, size, &TimedCase::size);
  TimedCase timed = same != exercise.timed.end() ? *same : exercise.timed.front();
  timed.size = size;
  exercise.timed = {timed};
  return exercise;
}

}  // namespace warplab
