#include "grader/teach/gradebook/column_filler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "grader/teach/gradebook/column_choice.hpp"
#include "grader/teach/gradebook/names.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

namespace warplab::gradebook {
namespace {

// By which a later run knows the comment for its own.
constexpr std::string_view kFeedbackMark = "warplab score sheet";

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
  return fmt::format("{} (line {})", person.name.empty() ? person.id : person.name,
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

}  // namespace

ColumnFiller::ColumnFiller(const Layout& layout, Column column, Rules rules,
                           CellHistories& histories)
    : layout_(layout),
      column_(std::move(column)),
      maximum_(maximum_of(column_)),
      rules_(rules),
      histories_(histories) {}

void ColumnFiller::enter(const Grade& grade, const Match& match) {
  const std::string& name = grade.student.name;
  if (!match.obstacle.empty()) unmatched_.push_back(fmt::format("{} ({})", name, match.obstacle));
  std::vector<std::string> members;
  for (const Person* person : match.people) {
    if (match.is_group) members.push_back(describe_person(*person));
    enter_in_row(grade, *person, match.is_group ? members.back() : name);
  }
  if (!members.empty()) groups_.push_back(fmt::format("{} is {}", name, fmt::join(members, ", ")));
}

std::vector<std::string> ColumnFiller::remarks() const {
  std::vector<std::string> remarks{fmt::format("{}: filled in \"{}\" for {} of {} students.",
                                               layout_.kind, column_.heading, entered_,
                                               layout_.people.size())};
  for (const double max_score : max_scores_) remarks.push_back(describe_scale(maximum_, max_score));
  std::vector<std::string> absent;
  for (const Person& person : layout_.people) {
    if (!matched_.contains(&person)) absent.push_back(describe_person(person));
  }
  const auto list = [&](std::string_view title, const std::vector<std::string>& names) {
    if (!names.empty()) remarks.push_back(fmt::format("{}: {}.", title, fmt::join(names, "; ")));
  };
  list("Groups, whose members share a grade", groups_);
  list("Replaced an existing grade", replaced_);
  list("Entered by a person, so left alone unless you add --replace-grades", kept_);
  list("Locked, so left alone", locked_);
  list("A person's feedback comment was left alone", commented_);
  list("Ungraded, so left alone", ungraded_);
  list("Excused, so left alone", excused_);
  list("Submissions that match no single row, to enter by hand", unmatched_);
  list("Rows that match no submission, left alone", absent);
  for (std::string& remark : remarks) remark = printable(replace_all(remark, "\n", " "));
  return remarks;
}

double ColumnFiller::scaled(double share, const Grade& grade) const {
  return std::round(100 * share * maximum_.value_or(grade.max_score)) / 100;
}

// A person may have put an earlier grade of ours back. So that is lowered only in an export in
// which we have replaced it before.
bool ColumnFiller::may_replace(double old, double points, const CellHistory& history) const {
  return std::ranges::count(history.ours, old) > 0 &&
         (old == history.ours.back() || old < points ||
          history.replaced_in == rules_.export_fingerprint);
}

void ColumnFiller::enter_in_row(const Grade& grade, const Person& person, const std::string& name) {
  matched_.insert(&person);
  const std::string_view cell = (*person.row)[column_.index];
  if (!grade.score) return ungraded_.push_back(name);
  const auto leave_alone = [&](std::vector<std::string>& list, const std::string& entry) {
    list.push_back(entry);
    ids_left_alone_.insert(person.id);
  };
  if (layout_.platform == Platform::canvas && fold(cell) == "ex")
    return leave_alone(excused_, name);
  const double points =
      grade.max_score > 0 ? scaled(*grade.score / grade.max_score, grade) : *grade.score;
  const std::string number = format_number(points, rules_.decimal_mark);
  const std::string both =
      fmt::format("{} ({}; ours is {})", name, is_blank(cell) ? "no grade" : cell, number);
  if (person.is_locked) return leave_alone(locked_, both);

  CellHistory& history = histories_[fmt::format("{}/{}/{}", column_.heading, person.id,
                                                person.id.empty() ? person.name : "")];
  if (history.ours.empty() && grade.earlier_share)
    history.ours = {scaled(*grade.earlier_share, grade)};
  const std::optional<double> old = parse_number(cell);
  const bool is_ours = is_blank(cell) || (old && may_replace(*old, points, history));
  if (!is_ours) history.persons = cell;
  if (old == points || rules_.replaces_grades) history.persons.clear();
  if (!history.persons.empty())
    return leave_alone(kept_, is_ours ? fmt::format("{} ({} in another export; ours is {})", name,
                                                    history.persons, number)
                                      : both);
  if (!is_blank(cell) && old != points) {
    replaced_.push_back(fmt::format("{} ({} is now {})", name, cell, number));
    history.replaced_in = rules_.export_fingerprint;
  }
  // An export that has our latest grade shows that the earlier ones are gone.
  if (old && (old == points || (!history.ours.empty() && old == history.ours.back())))
    history.ours = {*old};
  if (history.ours.empty() || history.ours.back() != points) history.ours.push_back(points);
  max_scores_.insert(grade.max_score);
  ++entered_;
  if (old != points) edits_.push_back({person.row, column_.index, number});
  enter_feedback(grade, person, name);
}

void ColumnFiller::enter_feedback(const Grade& grade, const Person& person,
                                  const std::string& name) {
  if (!column_.feedback || grade.feedback.empty()) return;
  const std::string_view comment = (*person.row)[*column_.feedback];
  if (!comment.empty() && !(comment.starts_with("<pre>") && comment.ends_with("</pre>") &&
                            comment.find(kFeedbackMark) != std::string_view::npos))
    return commented_.push_back(name);
  edits_.push_back({person.row, *column_.feedback, as_html(grade.feedback)});
  if (column_.feedback_format) edits_.push_back({person.row, *column_.feedback_format, "HTML"});
}

}  // namespace warplab::gradebook
