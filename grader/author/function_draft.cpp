// Drafts an exercise that is one function.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grader/author/function_probe.hpp"
#include "grader/author/lab_draft.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// Of a number that is no length, such as the width of a mask.
constexpr std::array<std::uint64_t, 3> kSettingValues{1, 3, 7};

// Of the host's functions that launch a kernel, the one that no other calls.
Definition function_in(const std::string& source, const NewLabOptions& options) {
  std::vector<Definition> all = definitions_in(source);
  std::erase_if(all, [](const Definition& one) {
    return one.name == "main" || mentions(one.heading, "__global__") ||
           mentions(one.heading, "__device__");
  });
  std::vector<Definition> found;
  for (const Definition& one : all) {
    const auto is_launching_callee = [&](const Definition& other) {
      return other.body.find("<<<") != std::string_view::npos &&
             (&other == &one || mentions(one.body, other.name));
    };
    const auto is_caller = [&](const Definition& other) {
      return &other != &one && mentions(other.body, one.name);
    };
    if (options.function.empty()
            ? std::ranges::any_of(all, is_launching_callee) && std::ranges::none_of(all, is_caller)
            : one.name == options.function)
      found.push_back(one);
  }
  if (found.size() == 1) return found[0];
  std::vector<std::string> names;
  std::ranges::transform(found.empty() ? all : found, std::back_inserter(names), &Definition::name);
  throw UsageError(
      !found.empty() || !options.function.empty()
          ? fmt::format("which function of {} do students write? Give --function one of: {}",
                        options.reference.string(), fmt::join(names, ", "))
          : fmt::format(
                "{} has no function beside main that launches a kernel. Write one that takes "
                "device pointers and lengths, or grade the whole program with --project.",
                options.reference.string()));
}

// With as many lines, so that messages still name the right ones.
std::string without_main(std::string source) {
  for (const Definition& definition : definitions_in(source)) {
    if (definition.name != "main") continue;
    const std::string_view whole(definition.heading.data(),
                                 definition.body.data() + definition.body.size());
    return source.replace(whole.data() - source.data(), whole.size(),
                          std::ranges::count(whole, '\n'), '\n');
  }
  return source;
}

std::string oracle_in(const fs::path& file, const Signature& signature) {
  const std::string source = read_user_text(file);
  for (const Definition& definition : definitions_in(source)) {
    if (definition.name != "main" && std::ranges::count(bare_code(definition.heading), ',') + 1 ==
                                         std::ssize(signature.parameters))
      return definition.name;
  }
  throw UsageError(fmt::format("{} has no function with the {} parameters of {}.", file.string(),
                               signature.parameters.size(), signature.name));
}

// The numbers that grow with the work. The others are settings, which stay small.
std::vector<std::string> lengths_among(const FunctionProbe& probe) {
  const DeclaredFunction& function = probe.function;
  std::set<std::string> lengths;
  const auto add_those_of = [&](const std::string& count) {
    for (const std::string& name : probe.numbers) {
      // In `n - k + 1`, only the first is a length.
      if (mentions(count, name) && count.find("- " + name) == std::string::npos &&
          count.find("+ " + name) == std::string::npos &&
          count.find("2 * " + name + ')') == std::string::npos && !count.ends_with(" 2 * " + name))
        lengths.insert(name);
    }
  };
  Size size;
  for (const std::string& name : probe.numbers) size.values.emplace_back(name, 64 * probe.step);
  for (std::size_t i = 0; i < size.values.size(); ++i) {
    Size larger = size;
    larger.values[i].second *= 4;
    if (probe.given_bytes_at(larger) > 2 * probe.given_bytes_at(size))
      lengths.insert(probe.numbers[i]);
  }
  for (const auto& [name, array] : function.arrays) {
    if (array.use != ArrayUse::input) add_those_of(array.count);
  }
  for (const FunctionParameter& parameter : function.signature.parameters) {
    const auto array = function.arrays.find(parameter.name);
    if (array != function.arrays.end() &&
        (lengths.empty() || std::ranges::any_of(lengths, [&](const std::string& name) {
           return mentions(array->second.count, name);
         })))
      add_those_of(array->second.count);
  }
  // A vector that a sparse matrix multiplies is as long as the matrix is wide.
  for (const auto& [name, array] : function.arrays) {
    if (probe.given_bytes_at(size) > 0) add_those_of(array.count);
  }
  std::vector<std::string> in_order;
  std::ranges::copy_if(probe.numbers, std::back_inserter(in_order), [&](const std::string& name) {
    return lengths.contains(name) || probe.step > 1;
  });
  if (in_order.empty() || in_order.size() > 4)
    throw UsageError(
        fmt::format("the lengths of its arrays must follow from one to four of its numbers, and "
                    "they follow from {}.",
                    in_order.size()));
  return in_order;
}

