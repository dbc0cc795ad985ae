#include "harness/course/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/course/course_file.hpp"
#include "harness/course/exercise_keys.hpp"
#include "harness/finding/finding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"
#include "simulator/model/cause.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

using namespace yaml;

std::string lesson_of(const YAML::Node& node) {
  std::string lesson = text_of(node);
  try {
    fill_lesson(lesson, 1, 1, 1, "");
  } catch (const fmt::format_error&) {
    reject(node,
           "a lesson's placeholders are {yours}, {reference}, {naive}, {yours_ratio}, "
           "{naive_ratio} and {size}; write any other brace twice");
  }
  return lesson;
}

auto advice_of(const YAML::Node& map) {
  std::vector<std::string> names(sim::kCauseNames.begin(), sim::kCauseNames.end());
  names.insert(names.end(), kFindingNames.begin(), kFindingNames.end());
  require_keys(map, {}, names);
  decltype(Exercise::advice) advice;
  for (const auto& entry : map) advice[entry.first.Scalar()] = text_of(entry.second);
  return advice;
}

// A handout has no ladder to look in.
std::string rung_of(const YAML::Node& node, const Exercise& exercise) {
  std::string name = text_of(node);
  if (fs::is_directory(exercise.ladder()) && !fs::is_regular_file(exercise.ladder() / name)) {
    reject(node, fmt::format("there is no {}", (exercise.ladder() / name).string()));
  }
  return name;
}

Exercise exercise_of(const YAML::Node& map, const fs::path& folder, int lab_number) {
  std::vector<std::string> required{"name", "task", "points", "program"};
  std::vector<std::string> optional{"naive",  "lesson",   "hints",    "record",
                                    "advice", "takeaway", "tolerance"};
  if (!map.IsMap() || !map["program"]) {
    required = {"name", "task", "points", "sizes", "timed"};
    optional.insert(optional.end(), {"function", "record_sizes", "counts"});
  }
  require_keys(map, required, optional);
  require_keys(map["points"], {"correct", "fast"});
  Exercise exercise;
  exercise.lab = fmt::format("lab{:02}", lab_number);
  exercise.name = text_of(map["name"]);
  exercise.lab_folder = folder;
  if (exercise.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") !=
      std::string::npos) {
    reject(map["name"], "a name is made of small letters, digits and underscores");
  }
  if (!fs::exists(exercise.skeleton())) {
    reject(map["name"], fmt::format("there is no skeleton/{}", exercise.file_name()));
  }
  exercise.task = text_of(map["task"]);
  exercise.correctness_points = decimal_number(map["points"]["correct"], kMostPoints);
  exercise.speed_points = decimal_number(map["points"]["fast"], kMostPoints);
  exercise.has_whole_points =
      exercise.correctness_points == std::floor(exercise.correctness_points) &&
      exercise.speed_points == std::floor(exercise.speed_points);
  if (map["program"]) {
    read_program(map["program"], exercise);
  } else {
    read_sizes(map["sizes"], exercise);
    read_timed(map["timed"], exercise);
    if (map["function"]) read_function(map["function"], exercise);
  }
  if (const YAML::Node tolerance = map["tolerance"];
      tolerance && !(YAML::convert<double>::decode(tolerance, exercise.tolerance) &&
                     exercise.tolerance >= 0 && exercise.tolerance < 1))
    reject(tolerance, "expected a share from 0 to below 1, such as 0.0001");
  if (exercise.function || exercise.program)
    exercise.declaration = fmt::format(
        "{} {}", YAML::Dump(map[exercise.program ? "program" : "function"]), exercise.tolerance);
  if (map["naive"]) exercise.naive_rung = rung_of(map["naive"], exercise);
  if (map["record"]) exercise.fastest_rung = rung_of(map["record"], exercise);
  if (map["record_sizes"]) exercise.bench_sizes = sizes_of(map["record_sizes"]);
  if (map["counts"]) exercise.counts = text_of(map["counts"]);
  if (map["advice"]) exercise.advice = advice_of(map["advice"]);
  if (const YAML::Node takeaway = map["takeaway"]) {
    require_keys(takeaway, {"name", "text"});
    exercise.takeaway = {text_of(takeaway["name"]), text_of(takeaway["text"])};
  }
  if (map["lesson"]) exercise.lesson = lesson_of(map["lesson"]);
  if (exercise.naive_rung.empty() && exercise.lesson.find("{naive") != std::string::npos)
    reject(map["lesson"], "this uses the naive solution's time, so name that file with 'naive'");
  for (const YAML::Node& hint : map["hints"] ? list_of(map["hints"]) : YAML::Node())
    exercise.hints.push_back(text_of(hint));
  return exercise;
}

