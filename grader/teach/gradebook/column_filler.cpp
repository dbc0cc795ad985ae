#include "grader/teach/gradebook/column_filler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "grader/teach/gradebook/column_choice.hpp"
#include "grader/teach/gradebook/names.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

namespace warplab::gradebook {
namespace {

// Moodle's export strips our tags and line breaks, so only the letters are compared. A comment that
// goes on after a sheet's last sentence holds a person's words.
bool is_score_sheet(std::string_view comment) {
  static const std::regex ending("(score[0-9]+|gradeitagain|runthisagain|solutionsgo|youcanget)$");
  const std::string letters = squash(replace_all(
      replace_all(replace_all(std::string(comment), "<br>", ""), "<pre>", ""), "</pre>", ""));
  constexpr std::size_t kLongestEnding = 20;
  return letters.starts_with("warplabscoresheet") &&
         std::regex_search(
             letters.substr(std::max(letters.size(), kLongestEnding) - kLongestEnding), ending);
}

std::string describe_scale(const std::optional<double>& maximum, double max_score) {
  if (!maximum) {
    return fmt::format("The file gives no maximum, so scores are out of {}: check that it agrees.",
                       max_score);
  }
  if (*maximum == max_score)
    return fmt::format("Scores are out of {}, as is the column.", max_score);
  return fmt::format("Scores out of {} are scaled to the column's maximum of {}.", max_score,
                     format_number(*maximum, '.'));
}

std::string describe_person(const Person& person) {
  return fmt::format("{} (line {})",
                     person.student.name.empty() ? person.student.id : person.student.name,
                     person.row->line);
}

bool is_blank(std::string_view cell) {
  return cell.empty() || cell == "-" || cell.starts_with("Needs ") || cell == "In Progress";
}

// On one line and in ASCII, which suits the export whatever its encoding.
std::string as_html(const std::string& text) {
  const std::string html = "<pre>" + replace_all(escape_markup(text), "\n", "<br>") + "</pre>";
  const std::string wide = recode(html, "UTF-8", "WCHAR_T").value_or("");
  std::wstring letters(wide.size() / sizeof(wchar_t), L'\0');
  std::ranges::copy(wide, reinterpret_cast<char*>(letters.data()));
  std::string ascii;
  for (const wchar_t letter : letters)
    ascii += letter < 128 ? std::string(1, static_cast<char>(letter))
                          : fmt::format("&#{};", static_cast<int>(letter));
  return ascii;
}

// An export can have a higher grade that we gave earlier because a person has put it back. We
// replace such a grade only in the very export in which we have replaced it before.
bool may_replace(double old, double points, const CellHistory& history, const FillingRules& rules) {
  return std::ranges::count(history.ours, old) > 0 &&
         (old == history.ours.back() || old < points ||
          history.replaced_in == rules.export_fingerprint);
}

// The lists of names in the summary, in their order.
enum Remark {
  groups,
  replaced,
  kept,
  unclear,
  locked,
  commented,
  ungraded,
  excused,
  unmatched,
  absent
};
constexpr std::array kRemarkTitles{
    "Groups, whose members share a grade",
    "Replaced an existing grade",
    "Entered by a person, so left alone unless you add --replace-grades",
    "Still has a higher grade that we gave earlier, so left alone. Unless a person put that back, "
    "enter ours by hand",
    "Locked, so left alone",
    "A person's feedback comment was left alone",
    "Ungraded, so left alone",
    "Excused, so left alone",
    "Submissions that match no single row, to enter by hand",
    "Rows that match no submission, left alone"};

struct ColumnFiller {
  const Layout& layout;
  const Column& column;
  const FillingRules& rules;
  Filled filled;
  std::map<Remark, std::vector<std::string>> lists{};

