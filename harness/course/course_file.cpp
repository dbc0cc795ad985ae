#include "harness/course/course_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "harness/course/cards.hpp"
#include "harness/course/exercise_keys.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

using namespace yaml;

constexpr double kMostDays = 1000;
constexpr int kLastLab = 99;

int line_of(const YAML::Node& node) { return node.Mark().line + 1; }

// A key whose entries are all commented out counts as left out.
YAML::Node without_empty_keys(YAML::Node map, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (map.IsMap() && std::as_const(map)[key] && map[key].IsNull()) map.remove(key);
  }
  return map;
}

double percent_of(const YAML::Node& node) {
  YAML::Node number = node;  // the same node, so it keeps its line
  if (const std::string& text = node.Scalar(); text.ends_with('%'))
    number = text.substr(0, text.find_last_not_of("% ") + 1);
  return decimal_number(number, 100);
}

std::vector<CourseFile::Choice> choices_of(const YAML::Node& list) {
  std::vector<CourseFile::Choice> choices;
  if (!list) return choices;
  if (list.IsScalar()) return {{text_of(list), line_of(list)}};
  for (const YAML::Node& entry : list_of(list)) choices.push_back({text_of(entry), line_of(entry)});
  return choices;
}

std::vector<CourseFile::Points> points_of(const YAML::Node& map) {
  if (!map.IsMap()) reject(map, "expected exercises with their points, such as `add: 7.5`");
  std::vector<CourseFile::Points> all;
  for (const auto& entry : map) {
    CourseFile::Points points{{text_of(entry.first), line_of(entry.first)}};
    if (entry.second.IsNull())
      reject(entry.first, "this needs its points. Inside { }, write 7.5 with a point");
    if (entry.second.IsMap()) {
      require_keys(entry.second, {"correct", "fast"});
      points.fast = decimal_number(entry.second["fast"], kMostPoints);
      points.total = decimal_number(entry.second["correct"], kMostPoints) + *points.fast;
    } else {
      points.total = decimal_number(entry.second, kMostPoints);
    }
    all.push_back(points);
  }
  return all;
}

std::int64_t time_of(const YAML::Node& node) {
  const std::optional<std::int64_t> time = seconds_of_time(text_of(node));
  if (!time) reject(node, "expected a date and a time, such as 2027-03-01 23:59");
  return *time;
}

std::vector<LatePolicy::Days> days_of(const YAML::Node& list) {
  std::vector<LatePolicy::Days> all;
  if (!list) return all;
  if (!list.IsSequence()) reject(list, "expected lines such as `- {student: student_a, days: 2}`");
  for (const YAML::Node& entry : list) {
    require_keys(entry, {"student", "days"}, {"lab"});
    all.push_back(
        {text_of(entry["student"]), decimal_number(entry["days"], kMostDays), {}, line_of(entry)});
    if (entry["lab"]) all.back().lab = static_cast<int>(whole_number(entry["lab"], kLastLab));
  }
  return all;
}

LatePolicy late_policy_of(const YAML::Node& given) {
  const YAML::Node map = without_empty_keys(given, {"due", "extensions", "days_late"});
  require_keys(map, {},
               {"percent_per_day", "most_percent", "grace_hours", "unknown_days", "due",
                "extensions", "days_late"});
  LatePolicy late{.extensions = days_of(map["extensions"]), .days_late = days_of(map["days_late"])};
  if (map["percent_per_day"]) late.percent_per_day = percent_of(map["percent_per_day"]);
  if (map["most_percent"]) late.most_percent = percent_of(map["most_percent"]);
  if (map["grace_hours"]) late.grace_hours = decimal_number(map["grace_hours"], 24 * kMostDays);
  if (map["unknown_days"]) late.unknown_days = decimal_number(map["unknown_days"], kMostDays);
  if (map["due"] && !map["due"].IsMap()) {
    late.due[0] = time_of(map["due"]);
  } else if (map["due"]) {
    for (const auto& entry : map["due"]) {
      if (!late.due.emplace(whole_number(entry.first, kLastLab), time_of(entry.second)).second)
        reject(entry.first, "this lab is given twice");
    }
  }
  return late;
}

std::vector<CourseFile::Hidden> hidden_of(const YAML::Node& map) {
  if (!map.IsMap()) reject(map, "expected exercises, such as `sum: {small: [{n: 777}]}`");
  std::vector<CourseFile::Hidden> all;
  for (const auto& entry : map) {
    const YAML::Node keys = entry.second;
    require_keys(keys, {}, {"small", "large", "pass", "zero"});
    CourseFile::Hidden hidden{{text_of(entry.first), line_of(entry.first)}};
    if (keys["small"]) hidden.small_sizes = sizes_of(keys["small"]);
    if (keys["large"]) hidden.large_sizes = sizes_of(keys["large"]);
    if (keys["pass"] || keys["zero"]) hidden.marks = pass_marks_of(keys, {});
    YAML::Node flowing = YAML::Clone(keys);
    flowing.SetStyle(YAML::EmitterStyle::Flow);
    hidden.text = YAML::Dump(flowing);
    all.push_back(std::move(hidden));
  }
  return all;
}