// Large enough that the launch itself hardly counts, and small enough to simulate in a second or
// two.
Size timed_size_of(FunctionProbe& probe, const std::vector<std::string>& lengths) {
  constexpr std::uint64_t kEnoughBytes = 128 << 20;
  constexpr std::uint64_t kEnoughInstructions = 50'000'000;
  Size size;
  for (const std::string& name : probe.numbers)
    size.values.emplace_back(name, std::ranges::count(lengths, name) == 0
                                       ? kSettingValues.back()
                                       : std::max<std::uint64_t>(probe.step, 64));
  for (std::size_t turn = 0;; ++turn) {
    const auto [bytes, instructions] = probe.cost_at(size);
    if (bytes >= kEnoughBytes || instructions >= kEnoughInstructions ||
        size[lengths[0]] >= 1U << 30)
      return size;
    std::ranges::find(size.values, lengths[turn % lengths.size()], [](const auto& number) {
      return number.first;
    })->second *= 2;
  }
}

struct SizeKeys {
  std::string small{};
  std::string ranges{};
  std::string timed{};
  std::string in_words{};
};

SizeKeys size_keys(const FunctionProbe& probe, const std::vector<std::string>& lengths,
                   const Size& timed) {
  const std::vector<std::vector<std::uint64_t>> by_dimensions{
      {1, 2, 31, 33, 255, 257, 1025}, {1, 33, 70}, {1, 35}, {1, 9}};
  const bool subtracts = std::ranges::any_of(probe.function.arrays, [](const auto& array) {
    return array.second.count.find('-') != std::string::npos;
  });
  const std::uint64_t least = subtracts ? 2 * kSettingValues.back() + 1 : probe.step;
  std::vector<std::string> small;
  std::vector<std::string> ranges;
  std::vector<std::string> values;
  std::vector<std::string> words;
  for (const auto& [name, value] : timed.values) {
    values.push_back(fmt::format("{}: {}", name, value));
    if (std::ranges::count(lengths, name) == 0) {
      small.push_back(fmt::format("{}: [{}]", name, fmt::join(kSettingValues, ", ")));
      ranges.push_back(fmt::format("{}: [{}, {}]", name, kSettingValues[1], kSettingValues[2]));
      words.push_back(fmt::format("{} is one of {}", name, fmt::join(kSettingValues, ", ")));
      continue;
    }
    std::set<std::uint64_t> tried;
    for (const std::uint64_t length : probe.step > 1 ? std::vector{probe.step, 3 * probe.step}
                                                     : by_dimensions.at(lengths.size() - 1))
      tried.insert(std::clamp(length, least, value));
    small.push_back(fmt::format("{}: [{}]", name, fmt::join(tried, ", ")));
    ranges.push_back(fmt::format("{}: {{from: {}, to: {}{}}}", name, least, value,
                                 probe.step > 1 ? fmt::format(", step: {}", probe.step) : ""));
    words.push_back(fmt::format("{} is {}from {} to {}", name,
                                probe.step > 1 ? fmt::format("a multiple of {} ", probe.step) : "",
                                least, value));
  }
  const auto joined = [](const std::vector<std::string>& parts) {
    return fmt::format("{}", fmt::join(parts, ", "));
  };
  return {joined(small), joined(ranges), joined(values),
          fmt::format("{}.", fmt::join(words, "; "))};
}

