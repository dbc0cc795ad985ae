#include "grader/author/function_probe.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "harness/finding/wording.hpp"
#include "harness/job/element.hpp"
#include "harness/judge/declared_inputs.hpp"
#include "harness/judge/declared_job.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t kAmpleLength = 1 << 19;

// Two sets of unlike primes, so that no two formulas agree by chance. The first is for a length.
constexpr std::array<std::array<std::uint64_t, 6>, 2> kProbeValues{
    {{37, 7, 5, 3, 11, 13}, {307, 5, 3, 7, 13, 11}}};
constexpr std::uint64_t kLongProbe = 2053;  // past the largest block, twice

std::vector<std::string> products_of(const std::vector<std::string>& names) {
  std::vector<std::string> products;
  for (std::size_t a = 0; a < names.size(); ++a) {
    products.push_back(names[a]);
    for (std::size_t b = a; b < names.size(); ++b) {
      products.push_back(fmt::format("{} * {}", names[a], names[b]));
      for (std::size_t c = b; c < names.size(); ++c) {
        products.push_back(fmt::format("{} * {} * {}", names[a], names[b], names[c]));
        for (std::size_t d = c; d < names.size(); ++d)
          products.push_back(
              fmt::format("{} * {} * {} * {}", names[a], names[b], names[c], names[d]));
      }
    }
  }
  return products;
}

// The lengths that arrays commonly have.
std::vector<std::string> formulas_over(const std::vector<std::string>& names) {
  std::vector<std::string> formulas = products_of(names);
  for (const std::string& product : products_of(names)) {
    for (const char* form : {"{} + 1", "2 * {}", "3 * {}", "4 * {}", "2 * {} + 1"})
      formulas.push_back(fmt::format(fmt::runtime(form), product));
    for (int block = 2; block <= 2048; block *= 2)
      formulas.push_back(fmt::format("({} + {}) / {}", product, block - 1, block));
  }
  for (const std::string& a : names) {
    formulas.push_back(fmt::format("(2 * {0} + 1) * (2 * {0} + 1)", a));
    for (const std::string& b : names) {
      for (const char* form :
           {"{} + {}", "{} + {} - 1", "{} - {} + 1", "{} + 2 * {}", "{} - 2 * {}"}) {
        formulas.push_back(fmt::format(fmt::runtime(form), a, b));
        for (const std::string& c : names)
          formulas.push_back(fmt::format("({}) * ({})", fmt::format(fmt::runtime(form), a, b),
                                         fmt::format(fmt::runtime(form), c, b)));
      }
    }
  }
  return formulas;
}

bool is_named_as_scratch(const std::string& name) {
  return std::ranges::any_of(
             std::array{"scratch", "tmp", "workspace", "temp_", "_temp"},
             [&](const char* word) { return name.find(word) != std::string::npos; }) ||
         name == "temp";
}

// Narrow integers with many different values. A mask has few, and counts and indices are wider.
bool looks_like_pixels(const Argument& argument, const Bytes& bytes) {
  constexpr std::size_t kFewValues = 16;
  std::set<double> values;
  for (std::size_t i = 0; i < argument.count(); ++i)
    values.insert(element_at(bytes, i, argument.type));
  return argument.type.bytes <= 2 && values.size() > kFewValues;
}

// Whether the library's PTX converts a float to an integer.
bool rounds_floats(const std::filesystem::path& library) {
  const std::string bytes = read_file(library);
  return std::ranges::any_of(
      std::array{"cvt.rzi.", "cvt.rni.", "cvt.rmi.", "cvt.rpi."},
      [&](const char* opcode) { return bytes.find(opcode) != std::string::npos; });
}

}  // namespace

FunctionProbe::FunctionProbe(const Exercise& exercise, std::filesystem::path reference,
                             std::string shown_as)
    : function(exercise.function.value()),
      reference_(std::move(reference)),
      shown_as_(std::move(shown_as)),
      inputs_(load_tests(exercise).inputs) {
  Size size;
  for (const FunctionParameter& parameter : function.signature.parameters) {
    if (parameter.is_whole_number())
      size.values.emplace_back(parameter.name, kProbeValues[0][0] + 2 * size.values.size());
  }
  Job given(size, kFirstCallSeed);
  if (inputs_) inputs_(given);
  for (const auto& [name, value] : size.values) {
    if (given.numbers().at(name) == value) numbers.push_back(name);
  }
  for (const FunctionParameter& parameter : function.signature.parameters) {
    const auto is_this = [&](const Argument& made) { return made.buffer.name == parameter.name; };
    if (parameter.is_array && std::ranges::none_of(given.arguments(), is_this))
      arrays_.push_back(parameter.name);
  }
  if (numbers.empty() || numbers.size() > kProbeValues[0].size())
    throw UsageError(fmt::format(
        "{} must take one to six whole numbers, such as the length of its arrays, and it takes {}.",
        function.signature.name, numbers.size()));
}