  // Returns whether the row now has the grade.
  bool enter(const Grade& grade, const Person& person, const std::string& name) {
    const auto leave_alone = [&](Remark why, const std::string& entry) {
      lists[why].push_back(entry);
      filled.ids_left_alone.insert(person.student.id);
      return false;
    };
    const std::string_view cell = (*person.row)[column.index];
    if (!grade.score) {
      lists[ungraded].push_back(name);
      return false;
    }
    if (layout.platform == Platform::canvas && fold(cell) == "ex")
      return leave_alone(excused, name);
    const auto scaled = [&](double share) {
      return std::round(100 * share * maximum_of(column).value_or(grade.max_score)) / 100;
    };
    const double points =
        grade.max_score > 0 ? scaled(*grade.score / grade.max_score) : *grade.score;
    const std::string number = format_number(points, rules.decimal_mark);
    const auto beside_ours = [&](std::string_view theirs) {
      return fmt::format("{} ({}; ours is {})", name, is_blank(theirs) ? "no grade" : theirs,
                         number);
    };
    if (person.is_locked) return leave_alone(locked, beside_ours(cell));

    const Student& student = person.student;
    CellHistory& history = filled.histories[fmt::format("{}/{}/{}", column.heading, student.id,
                                                        student.id.empty() ? student.name : "")];
    if (history.ours.empty() && grade.earlier_share) history.ours = {scaled(*grade.earlier_share)};
    const std::optional<double> old = parse_number(cell);
    const bool is_ours = is_blank(cell) || (old && may_replace(*old, points, history, rules));
    if (!is_ours) history.by_person = cell;
    if (old == points || rules.replaces_grades) history.by_person.clear();
    if (!history.by_person.empty()) {
      // This export is older than the person's grade, and uploading its cell would undo that grade.
      if (is_ours) filled.revision.dropped_rows.insert(person.row);
      return leave_alone(
          !is_ours && old && std::ranges::count(history.ours, *old) > 0 ? unclear : kept,
          beside_ours(history.by_person + (is_ours ? " in another export" : "")));
    }
    if (!is_blank(cell) && old != points) {
      lists[replaced].push_back(fmt::format("{} ({} is now {})", name, cell, number));
      history.replaced_in = rules.export_fingerprint;
    }
    // An export that has our latest grade shows that the earlier ones are gone.
    if (old && (old == points || (!history.ours.empty() && old == history.ours.back())))
      history.ours = {*old};
    if (history.ours.empty() || history.ours.back() != points) history.ours.push_back(points);
    if (old != points) filled.revision.cells[{person.row, column.index}] = number;
    if (column.feedback && !grade.feedback.empty()) enter_feedback(grade, *person.row, name);
    return true;
  }

  void enter_feedback(const Grade& grade, const Row& row, const std::string& name) {
    const std::string_view comment = row[*column.feedback];
    if (!comment.empty() && !is_score_sheet(comment)) return lists[commented].push_back(name);
    filled.revision.cells[{&row, *column.feedback}] = as_html(grade.feedback);
    if (column.feedback_format) filled.revision.cells[{&row, *column.feedback_format}] = "HTML";
  }
};

}  // namespace

Filled fill_column(const Layout& layout, const Column& column, const std::vector<Grade>& grades,
                   const FillingRules& rules, CellHistories histories) {
  ColumnFiller filler{layout, column, rules, {.histories = std::move(histories)}};
  Filled& filled = filler.filled;
  for (const auto& [index, owner] : layout.imported) {
    if (owner != column.index) filled.revision.dropped_columns.insert(index);
  }
  const std::vector<Claim> claims = claim_rows(layout, grades);
  std::set<const Person*> claimed;
  for (std::size_t i = 0; i < grades.size(); ++i) {
    const Claim& claim = claims[i];
    const std::string& name = grades[i].student.name;
    if (!claim.obstacle.empty())
      filler.lists[unmatched].push_back(fmt::format("{} ({})", name, claim.obstacle));
    std::vector<std::string> members;
    for (const Person* person : claim.people) {
      claimed.insert(person);
      if (claim.is_group) members.push_back(describe_person(*person));
      if (filler.enter(grades[i], *person, claim.is_group ? members.back() : name))
        filled.entered[person] = i;
    }
    if (!members.empty())
      filler.lists[groups].push_back(fmt::format("{} is {}", name, fmt::join(members, ", ")));
  }
  for (const Person& person : layout.people) {
    if (!claimed.contains(&person)) filler.lists[absent].push_back(describe_person(person));
  }

  filled.remarks = {fmt::format("{}: filled in \"{}\" for {} of {} students.", layout.kind,
                                column.heading, filled.entered.size(), layout.people.size())};
  if (!filled.entered.empty())
    filled.remarks.push_back(describe_scale(maximum_of(column), grades[0].max_score));
  for (const auto& [remark, names] : filler.lists)
    filled.remarks.push_back(
        fmt::format("{}: {}.", kRemarkTitles.at(remark), fmt::join(names, "; ")));
  for (std::string& remark : filled.remarks) remark = printable(replace_all(remark, "\n", " "));
  return std::move(filled);
}

}  // namespace warplab::gradebook