// By the least exact type that it writes. A few outputs are mostly sums of many terms, whose order
// shows.
double tolerance_for(const DeclaredFunction& function) {
  double tolerance = 0;
  for (const FunctionParameter& parameter : function.signature.parameters) {
    const auto array = function.arrays.find(parameter.name);
    if (array == function.arrays.end() || array->second.use == ArrayUse::input ||
        !is_floating(parameter.type))
      continue;
    const bool is_few = array->second.count.find_first_not_of("0123456789") == std::string::npos;
    tolerance = std::max(tolerance, parameter.type == ValueType::f64   ? 1e-9
                                    : parameter.type != ValueType::f32 ? 2e-2
                                    : is_few                           ? 2e-3
                                                                       : 1e-4);
  }
  return tolerance;
}

std::vector<std::string> describe_arrays(const DeclaredFunction& function) {
  constexpr std::array kUses{"is read", "must be written",
                             "is changed in place, so an element with no result keeps its value",
                             "is scratch"};
  std::vector<std::string> lines;
  for (const FunctionParameter& parameter : function.signature.parameters) {
    if (!parameter.is_array) continue;
    const auto array = function.arrays.find(parameter.name);
    const bool has_length = array != function.arrays.end() && array->second.count != "0";
    lines.push_back(fmt::format(
        "{} {}{}.", parameter.name,
        kUses.at(array == function.arrays.end() ? 0 : static_cast<std::size_t>(array->second.use)),
        has_length ? ". Its length is " + array->second.count : ""));
  }
  return lines;
}

std::string function_keys(const DeclaredFunction& function) {
  std::string keys = fmt::format("    function:\n      signature: {}\n      arrays:\n",
                                 yaml_text(function.signature.text));
  for (const auto& [name, array] : function.arrays)
    keys += fmt::format("        {}: {{{}: {}}}\n", yaml_text(name),
                        kArrayUseNames.at(static_cast<std::size_t>(array.use)), array.count);
  if (!function.constants.empty()) keys += "      constants:\n";
  for (const auto& [name, value] : function.constants)
    keys += fmt::format("        {}: {}\n", name, value);
  if (function.has_positive_inputs) keys += "      positive_inputs: true\n";
  if (function.integer_tolerance > 0)
    keys += fmt::format("      integer_tolerance: {}\n", function.integer_tolerance);
  return function.oracle.empty() ? keys : keys + "      oracle: " + function.oracle + '\n';
}

// Throws UsageError if the CPU function gives two results for one input.
void check_oracle_repeats(const Exercise& exercise, const Size& size, const fs::path& file) {
  const JobRecipe recipe = recipe_of(exercise);
  const Job first = make_job(recipe, size, 1);
  const Job second = make_job(recipe, size, 1);
  for (std::size_t i = 0; i < first.arguments().size(); ++i) {
    const Argument& argument = first.arguments()[i];
    if (argument.oracle && !std::ranges::equal(argument.oracle(0, argument.count()),
                                               second.arguments()[i].oracle(0, argument.count()),
                                               {}, &Expected::value, &Expected::value))
      throw UsageError(
          fmt::format("the output of {} varies: two calls with the same inputs give different "
                      "values in `{}`. Look for rand(), a static variable or an unset one.",
                      file.string(), argument.buffer.name));
  }
}

}  // namespace