CourseFile course_file_of(const YAML::Node& given) {
  if (given.IsNull()) return {};
  const YAML::Node root =
      without_empty_keys(given, {"labs", "exercises", "points", "late", "hidden"});
  if (root.IsMap() && root["format"] && whole_number(root["format"], 1000) != 1)
    reject(root["format"], "this warplab reads format 1; upgrade it");
  require_keys(root, {},
               {"format", "labs", "exercises", "points", "speed_percent", "partial_credit", "late",
                "attempt", "card", "folder", "hidden"});
  CourseFile file{.labs = choices_of(root["labs"]), .exercises = choices_of(root["exercises"])};
  if (root["folder"]) file.folder = text_of(root["folder"]);
  if (root["hidden"]) file.hidden = hidden_of(root["hidden"]);
  if (root["points"]) file.points = points_of(root["points"]);
  if (root["speed_percent"]) file.speed_percent = percent_of(root["speed_percent"]);
  if (root["partial_credit"] &&
      !YAML::convert<bool>::decode(root["partial_credit"], file.gives_partial_credit))
    reject(root["partial_credit"], "expected true or false");
  if (root["late"]) file.late = late_policy_of(root["late"]);
  if (root["attempt"]) {
    const std::string name = text_of(root["attempt"]);
    if (name != "last" && name != "first" && name != "best")
      reject(root["attempt"], "expected last, first or best");
    file.attempt = name == "last"    ? CountedAttempt::last
                   : name == "first" ? CountedAttempt::first
                                     : CountedAttempt::best;
  }
  if (root["card"]) {
    file.card = text_of(root["card"]);
    if (file.card.ends_with(".yaml"))
      reject(root["card"], "put that file in warplab's cards/, and give its name without .yaml");
    try {
      load_card(file.card);
    } catch (const UsageError& error) {
      reject(root["card"], error.what());
    }
  }
  return file;
}

bool names(const CourseFile::Choice& choice, const Exercise& exercise) {
  return choice.name == exercise.name || choice.name == exercise.id();
}

bool names(const CourseFile::Choice& choice, const Lab& lab) {
  const std::string label = lab.exercises.front().lab;
  return choice.name == std::to_string(lab.number) || choice.name == label ||
         "lab" + choice.name == label;
}

void check_names(const CourseFile& file, const std::vector<Lab>& course) {
  const auto refuse = [&](int line, const std::string& problem) {
    throw UsageError(fmt::format("{}:{}: {}", file.name, line, problem));
  };
  std::vector<CourseFile::Choice> labs = file.labs;
  for (const auto* list : {&file.late.extensions, &file.late.days_late}) {
    for (const LatePolicy::Days& days : *list) {
      if (days.lab) labs.push_back({std::to_string(*days.lab), days.line});
    }
  }
  for (const CourseFile::Choice& choice : labs) {
    if (std::ranges::none_of(course, [&](const Lab& lab) { return names(choice, lab); }))
      refuse(choice.line,
             fmt::format("there is no lab '{}'. Write their numbers as in [1, 3]", choice.name));
  }
  const auto id_of = [&](const CourseFile::Choice& choice) {
    std::vector<std::string> all;
    std::vector<std::string> fitting;
    for (const Lab& lab : course) {
      for (const Exercise& exercise : lab.exercises) {
        all.push_back(exercise.name);
        if (names(choice, exercise)) fitting.push_back(exercise.id());
      }
    }
    if (fitting.empty())
      refuse(choice.line, fmt::format("there is no exercise '{}'. There are: {}", choice.name,
                                      fmt::join(all, ", ")));
    if (fitting.size() > 1)
      refuse(choice.line, fmt::format("write {}", fmt::join(fitting, " or ")));
    return fitting.front();
  };
  for (const CourseFile::Choice& choice : file.exercises) id_of(choice);
  std::set<std::string> with_hidden;
  for (const CourseFile::Hidden& hidden : file.hidden) {
    if (!with_hidden.insert(id_of(hidden.exercise)).second)
      refuse(hidden.exercise.line, fmt::format("'{}' is given twice", hidden.exercise.name));
  }
  std::set<std::string> seen;
  for (const CourseFile::Points& points : file.points) {
    if (!seen.insert(id_of(points.exercise)).second)
      refuse(points.exercise.line, fmt::format("'{}' is given twice", points.exercise.name));
  }
}

void set_points(const CourseFile& file, Exercise& exercise) {
  exercise.gives_partial_credit |= file.gives_partial_credit;
  const auto own = std::ranges::find_if(
      file.points, [&](const auto& points) { return names(points.exercise, exercise); });
  const bool has_own = own != file.points.end();
  if (!has_own && !file.speed_percent) return;
  const double total = has_own ? own->total : exercise.points();
  const double speed_share = file.speed_percent
                                 ? *file.speed_percent / 100
                                 : exercise.speed_points / std::max(exercise.points(), 0.01);
  const double fast = has_own && own->fast ? *own->fast : rounded_points(speed_share * total);
  const double correct = rounded_points(total - fast);
  // As for the same numbers in lab.yaml.
  exercise.has_whole_points = fast == std::floor(fast) && correct == std::floor(correct);
  exercise.speed_points = fast;
  exercise.correctness_points = correct;
}

