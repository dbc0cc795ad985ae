#include "harness/course/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/course/course_file.hpp"
#include "harness/course/yaml_reading.hpp"
#include "harness/finding/finding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"
#include "simulator/model/cause.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;
constexpr std::size_t kMostSizes = 1000;
constexpr std::size_t kMostDimensions = 4;
constexpr long long kLargestSize = 1LL << 40;

using namespace yaml;

double ratio_of(const YAML::Node& node) {
  double value = 0;
  if (!YAML::convert<double>::decode(node, value) || !std::isfinite(value) || value <= 0) {
    reject(node, "expected a ratio such as 1.25, written with a point");
  }
  return value;
}

// {width: [1, 2], height: 3} stands for every combination of its values.
std::vector<Size> combinations_of(const YAML::Node& map) {
  if (!map.IsMap() || map.size() == 0) reject(map, "expected a size such as {n: 1025}");
  std::vector<Size> sizes(1);
  std::set<std::string> seen;
  for (const auto& entry : map) {
    note_key(entry.first, seen);
    std::vector<YAML::Node> choices{entry.second};
    if (entry.second.IsSequence()) {
      const YAML::Node list = list_of(entry.second);
      choices = std::vector<YAML::Node>(list.begin(), list.end());
    }
    if (sizes.size() * choices.size() > kMostSizes) {
      reject(map, fmt::format("this makes over {} sizes; list fewer values", kMostSizes));
    }
    std::vector<Size> extended;
    for (const Size& size : sizes) {
      for (const YAML::Node& choice : choices) {
        extended.push_back(size);
        extended.back().values.emplace_back(entry.first.Scalar(),
                                            whole_number(choice, kLargestSize));
      }
    }
    sizes = std::move(extended);
  }
  return sizes;
}

std::vector<Size> sizes_of(const YAML::Node& list) {
  std::vector<Size> sizes;
  for (const YAML::Node& map : list_of(list)) {
    for (Size& size : combinations_of(map)) sizes.push_back(std::move(size));
  }
  return sizes;
}

Dimension dimension_of(const std::string& name, const YAML::Node& map) {
  require_keys(map, {"from", "to"}, {"step"});
  const auto number = [&](const char* key) -> std::uint64_t {
    return whole_number(map[key], kLargestSize);
  };
  const Dimension dimension{name, number("from"), number("to"), map["step"] ? number("step") : 1};
  if (dimension.step == 0 || !dimension.allows(dimension.at_least(0)))
    reject(map, "no value is in this range; 'from' must not be above 'to', nor 'step' be 0");
  return dimension;
}

// {n: {from: 0, to: 1024}, loads: [2, 4]} has one dimension and two variants.
Ranges ranges_of(const YAML::Node& sizes) {
  const YAML::Node map = sizes["ranges"];
  if (!map.IsMap()) reject(map, "expected ranges such as {n: {from: 0, to: 1000000}}");
  Ranges ranges;
  YAML::Node variants;
  std::set<std::string> seen;
  for (const auto& entry : map) {
    note_key(entry.first, seen);
    if (entry.second.IsMap())
      ranges.dimensions.push_back(dimension_of(entry.first.Scalar(), entry.second));
    variants[entry.first] = entry.second.IsMap() ? YAML::Node(0) : entry.second;
  }
  if (ranges.dimensions.empty() || ranges.dimensions.size() > kMostDimensions)
    reject(map, fmt::format("give 1 to {} of the numbers a range, as in {{from: 0, to: 1000000}}",
                            kMostDimensions));
  ranges.variants = combinations_of(variants);
  if (sizes["largest_product"])
    ranges.largest_product = whole_number(sizes["largest_product"], kLargestSize);
  return ranges;
}

void read_sizes(const YAML::Node& map, Exercise& exercise) {
  if (map.IsMap() && map["ranges"]) {
    require_keys(map, {"simulator", "ranges"}, {"card", "largest_product"});
    exercise.ranges = ranges_of(map);
  } else {
    require_keys(map, {"simulator", "card"}, {"ranges"});
  }
  exercise.simulator_sizes = sizes_of(map["simulator"]);
  if (map["card"]) exercise.card_sizes = sizes_of(map["card"]);
  std::ranges::copy(exercise.ranges.awkward_sizes(), std::back_inserter(exercise.card_sizes));
  for (const std::vector<Size>* sizes : {&exercise.simulator_sizes, &exercise.card_sizes}) {
    for (const Size& size : *sizes) {
      const auto is_in_size = [&](const Dimension& dimension) {
        return std::ranges::any_of(
            size.values, [&](const auto& number) { return number.first == dimension.name; });
      };
      if (!exercise.ranges.allows(size) ||
          !std::ranges::all_of(exercise.ranges.dimensions, is_in_size))
        reject(map["ranges"],
               fmt::format("the size '{}' is not within these ranges", size.describe()));
    }
  }
}

TimedCase timed_case_of(const YAML::Node& map) {
  require_keys(map, {"size", "pass", "zero"});
  const std::vector<Size> sizes = combinations_of(map["size"]);
  if (sizes.size() != 1) reject(map["size"], "a timed case has one size; add a case for each");
  TimedCase timed{sizes[0], ratio_of(map["pass"]), ratio_of(map["zero"])};
  if (timed.zero <= timed.pass) reject(map["zero"], "'zero' must be larger than 'pass'");
  return timed;
}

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
  require_keys(map, {"name", "task", "points", "sizes", "timed", "naive", "lesson", "hints"},
               {"record", "record_sizes", "counts", "advice", "takeaway"});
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
  read_sizes(map["sizes"], exercise);
  for (const YAML::Node& timed : list_of(map["timed"])) {
    exercise.timed.push_back(timed_case_of(timed));
  }
  exercise.naive_rung = rung_of(map["naive"], exercise);
  if (map["record"]) exercise.fastest_rung = rung_of(map["record"], exercise);
  if (map["record_sizes"]) exercise.bench_sizes = sizes_of(map["record_sizes"]);
  if (map["counts"]) exercise.counts = text_of(map["counts"]);
  if (map["advice"]) exercise.advice = advice_of(map["advice"]);
  if (const YAML::Node takeaway = map["takeaway"]) {
    require_keys(takeaway, {"name", "text"});
    exercise.takeaway = {text_of(takeaway["name"]), text_of(takeaway["text"])};
  }
  exercise.lesson = lesson_of(map["lesson"]);
  for (const YAML::Node& hint : list_of(map["hints"])) exercise.hints.push_back(text_of(hint));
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