Job FunctionProbe::job_of(const DeclaredFunction& trial, const Size& size) const {
  Job job(size, kFirstCallSeed);
  if (inputs_) inputs_(job);
  add_declared_arrays(trial, job);
  return job;
}

std::uint64_t FunctionProbe::given_bytes_at(const Size& size) const {
  return inputs_ ? make_job(inputs_, size, kFirstCallSeed).bytes() : 0;
}

std::optional<Finding> FunctionProbe::failure_of(const Job& job, RunMode mode) try {
  constexpr std::uint64_t kBudget = 1'000'000'000;
  if (!worker_ || job.bytes() > kAmpleLength * 64)
    worker_.emplace(simulator_files(sim::default_card(), job), reference_).load();
  const DeviceRun run = worker_->call(job, {mode, kBudget, kBudget / 10}, Seconds{300});
  instructions_ = run.instructions;
  if (run.stop == Stop::none) return std::nullopt;
  throw Rejected{{{.kind = FindingKind::hang,
                   .message = "it is still running after a billion warp instructions."}}};
} catch (const Rejected& rejected) {
  worker_.reset();
  Finding finding = rejected.findings[0];
  finding.size = job.size().describe();
  return finding;
} catch (const CannotSimulate& limit) {
  throw UsageError(describe_unsupported(limit.thing));
}

// For each array in turn, the least length with which the call stays inside it.
std::optional<FunctionProbe::Measured> FunctionProbe::measure_lengths(const Size& size) {
  DeclaredFunction trial = function;
  for (const std::string& name : arrays_)
    trial.arrays[name] = {ArrayUse::in_place, std::to_string(kAmpleLength)};
  const Job ample = job_of(trial, size);
  if (const std::optional<Finding> failure = failure_of(ample, RunMode::probe)) {
    if (!first_failure_) first_failure_ = failure;
    return std::nullopt;
  }
  Measured measured{.numbers = ample.numbers(), .lengths = {}};
  for (const std::string& name : arrays_) {
    std::uint64_t too_short = 0;
    std::uint64_t enough = kAmpleLength;
    while (too_short + 1 < enough) {
      const std::uint64_t length = (too_short + enough) / 2;
      trial.arrays[name].count = std::to_string(length);
      (failure_of(job_of(trial, size), RunMode::probe) ? too_short : enough) = length;
    }
    trial.arrays[name].count = std::to_string(measured.lengths[name] = enough);
  }
  return measured;
}

bool FunctionProbe::fit_lengths(const std::vector<Size>& sizes) {
  std::vector<Measured> all;
  for (const Size& size : sizes) {
    constexpr std::uint64_t kMostInstructions = 20'000;  // for the long probe to follow
    if (all.size() == kProbeValues.size() && instructions_ > kMostInstructions) break;
    const std::optional<Measured> measured = measure_lengths(size);
    if (!measured && all.size() < kProbeValues.size()) return false;
    if (measured) all.push_back(*measured);
  }
  std::vector<std::string> names;
  for (const FunctionParameter& parameter : function.signature.parameters) {
    if (parameter.is_whole_number()) names.push_back(parameter.name);
  }
  for (const std::string& array : arrays_) {
    // A call may leave the end of an array alone, as a stencil leaves the border.
    const auto first_fit = [&](const std::vector<std::string>& formulas, double least_share) {
      const auto found = std::ranges::find_if(formulas, [&](const std::string& formula) {
        return std::ranges::all_of(all, [&](const Measured& measured) {
          const auto used = static_cast<double>(measured.lengths.at(array));
          const auto count = static_cast<double>(evaluate_count(formula, measured.numbers));
          return used <= count && used >= least_share * count;
        });
      });
      return found == formulas.end() ? "" : *found;
    };
    std::string count = first_fit({std::to_string(all[0].lengths.at(array))}, 1);
    if (count.empty()) count = first_fit(formulas_over(names), 1);
    if (count.empty() && step == 1) count = first_fit(products_of(names), 0.5);
    // How much a call uses of a table, such as the bins of a histogram, depends on the values.
    if (count.empty() && step == 1)
      count = first_fit({std::to_string(std::bit_ceil(all.back().lengths.at(array)))}, 0.5);
    if (count.empty() && first_misfit_.empty())
      first_misfit_ = fmt::format("the reference uses {} elements of `{}` with {}, and {} with {}",
                                  all[0].lengths.at(array), array, sizes[0].describe(),
                                  all[1].lengths.at(array), sizes[1].describe());
    if (count.empty()) return false;
    function.arrays[array] = {ArrayUse::in_place, count};
  }
  return true;
}