void add_hidden(const CourseFile& file, const CourseFile::Hidden& hidden, Exercise& exercise) {
  exercise.shown = std::make_shared<const Exercise>(exercise);
  const auto names_in = [](const Size& size) {
    std::set<std::string> all;
    for (const auto& [name, value] : size.values) all.insert(name);
    return all;
  };
  const std::set<std::string> wanted = names_in(exercise.simulator_sizes.front());
  for (const auto& [sizes, list] : {std::pair(&hidden.small_sizes, &exercise.simulator_sizes),
                                    {&hidden.large_sizes, &exercise.card_sizes}}) {
    for (const Size& size : *sizes) {
      const std::string problem =
          exercise.program ? "a whole program has runs, so only its pass marks can be hidden"
          : names_in(size) != wanted ? fmt::format("each size of {} needs just these numbers: {}",
                                                   exercise.name, fmt::join(wanted, ", "))
          : !exercise.ranges.allows(size)
              ? fmt::format(
                    "the size '{}' is outside the ranges in lab.yaml, which students rely on",
                    size.describe())
              : "";
      if (!problem.empty())
        throw UsageError(fmt::format("{}:{}: {}", file.name, hidden.exercise.line, problem));
      list->push_back(size);
    }
  }
  if (!hidden.marks) return;
  for (TimedCase& timed : exercise.timed)
    timed = {timed.size, hidden.marks->pass, hidden.marks->zero};
}

}  // namespace

std::vector<Lab> CourseFile::applied_to(std::vector<Lab> course) const {
  check_names(*this, course);
  const bool chooses = !labs.empty() || !exercises.empty();
  for (Lab& lab : course) {
    const auto is_named = [](const auto& choices, const auto& part) {
      return std::ranges::any_of(choices,
                                 [&](const Choice& choice) { return names(choice, part); });
    };
    if (chooses && !is_named(labs, lab))
      std::erase_if(lab.exercises,
                    [&](const Exercise& exercise) { return !is_named(exercises, exercise); });
    lab.is_elective &= !chooses;
    for (Exercise& exercise : lab.exercises) {
      exercise.is_elective = lab.is_elective;
      set_points(*this, exercise);
      for (const Hidden& one : hidden) {
        if (names(one.exercise, exercise)) add_hidden(*this, one, exercise);
      }
    }
  }
  std::erase_if(course, [](const Lab& lab) { return lab.exercises.empty(); });
  return course;
}

std::string CourseFile::terms_for(const std::vector<Lab>& chosen) const {
  std::vector<std::string> ids;
  std::string lines;
  for (const Lab& lab : chosen) {
    for (const Exercise& exercise : lab.exercises) {
      ids.push_back(exercise.id());
      lines += fmt::format("  {}: {{correct: {}, fast: {}}}\n", exercise.id(),
                           exercise.correctness_points, exercise.speed_points);
    }
  }
  return fmt::format(
      "# This term's settings, which take the place of those in each lab.yaml.\n"
      "format: 1\nexercises: [{}]\npartial_credit: {}\n{}points:\n{}",
      fmt::join(ids, ", "), gives_partial_credit, card.empty() ? "" : "card: " + card + '\n',
      lines);
}

std::string CourseFile::hidden_terms_for(const std::vector<Lab>& chosen) const {
  std::string lines;
  for (const Lab& lab : chosen) {
    for (const Exercise& exercise : lab.exercises) {
      for (const Hidden& one : hidden) {
        if (names(one.exercise, exercise))
          lines += fmt::format("  {}: {}\n", exercise.id(), one.text);
      }
    }
  }
  return lines.empty() ? "" : "hidden:\n" + lines;
}

CourseFile parse_course_file(const std::string& text, const std::string& name) {
  try {
    CourseFile file = course_file_of(parse_yaml(text));
    file.name = name;
    return file;
  } catch (const YAML::Exception& error) {
    throw located(error, name);
  }
}

CourseFile handed_out_terms(const fs::path& course) {
  const fs::path file = course / kHandedOutTerms;
  return fs::exists(file) ? parse_course_file(read_user_text(file), file) : CourseFile{};
}

std::optional<std::int64_t> seconds_of_time(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '-' || c == ':' || c == 'T'; }, ' ');
  std::istringstream stream(text);
  std::vector<unsigned> parts;
  for (unsigned part = 0; stream >> part;) parts.push_back(part);
  if (!stream.eof() || parts.size() < 5 || parts.size() > 6) return std::nullopt;
  parts.resize(6);
  using namespace std::chrono;
  const year_month_day date{year(static_cast<int>(parts[0])), month(parts[1]), day(parts[2])};
  if (!date.ok() || parts[0] < 2000 || parts[3] > 24 || parts[4] > 59 || parts[5] > 59)
    return std::nullopt;
  return (sys_days(date) + hours(parts[3]) + minutes(parts[4]) + seconds(parts[5]))
      .time_since_epoch()
      .count();
}

}  // namespace warplab
