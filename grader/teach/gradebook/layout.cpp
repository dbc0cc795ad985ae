#include "grader/teach/gradebook/layout.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "grader/teach/gradebook/names.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/errors.hpp"

namespace warplab::gradebook {
namespace {

constexpr std::size_t kNoColumn = std::string::npos;  // reads as an empty cell in every row
constexpr std::string_view kDigits = "0123456789";

using Rows = std::span<const Row>;

std::size_t find_heading(const Row& header, std::initializer_list<std::string_view> squashed) {
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (std::ranges::count(squashed, squash(header[i])) > 0) return i;
  }
  return kNoColumn;
}

// "123" of "Lab 3 (123)". Folding also narrows the brackets of Chinese and Japanese.
std::string bracketed_end(std::string_view heading) {
  const std::string text = fold(heading);
  const std::size_t open = text.rfind('(');
  if (open == std::string::npos || !text.ends_with(')')) return "";
  return text.substr(open + 1, text.size() - open - 2);
}

std::string_view digits_at_end(std::string_view text) {
  return text.substr(text.find_last_not_of(kDigits) + 1);
}

bool is_whole_number(std::string_view text) { return !text.empty() && digits_at_end(text) == text; }

bool is_address(std::string_view text) {
  return text.find('@') != std::string_view::npos && text.find(' ') == std::string_view::npos;
}

std::string joined_name(std::string_view first, std::string_view second) {
  return std::string(first).append(first.empty() || second.empty() ? "" : " ").append(second);
}

// A spreadsheet may have made 1,234 or 1234.0 of an id, or rounded it beyond use to 1.2E+03.
std::string plain_id(std::string_view text) {
  if (text.find_first_of("eE") != std::string_view::npos) return "";
  std::string id(text);
  if (id.ends_with(".0") || id.ends_with(",0")) id.resize(id.size() - 2);
  if (id.ends_with(".00") || id.ends_with(",00")) id.resize(id.size() - 3);
  std::erase_if(id, [](char c) { return kDigits.find(c) == std::string_view::npos; });
  return id;
}

// Canvas does not translate its headings.
std::optional<Layout> read_canvas(const Row& header, Rows rows) {
  const std::size_t name = find_heading(header, {"student", "lastname"});
  const std::size_t id = find_heading(header, {"id"});
  if (name == kNoColumn || id == kNoColumn) return std::nullopt;
  const std::size_t first_name = find_heading(header, {"firstname"});
  const std::size_t section = find_heading(header, {"section"});
  std::vector<std::size_t> logins;
  for (const char* heading : {"sisloginid", "sisuserid", "integrationid"}) {
    logins.push_back(find_heading(header, {heading}));
  }

  Layout layout{"Canvas gradebook", Platform::canvas, &header};
  Row points;
  for (const Row& row : rows) {
    const bool is_student = !row[id].empty() || !row[section].empty();
    const bool may_be_points = !is_student && layout.people.empty() &&
                               std::ranges::any_of(row.cells, [](const Cell& cell) {
                                 return parse_number(cell.text).has_value();
                               });
    if (may_be_points || squash(row[name]) == "pointspossible") {
      points = row;
    } else if (is_student) {
      Person person{{{joined_name(row[name], row[first_name]), layout.platform, plain_id(row[id])}},
                    &row};
      for (const std::size_t login : logins) person.logins.emplace_back(row[login]);
      std::erase(person.logins, "");
      layout.people.push_back(std::move(person));
    }
  }
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const bool names_student = i == name || i == first_name || i == id || i == section ||
                               squash(header[i]) == "rootaccount";
    if (names_student || std::ranges::count(logins, i) > 0) continue;
    layout.imported[i] = i;
    if (!bracketed_end(points[i]).empty()) continue;  // "(read only)"
    layout.columns.push_back({i, std::string(header[i]), is_whole_number(bracketed_end(header[i])),
                              std::string(points[i])});
  }
  return layout;
}

// Each Moodle site chooses which fields identify a student, and their headings are translated.
std::vector<std::string> moodle_logins(const Row& row, std::size_t first, std::size_t last) {
  std::vector<std::string> logins;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const bool is_field = i >= first && i < last && row[i].find(' ') == std::string_view::npos;
    if (is_field || is_address(row[i])) logins.emplace_back(row[i]);
  }
  return logins;
}

bool holds_points(const std::vector<Person>& people, std::size_t column) {
  return std::ranges::all_of(people, [&](const Person& person) {
    const std::string_view text = (*person.row)[column];
    return text.empty() || text == "-" || parse_number(text);
  });
}

// Every row of a worksheet repeats the maximum.
bool holds_maximum(const std::vector<Person>& people, std::size_t column) {
  constexpr double kLargest = 1e6;  // beyond it are times and student numbers
  if (people.empty()) return false;
  const std::optional<double> first = parse_number((*people[0].row)[column]);
  return first && *first > 0 && *first < kLargest &&
         std::ranges::all_of(people, [&](const Person& person) {
           return parse_number((*person.row)[column]) == first;
         });
}