void FunctionProbe::learn_uses(const Size& size) {
  const auto after_call = [&](const Job& job, const std::string& name) {
    const std::size_t index = job.index_of(name);
    return worker_->read({{index, 0, job.arguments()[index].buffer.bytes}}).front();
  };
  const Job job = job_of(function, size);
  if (const auto failure = failure_of(job, RunMode::small)) refuse(*failure, "");
  std::vector<std::string> written;
  bool has_nan = false;
  std::vector<bool> are_pixels;  // of each array of integers that is written
  for (const Argument& argument : job.arguments()) {
    const std::string& name = argument.buffer.name;
    const Bytes after = after_call(job, name);
    const bool is_changed = after != initial_bytes(argument.buffer, 0, after.size());
    has_nan = has_nan || (is_changed && first_without_value(argument, after));
    if (is_changed) written.push_back(name);
    if (is_changed && argument.type.is_integer)
      are_pixels.push_back(looks_like_pixels(argument, after));
    if (is_changed && !function.arrays.contains(name))
      function.arrays[name] = {ArrayUse::in_place, "0"};
    if (!is_changed && function.arrays.contains(name)) function.arrays[name].use = ArrayUse::input;
  }
  if (has_nan && !std::exchange(function.has_positive_inputs, true)) return learn_uses(size);
  if (!are_pixels.empty() && std::ranges::count(are_pixels, false) == 0 &&
      rounds_floats(reference_))
    function.integer_tolerance = 1;
  if (written.empty())
    throw UsageError(
        fmt::format("with {}, {} changes none of its arrays, so there is nothing to check.",
                    size.describe(), function.signature.name));
  for (const std::string& name : written) {
    if (std::ranges::count(arrays_, name) == 0) continue;
    DeclaredFunction trial = function;
    trial.arrays[name].use = ArrayUse::output;
    const Job unwritten = job_of(trial, size);
    if (failure_of(unwritten, RunMode::small)) continue;
    if (!first_without_value(unwritten.arguments()[unwritten.index_of(name)],
                             after_call(unwritten, name)))
      function.arrays[name].use = ArrayUse::output;
    if (is_named_as_scratch(name) && written.size() > 1)
      function.arrays[name].use = ArrayUse::scratch;
  }
}

void FunctionProbe::learn_arrays() {
  const auto sizes_with = [&](std::size_t long_one) {
    std::vector<Size> sizes(kProbeValues.size());
    for (std::size_t set = 0; set < sizes.size(); ++set) {
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::size_t place = step > 1 ? (i + 1) % kProbeValues[set].size()
                                           : (i + numbers.size() - long_one) % numbers.size();
        sizes[set].values.emplace_back(numbers[i], step * kProbeValues[set][place]);
      }
    }
    if (step == 1) sizes.emplace_back(sizes.back()).values[long_one].second = kLongProbe;
    return sizes;
  };
  for (const std::uint64_t multiple : {1, 16, 32, 256, 1024}) {
    step = multiple;
    for (std::size_t long_one = 0; long_one < (step == 1 ? numbers.size() : 1); ++long_one) {
      const std::vector<Size> sizes = sizes_with(long_one);
      if (fit_lengths(sizes)) return learn_uses(sizes[1]);
    }
  }
  if (!first_misfit_.empty())
    throw UsageError(
        first_misfit_ +
        ", and no usual length fits that. If it reads past its arrays, mend that. Otherwise make "
        "that array in a function of your own, and name its file with --inputs.");
  const bool has_indices =
      std::ranges::any_of(function.signature.parameters, [&](const FunctionParameter& parameter) {
        return parameter.is_array && !is_floating(parameter.type) &&
               std::ranges::count(arrays_, parameter.name) > 0;
      });
  const bool strays = first_failure_->kind == FindingKind::out_of_bounds ||
                      first_failure_->kind == FindingKind::hang ||
                      first_failure_->kind == FindingKind::bad_pointer;
  refuse(*first_failure_,
         has_indices && strays
             ? " Its arrays of integers got random values. If they hold indices, make them in a "
               "function of your own, and name its file with --inputs."
             : " The function gets pointers to device memory. If it takes the host's, grade the "
               "whole program with --project.");
}

std::pair<std::uint64_t, std::uint64_t> FunctionProbe::cost_at(const Size& size) {
  const Job job = job_of(function, size);
  if (const auto failure = failure_of(job, RunMode::probe)) refuse(*failure, "");
  return {job.bytes(), instructions_};
}

void FunctionProbe::refuse(Finding finding, const std::string& remedy) const {
  finding.file = shown_as_;
  throw UsageError(fmt::format("{}\nNo lab was made, because the reference fails.{}",
                               headline(finding), remedy));
}

}  // namespace warplab
