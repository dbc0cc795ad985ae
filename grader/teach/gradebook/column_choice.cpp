#include "grader/teach/gradebook/column_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/teach/gradebook/names.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/errors.hpp"

namespace warplab::gradebook {
namespace {

enum class Fit { none, some_words, title, heading, exact };

Fit fit_of(const Column& column, std::string_view wanted) {
  if (wanted.empty()) return column.is_assignment ? Fit::exact : Fit::none;
  if (column.heading == wanted) return Fit::exact;
  const std::vector<std::string> words = words_of(wanted);
  if (words.empty()) return Fit::none;
  const std::vector<std::string> heading = words_of(column.heading);
  if (heading == words) return Fit::heading;
  if (!column.is_assignment) return Fit::none;
  // Canvas adds an id to the title, and Moodle the kind of activity and the way it is shown.
  const std::string title = column.heading.substr(
      0, std::min(column.heading.rfind('('), column.heading.find("[Total Pts")));
  if (words_of(title) == words || words_of(title.substr(title.find(':') + 1)) == words) {
    return Fit::title;
  }
  const auto found = std::search(heading.begin(), heading.end(), words.begin(), words.end());
  return found == heading.end() ? Fit::none : Fit::some_words;
}

std::vector<Column> best_fits(const Layout& layout, std::string_view wanted) {
  std::vector<Column> columns;
  Fit best = Fit::some_words;
  for (const Column& column : layout.columns) {
    const Fit fit = fit_of(column, wanted);
    if (fit > best) columns.clear();
    best = std::max(best, fit);
    if (fit == best) columns.push_back(column);
  }
  return columns;
}

std::string list_of_choices(const std::vector<Column>& columns) {
  if (columns.empty()) return "Create the assignment, graded in points, and export the file again.";
  std::string text = "Name one with --gradebook-column, after renaming any that are alike:";
  for (const Column& column : columns) text += "\n  " + column.heading;
  return text;
}

}  // namespace

Column choose_column(const Layout& layout, std::string_view wanted) {
  const std::vector<Column> columns = best_fits(layout, wanted);
  if (columns.size() == 1) return columns[0];
  if (columns.size() > 1) {
    throw UsageError(
        fmt::format("{} columns could be meant. {}", columns.size(), list_of_choices(columns)));
  }
  throw UsageError(fmt::format("no column{} takes points. {}",
                               wanted.empty() ? "" : fmt::format(" called \"{}\"", wanted),
                               list_of_choices(best_fits(layout, ""))));
}

std::optional<double> maximum_of(const Column& column) {
  if (column.maximum.empty()) return std::nullopt;
  const std::optional<double> maximum = parse_number(column.maximum);
  if (!maximum || *maximum < 0 || has_unclear_mark(column.maximum)) {
    throw UsageError(fmt::format(
        R"(the maximum of "{}" is "{}", which is no clear number. Write it like 1000 or 12.5.)",
        column.heading, column.maximum));
  }
  return *maximum > 0 ? maximum : std::nullopt;
}

}  // namespace warplab::gradebook