// "Participant 12" or "Teilnehmer/in12".
bool is_participant(std::string_view text) {
  return !digits_at_end(text).empty() && text.find_first_of(kDigits) > 0;
}

// Only its heading tells this column from that of the allocated marker, whose place it may have.
// The last is taken, since a site's own field of that name comes before it.
std::size_t find_group_column(const Row& header) {
  for (std::size_t i = header.cells.size(); i-- > 0;) {
    const std::string heading = squash(header[i]);
    for (const char* word :
         {"group", "team", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa", "grup",
          "ryhmä", "skupina", "csoport", "группа", "група", "グループ", "小组", "群組", "그룹"}) {
      if (heading == squash(word)) return i;
    }
  }
  return kNoColumn;
}

// Under a heading that we do not know, the status is among the cells before the grade.
std::optional<WorksheetStatus> status_in(const Person& person, const Row& header, std::size_t name,
                                         std::size_t grade, bool is_english) {
  const Row& row = *person.row;
  const std::size_t column = find_heading(header, {"status", "statut", "estado", "stato"});
  if (is_english && column == kNoColumn) return std::nullopt;
  WorksheetStatus status{
      std::string(row[column]),
      std::string(row[is_english ? find_heading(header, {"lastmodifiedsubmission"}) : grade + 3])};
  for (std::size_t i = name + 1; column == kNoColumn && i < grade; ++i) {
    if (row[i].find(' ') != std::string_view::npos && row[i] != person.group)
      status.text += std::string(row[i]) + " - ";
  }
  status.hours_late = hours_late_in(status.text);
  // With nothing handed in, a span of time says how long the assignment is overdue.
  const bool has_none = is_english ? !status.text.starts_with("Submitted") &&
                                         !status.text.starts_with("Draft") &&
                                         status.text.find(" late") == std::string::npos
                                   : status.uploaded == "-";
  return has_none ? std::nullopt : std::optional(status);
}

// "Grade can be changed" follows the maximum, and the comments come last.
void read_worksheet_extras(Layout& layout, std::size_t name, bool is_english) {
  const Row& header = *layout.header;
  Column& grade = layout.columns[0];
  const std::size_t changeable =
      is_english ? find_heading(header, {"gradecanbechanged", "markcanbechanged"})
                 : grade.index + 2;
  const std::set<std::string> refusals{"no",  "nein",   "non", "nee",   "nao", "nej",
                                       "nei", "ei",     "nie", "ne",    "nem", "нет",
                                       "ні",  "いいえ", "否",  "아니오"};
  for (Person& person : layout.people) {
    person.is_locked = refusals.contains(squash((*person.row)[changeable]));
    person.status = status_in(person, header, name, grade.index, is_english);
  }
  for (std::size_t i = grade.index + 1; i < header.cells.size(); ++i) {
    for (const char* word : {"feedback", "comment", "coment", "kommentar"}) {
      if (squash(header[i]).find(word) != std::string::npos) grade.feedback = i;
    }
  }
}

// In any language the participant comes first, then the name; the maximum follows the grade.
std::optional<Layout> read_worksheet(const Row& header, Rows rows) {
  const std::size_t titled_id = find_heading(header, {"identifier"});
  const std::size_t titled_grade = find_heading(header, {"grade", "mark"});
  const bool is_english = titled_id != kNoColumn && titled_grade != kNoColumn;
  std::size_t id = is_english ? titled_id : 0;
  while (!is_english && id < header.cells.size() && header[id].empty()) ++id;
  const std::size_t name = is_english ? find_heading(header, {"fullname"}) : id + 1;
  if (!is_english && (rows.empty() || is_participant(header[id]) || !is_participant(rows[0][id]))) {
    return std::nullopt;
  }

  Layout layout{"Moodle grading worksheet", Platform::moodle, &header};
  const std::size_t group = find_group_column(header);
  for (const Row& row : rows) {
    if (!is_participant(row[id])) continue;
    const std::string_view number = digits_at_end(row[id]);
    layout.people.push_back(
        {{.student = {std::string(row[name]), layout.platform, std::string(number)},
          .group = std::string(row[group]),
          .alias = std::string(row[id].substr(0, row[id].size() - number.size()))},
         &row});
  }
  if (is_english) {
    if (find_heading(header, {"scale"}) != kNoColumn) {
      throw UsageError("the assignment is graded on a scale. Set its grade type to Point.");
    }
    const std::size_t maximum = find_heading(header, {"maximumgrade", "maximummark"});
    if (maximum != kNoColumn && !layout.people.empty() && !holds_maximum(layout.people, maximum)) {
      throw UsageError("the maximum grade is not the same number in every row. Download it again.");
    }
    layout.columns.push_back(
        {titled_grade, std::string(header[titled_grade]), true,
         layout.people.empty() ? "" : std::string((*layout.people[0].row)[maximum])});
  } else {
    for (std::size_t i = name + 1; i + 1 < header.cells.size(); ++i) {
      if (header[i].empty() || header[i + 1].empty()) continue;
      if (!holds_points(layout.people, i) || !holds_maximum(layout.people, i + 1)) continue;
      layout.columns.push_back({i, std::string(header[i]), true, std::string(rows[0][i + 1])});
    }
    if (layout.columns.empty()) return std::nullopt;
  }
  // The status comes last before the group or the grade. With anonymous marking nothing precedes
  // it.
  const bool is_anonymous = !is_english && name + 1 == std::min(group, layout.columns[0].index);
  for (Person& person : layout.people) {
    if (is_anonymous) person.student.name.clear();
    person.logins = moodle_logins(*person.row, id + 2, layout.columns[0].index);
  }
  read_worksheet_extras(layout, name, is_english);
  return layout;
}

