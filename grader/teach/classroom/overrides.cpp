#include "grader/teach/classroom/overrides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "grader/teach/gradebook/names.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "grader/teach/gradebook/table.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::array<std::string_view, 4> kOverrideHeadings{"student", "exercise", "score",
                                                            "reason"};

class OverrideReader {
 public:
  OverrideReader(const fs::path& file, const std::vector<Exercise>& exercises)
      : file_(file), exercises_(exercises) {
    const std::string text = read_user_text(file);
    // No heading holds a separator, so the first that the file has is its own.
    const std::size_t first = text.find_first_of(",;\t");
    table_ = gradebook::parse_table(text, first == std::string::npos ? ',' : text[first]);
    if (table_.unclosed_quote != 0) refuse(table_.unclosed_quote, "a quote is never closed.");
    if (!table_.rows.empty() && table_.rows[0][0] == "sep=")
      table_.rows.erase(table_.rows.begin());  // Excel's
    read_headings(table_.rows.empty() ? gradebook::Row{.line = 1} : table_.rows[0]);
  }

  std::vector<Override> read(StudentFinder& finder) const {
    std::vector<Override> all;
    for (std::size_t i = 1; i < table_.rows.size(); ++i) {
      const Override given = override_of(table_.rows[i], finder);
      const auto same = std::ranges::find_if(all, [&](const Override& other) {
        return other.student == given.student && other.exercise == given.exercise;
      });
      if (same != all.end() && *same != given)
        refuse(table_.rows[i].line, "an earlier line sets the same grade. Remove one of them.");
      if (same == all.end()) all.push_back(given);
    }
    return all;
  }

 private:
  std::string place(std::size_t line) const { return fmt::format("{}:{}", file_.string(), line); }

  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const {
    throw UsageError(place(line) + ": " + problem);
  }

  void read_headings(const gradebook::Row& header) {
    const std::string remedy =
        fmt::format("The first line must be: {}", fmt::join(kOverrideHeadings, ","));
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      const std::string name = gradebook::squash(header[i]);
      if (header[i].empty()) continue;
      if (std::ranges::count(kOverrideHeadings, name) == 0 || !columns_.emplace(name, i).second)
        refuse(header.line, fmt::format("unknown or repeated column '{}'. {}", header[i], remedy));
    }
    if (columns_.size() < kOverrideHeadings.size())
      refuse(header.line, "a column is missing. " + remedy);
  }

  // Its id, and its points.
  std::pair<std::string, double> exercise_of(const std::string& given, std::size_t line) const {
    double total = 0;
    std::vector<std::string> ids;
    for (const Exercise& exercise : exercises_) {
      const std::string name = gradebook::fold(given);
      if (name == exercise.name || name == exercise.id() || name == exercise.file_name())
        return {exercise.id(), exercise.points()};
      total += exercise.points();
      ids.push_back(exercise.id());
    }
    if (given.empty()) return {"", rounded_points(total)};
    refuse(line, fmt::format("no exercise '{}' is graded here. Leave the cell empty for the total, "
                             "or write one of: {}",
                             given, fmt::join(ids, ", ")));
  }

  Override override_of(const gradebook::Row& row, StudentFinder& finder) const {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (!row[i].empty() && table_.rows[0][i].empty())
        refuse(
            row.line,
            fmt::format("this has a cell under no heading. Put quotes around any that holds '{}'.",
                        table_.separator));
    }
    const auto cell = [&](const char* heading) { return std::string(row[columns_.at(heading)]); };
    if (cell("student").empty()) refuse(row.line, "the student is missing.");
    const std::string student = finder.find(cell("student"), place(row.line)).student.name;
    const auto [exercise, most] = exercise_of(cell("exercise"), row.line);
    const std::optional<double> score = gradebook::parse_number(cell("score"));
    if (!score || *score < 0 || *score > most || gradebook::has_unclear_mark(cell("score")))
      refuse(row.line,
             fmt::format("the score is '{}'. Write a number from 0 to {}, with up to two decimals.",
                         cell("score"), most));
    if (cell("reason").empty()) refuse(row.line, "the reason is missing. The student will see it.");
    return {student, exercise, rounded_points(*score), replace_all(cell("reason"), "\n", " "),
            fs::weakly_canonical(file_)};
  }

  fs::path file_;
  const std::vector<Exercise>& exercises_;
  gradebook::Table table_;
  std::map<std::string, std::size_t> columns_;
};

}  // namespace

void import_overrides(const fs::path& file, const std::vector<Exercise>& exercises,
                      StudentFinder& finder, Ledger& ledger) {
  const std::vector<Override> given = OverrideReader(file, exercises).read(finder);
  const std::string origin = fs::weakly_canonical(file);
  std::erase_if(ledger.overrides, [&](const Override& known) {
    return known.origin == origin && std::ranges::count(given, known) == 0;
  });
  // One that is known keeps its place, so that it does not outrank a later one from elsewhere.
  for (const Override& one : given) {
    if (std::ranges::count(ledger.overrides, one) == 0) ledger.overrides.push_back(one);
  }
}

}  // namespace warplab