LabDraft draft_function(const NewLabOptions& options, const fs::path& labs, int number) {
  const std::string source = read_user_text(options.reference);
  const Definition definition = function_in(source, options);
  DeclaredFunction function;
  try {
    function.signature = parse_signature(on_one_line(definition.heading));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}:{}: {}.", options.reference.string(),
                                 1 + std::count(source.data(), definition.heading.data(), '\n'),
                                 error.what()));
  }
  const Signature signature = function.signature;
  LabDraft draft{.exercise = name_exercise(options, signature.name, labs, number),
                 .task = fmt::format("Write the function {}.", signature.name)};
  Exercise& exercise = draft.exercise;
  for (const FunctionParameter& parameter : signature.parameters) {
    if (parameter.is_array || parameter.is_whole_number()) continue;
    const double value = !is_floating(parameter.type) ? 1
                         : parameter.name.starts_with("eps")
                             ? 1e-5
                             : 0.75 + 0.5 * static_cast<double>(function.constants.size());
    function.constants[parameter.name] = value;
  }
  write_file(exercise.reference(), without_main(source));
  if (!options.inputs.empty()) write_file(exercise.inputs_file(), read_user_text(options.inputs));
  exercise.function = function;
  exercise.declaration = function_keys(function);
  const BuiltLibrary built =
      build_library(exercise, without_main(source), {architecture_for(sim::default_card())});
  if (built.failure) {
    Finding failure = *built.failure;
    failure.file = options.reference;
    throw UsageError(
        fmt::format("{}\n{}No lab was made. The reference must be one file that a student could "
                    "hand in. For one that needs others, use --project.",
                    headline(failure), failure.detail));
  }

  FunctionProbe probe(exercise, built.path, options.reference);
  probe.learn_arrays();
  const std::vector<std::string> lengths = lengths_among(probe);
  Size timed = timed_size_of(probe, lengths);
  const SizeKeys sizes = size_keys(probe, lengths, timed);
  function = probe.function;
  const double tolerance = tolerance_for(function);
  if (!options.oracle.empty()) {
    function.oracle = oracle_in(options.oracle, signature);
    write_file(exercise.oracle_file(), without_main(read_user_text(options.oracle)));
    exercise.function = function;
    exercise.declaration = function_keys(function);
    for (auto& [name, value] : timed.values)
      value = std::min(value, std::max<std::uint64_t>(probe.step, 64));
    check_oracle_repeats(exercise, timed, options.oracle);
  }

  std::vector<std::string> contract = describe_arrays(function);
  contract.push_back(sizes.in_words);
  if (function.has_positive_inputs) contract.emplace_back("The inputs are positive.");
  if (tolerance > 0)
    contract.push_back(fmt::format(
        "A float may be off by {} of its size, or of such results' usual size.", tolerance));
  if (function.integer_tolerance > 0)
    contract.emplace_back("An integer may be off by 1, since it is rounded from floats.");
  draft.guesses = contract;
  for (const auto& [name, value] : function.constants)
    draft.guesses.push_back(
        fmt::format("{} is always {}. The skeleton does not say so.", name, value));
  if (probe.step > 1)
    draft.guesses.push_back(fmt::format(
        "Only at multiples of {} did the reference stay inside arrays of usual lengths.",
        probe.step));
  if (options.inputs.empty())
    draft.guesses.emplace_back(
        "The inputs are small random values. To test ties, zeros or overflow, make them yourself, "
        "with --inputs.");
  contract.insert(contract.begin(), "All pointers are to device memory.");
  draft.contract =
      fmt::format("```cuda\n{};\n```\n\n- {}\n", signature.text, fmt::join(contract, "\n- "));
  write_file(
      exercise.skeleton(),
      !options.skeleton.empty()
          ? read_user_text(options.skeleton)
          : fmt::format(
                "// {}\n{}\n{} {{\n  // TODO: write a kernel, and launch it.\n{}}}\n",
                fmt::join(contract, "\n// "), signature.includes(), signature.text,
                mentions(signature.text, "cudaError_t") ? "  return cudaGetLastError();\n" : ""));
  draft.keys = [=](const TimedCase& marks) {
    return fmt::format(
        "{}{}    sizes:\n      simulator: [{{{}}}]\n      ranges: {{{}}}\n    timed:\n      - "
        "{{size: {{{}}}, pass: {}, zero: {}}}\n",
        function_keys(function), tolerance > 0 ? fmt::format("    tolerance: {}\n", tolerance) : "",
        sizes.small, sizes.ranges, sizes.timed, marks.pass, marks.zero);
  };
  return draft;
}

}  // namespace warplab