// An assignment's heading is like "Lab 3 [Total Pts: 25 Score] |409581". If it was downloaded with
// comments, their columns follow it.
std::optional<Layout> read_blackboard(const Row& header, Rows rows) {
  const std::size_t user = find_heading(header, {"username"});
  if (user == kNoColumn) return std::nullopt;
  Layout layout{"Blackboard gradebook", Platform::blackboard, &header};
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    constexpr std::string_view kPoints = "[Total Pts: ";
    const std::string_view heading = header[i];
    const std::size_t at = heading.find(kPoints);
    if (at == std::string_view::npos) {
      if (layout.columns.empty()) continue;
      if (squash(heading).find("notes") != std::string::npos ||
          squash(heading).starts_with("feedback"))
        layout.imported[i] = layout.columns.back().index;
      if (squash(heading) == "feedbacktolearner") layout.columns.back().feedback = i;
      if (squash(heading) == "feedbackformat") layout.columns.back().feedback_format = i;
      continue;
    }
    const std::string_view rest = heading.substr(at + kPoints.size());
    const bool is_calculated = rest.starts_with("up to");
    layout.imported[i] = i;
    layout.columns.push_back(
        {i, std::string(heading), !is_calculated,
         is_calculated ? "" : std::string(rest.substr(0, rest.find_first_of(" ]")))});
  }
  if (layout.columns.empty()) return std::nullopt;
  const std::size_t first_name = find_heading(header, {"firstname"});
  const std::size_t last_name = find_heading(header, {"lastname"});
  for (const Row& row : rows) {
    if (!row[user].empty())
      layout.people.push_back({{{joined_name(row[first_name], row[last_name]), layout.platform},
                                {std::string(row[user])}},
                               &row});
  }
  return layout;
}

// Two names and the site's other fields, then "Assignment: Lab 3 (Real)" and the like.
std::optional<Layout> read_grade_export(const Row& header, Rows rows) {
  std::size_t first_name = find_heading(header, {"firstname"});
  std::size_t last_name = find_heading(header, {"lastname", "surname"});
  if (first_name == kNoColumn || last_name == kNoColumn) {
    // The last column is the time of the download, in seconds since 1970.
    const std::size_t last = header.cells.size() - 1;
    const auto has_time = [&](const Row& row) { return parse_number(row[last]).value_or(0) > 1e9; };
    const auto is_item = [](const Cell& cell) { return !bracketed_end(cell.text).empty(); };
    if (has_time(header) || std::ranges::none_of(rows, has_time) ||
        std::ranges::none_of(header.cells, is_item)) {
      return std::nullopt;
    }
    first_name = 0;
    while (header[first_name].empty()) ++first_name;
    last_name = first_name + 1;
  }

  Layout layout{"Moodle grade export", Platform::moodle, &header};
  for (const Row& row : rows) {
    const std::string name = joined_name(row[first_name], row[last_name]);
    // A row of sums has a label, but only one.
    const bool is_student = !row[first_name].empty() && !row[last_name].empty();
    if (is_student || std::ranges::any_of(row.cells, is_address, &Cell::text))
      layout.people.push_back({{{name, layout.platform}}, &row});
  }
  std::size_t first_item = header.cells.size();
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string shown_as = squash(bracketed_end(header[i]));
    if (!shown_as.empty()) first_item = std::min(first_item, i);
    if (i == first_name || i == last_name) continue;
    if (!shown_as.empty()) layout.imported[i] = i;
    if (shown_as == "feedback" || shown_as == "letter" || shown_as == "percentage") continue;
    if (shown_as != "real" && !holds_points(layout.people, i)) continue;
    const bool is_total =
        squash(header[i]).ends_with("totalreal") && header[i].find(':') == std::string_view::npos;
    layout.columns.push_back({i, std::string(header[i]), !shown_as.empty() && !is_total});
  }
  for (Person& person : layout.people) {
    person.logins = moodle_logins(*person.row, std::max(first_name, last_name) + 1, first_item);
  }
  return layout;
}

}  // namespace

std::optional<Layout> recognise_layout(const Table& table) {
  constexpr std::size_t kMostTitleRows = 20;
  const Rows rows = table.rows;
  for (std::size_t i = 0; i < std::min(rows.size(), kMostTitleRows); ++i) {
    for (const auto read : {read_blackboard, read_canvas, read_worksheet, read_grade_export}) {
      if (std::optional<Layout> layout = read(rows[i], rows.subspan(i + 1))) return layout;
    }
  }
  return std::nullopt;
}

}  // namespace warplab::gradebook
