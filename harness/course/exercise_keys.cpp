#include "harness/course/exercise_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/course/count.hpp"
#include "harness/support/files.hpp"

namespace warplab::yaml {
namespace {

constexpr std::size_t kMostSizes = 1000;
constexpr std::size_t kMostDimensions = 4;
constexpr long long kLargestSize = 1LL << 40;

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

bool truth_of(const YAML::Node& node) {
  bool value = false;
  if (node && !YAML::convert<bool>::decode(node, value)) reject(node, "expected true or false");
  return value;
}

// Turns what `read` refuses into a mistake at the node's line.
template <class Read>
auto read_at(const YAML::Node& node, const Read& read) {
  try {
    return read(text_of(node));
  } catch (const UsageError& error) {
    reject(node, error.what());
  }
}

fs::path relative_path_of(const YAML::Node& node) {
  fs::path path = fs::path(text_of(node)).lexically_normal();
  if (path.is_absolute() || *path.begin() == "..")
    reject(node, "expected a path that stays inside its folder");
  return path;
}

DeclaredArray array_of(const YAML::Node& map, const Numbers& numbers, bool knows_all_numbers) {
  require_keys(map, {}, {kArrayUseNames.begin(), kArrayUseNames.end()});
  if (map.size() != 1) reject(map, "give one use with its length, such as {input: n}");
  const YAML::Node count = map.begin()->second;
  if (knows_all_numbers)
    read_at(count, [&](const std::string& formula) { return evaluate_count(formula, numbers); });
  return {static_cast<ArrayUse>(std::ranges::find(kArrayUseNames, map.begin()->first.Scalar()) -
                                kArrayUseNames.begin()),
          text_of(count)};
}

DeclaredRun run_of(const YAML::Node& map, const Exercise& exercise) {
  require_keys(map, {"command"}, {"prints", "output", "writes", "pass", "zero"});
  const auto expected_file = [&](const YAML::Node& name) {
    fs::path file = exercise.tests() / relative_path_of(name).filename();
    if (!fs::is_regular_file(file)) reject(name, "there is no " + file.string());
    return file;
  };
  DeclaredRun run{.command = text_of(map["command"])};
  if (map["prints"]) run.prints = text_of(map["prints"]);
  if (map["output"]) run.whole_output = expected_file(map["output"]);
  if (map["writes"] && !map["writes"].IsMap())
    reject(map["writes"], "expected files such as {result.txt: expected.txt}");
  for (const auto& entry : map["writes"])
    run.writes[relative_path_of(entry.first)] = expected_file(entry.second);
  if (run.prints.empty() && run.whole_output.empty() && run.writes.empty())
    reject(map, "say what must come out, with 'prints', 'output' or 'writes'");
  return run;
}

}  // namespace

std::vector<Size> sizes_of(const YAML::Node& list) {
  std::vector<Size> sizes;
  for (const YAML::Node& map : list_of(list)) {
    for (Size& size : combinations_of(map)) sizes.push_back(std::move(size));
  }
  return sizes;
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

TimedCase pass_marks_of(const YAML::Node& map, Size size) {
  if (!map["pass"] || !map["zero"]) reject(map, "give both 'pass' and 'zero'");
  TimedCase timed{std::move(size), ratio_of(map["pass"]), ratio_of(map["zero"])};
  if (timed.zero <= timed.pass) reject(map["zero"], "'zero' must be larger than 'pass'");
  return timed;
}

void read_timed(const YAML::Node& list, Exercise& exercise) {
  for (const YAML::Node& map : list_of(list)) {
    require_keys(map, {"size", "pass", "zero"});
    const std::vector<Size> sizes = combinations_of(map["size"]);
    if (sizes.size() != 1) reject(map["size"], "a timed case has one size; add a case for each");
    exercise.timed.push_back(pass_marks_of(map, sizes[0]));
  }
}

void read_function(const YAML::Node& map, Exercise& exercise) {
  require_keys(map, {"signature", "arrays"},
               {"constants", "positive_inputs", "integer_tolerance", "oracle"});
  DeclaredFunction& function = exercise.function.emplace();
  function.signature = read_at(map["signature"], parse_signature);
  function.has_positive_inputs = truth_of(map["positive_inputs"]);
  if (map["integer_tolerance"])
    function.integer_tolerance = whole_number(map["integer_tolerance"], 255);
  if (map["oracle"]) function.oracle = text_of(map["oracle"]);
  const Size& size = exercise.timed.front().size;
  const Numbers numbers(size.values.begin(), size.values.end());
  const bool has_inputs_file = fs::exists(exercise.inputs_file());
  std::vector<std::string> arrays;
  std::vector<std::string> constants;
  for (const FunctionParameter& parameter : function.signature.parameters)
    (parameter.is_array ? arrays : constants).push_back(parameter.name);
  require_keys(map["arrays"], has_inputs_file ? std::vector<std::string>() : arrays, arrays);
  for (const auto& entry : map["arrays"])
    function.arrays[entry.first.Scalar()] = array_of(entry.second, numbers, !has_inputs_file);
  if (map["constants"]) require_keys(map["constants"], {}, constants);
  for (const auto& entry : map["constants"]) {
    double& value = function.constants[entry.first.Scalar()];
    if (!YAML::convert<double>::decode(entry.second, value) || !std::isfinite(value))
      reject(entry.second, "expected a number");
  }
  for (const FunctionParameter& parameter : function.signature.parameters) {
    if (!parameter.is_array && !function.constants.contains(parameter.name) &&
        (is_floating(parameter.type) || (!has_inputs_file && !numbers.contains(parameter.name))))
      reject(map["signature"],
             fmt::format("`{}` needs a value: among the 'constants', or in each size",
                         parameter.name));
  }
}

void read_program(const YAML::Node& map, Exercise& exercise) {
  require_keys(map, {"file", "build", "runs"}, {"times_copies"});
  if (!fs::is_directory(exercise.project()))
    reject(map, "there is no " + exercise.project().string());
  DeclaredProgram& program = exercise.program.emplace();
  program.file = relative_path_of(map["file"]);
  program.build = text_of(map["build"]);
  program.times_copies = truth_of(map["times_copies"]);
  for (const YAML::Node& run : list_of(map["runs"])) {
    program.runs.push_back(run_of(run, exercise));
    const Size size{{{DeclaredProgram::kNameOfRun, program.runs.size()}}};
    run["pass"] || run["zero"] ? exercise.timed.push_back(pass_marks_of(run, size))
                               : exercise.simulator_sizes.push_back(size);
  }
  if (exercise.timed.empty() || exercise.simulator_sizes.empty())
    reject(map["runs"],
           "give a timed run, which has 'pass' and 'zero', and a small one without them, in which "
           "a mistake is easier to understand");
}

}  // namespace warplab::yaml