// The 3 of labs/03_reduction, or -1 for a folder that is no lab.
int lab_number_of(const fs::path& folder) {
  const std::string name = folder.filename().string();
  const auto is_digit = [&](std::size_t i) { return name[i] >= '0' && name[i] <= '9'; };
  const bool is_lab = name.size() > 3 && is_digit(0) && is_digit(1) && name[2] == '_' &&
                      fs::exists(folder / "lab.yaml");
  return is_lab ? std::stoi(name) : -1;
}

}  // namespace

Lab load_lab(const fs::path& folder) {
  const fs::path file = folder / "lab.yaml";
  try {
    const YAML::Node root = parse_yaml(read_user_text(file));
    if (root.IsMap() && root["format"] && whole_number(root["format"], 1000) != kFormat) {
      reject(root["format"], fmt::format("this warplab reads format {}; upgrade it", kFormat));
    }
    require_keys(root, {"format", "title", "exercises"}, {"elective"});
    Lab lab{.number = lab_number_of(folder), .title = text_of(root["title"]), .exercises = {}};
    if (root["elective"] && text_of(root["elective"]) != "true")
      reject(root["elective"], "write 'elective: true', or leave the key out");
    lab.is_elective = root["elective"].IsDefined();
    std::set<std::string> names;
    for (const YAML::Node& map : list_of(root["exercises"])) {
      lab.exercises.push_back(exercise_of(map, folder, lab.number));
      lab.exercises.back().is_elective = lab.is_elective;
      if (!names.insert(lab.exercises.back().name).second) {
        reject(map["name"], "another exercise has this name");
      }
    }
    return lab;
  } catch (const YAML::Exception& error) {
    throw located(error, file);
  }
}

std::vector<Lab> load_course(const fs::path& course) {
  std::vector<Lab> labs;
  for (const fs::path& folder : sorted_entries(course / "labs")) {
    if (lab_number_of(folder) >= 0) labs.push_back(load_lab(folder));
  }
  std::set<int> taken;
  for (const Lab& lab : labs) {
    if (!lab.is_elective) taken.insert(lab.number);
  }
  std::erase_if(labs,
                [&](const Lab& lab) { return lab.is_elective && taken.contains(lab.number); });
  if (labs.empty()) {
    throw MachineFault(
        fmt::format("there are no labs in {}. If the checkout has moved, delete "
                    "build/ and run ./grade again.",
                    (course / "labs").string()));
  }
  return handed_out_terms(course).applied_to(std::move(labs));
}

Exercise load_exercise(const fs::path& course, const std::string& id) {
  for (Lab& lab : load_course(course)) {
    for (Exercise& exercise : lab.exercises) {
      if (exercise.id() == id) return std::move(exercise);
    }
  }
  throw UsageError(fmt::format("no lab.yaml lists the exercise {}", id));
}

std::string fill_lesson(const std::string& lesson, double yours, double reference, double naive,
                        const std::string& size) {
  return fmt::format(
      fmt::runtime(lesson), fmt::arg("yours", format_duration(yours)),
      fmt::arg("reference", format_duration(reference)), fmt::arg("naive", format_duration(naive)),
      fmt::arg("yours_ratio", fmt::format("{:.2f}x", yours / reference)),
      fmt::arg("naive_ratio", fmt::format("{:.1f}x", naive / reference)), fmt::arg("size", size));
}

}  // namespace warplab
