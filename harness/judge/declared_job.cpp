#include "harness/judge/declared_job.hpp"

#include <fmt/format.h>

#include <mutex>

#include "harness/compile/course_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/count.hpp"
#include "harness/finding/wording.hpp"
#include "harness/job/element.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warplab {
namespace {

template <float (*kWiden)(std::uint32_t)>
struct ShortFloat {
  std::uint16_t bits;
  explicit operator float() const { return kWiden(bits); }
};

template <class T>
void add_array(Job& job, const std::string& name, ArrayUse use, std::size_t count,
               Pattern pattern) {
  if (use == ArrayUse::output) return job.output<T>(name, count, {});
  if (use == ArrayUse::scratch) return job.scratch<T>(name, count);
  job.input<T>(name, count, pattern);
}

// Floating-point values are from 1/8 to 2 in size. Integers are odd, and below 2,048 in size.
void add_array(Job& job, const FunctionParameter& array, ArrayUse use, std::size_t count,
               bool is_positive) {
  const auto floats = [&](std::uint32_t signs, std::uint32_t mask, std::uint32_t bias) {
    return Pattern{(is_positive ? 0 : signs) | mask, bias};
  };
  constexpr Pattern kPositive{0x7fe, 1};
  constexpr Pattern kPositiveLongs{0x7fe, 1, 0, 2, 0};
  constexpr Pattern kPositiveShorts{0x07fe07fe, 0x00010001};
  using enum ValueType;
  const auto add = [&]<class T>(T /*type*/, Pattern pattern) {
    add_array<T>(job, array.name, use, count, pattern);
  };
  switch (array.type) {
    case f16:
      return add(ShortFloat<sim::from_half>{}, floats(0x80008000, 0x0fff0fff, 0x30003000));
    case bf16:
      return add(ShortFloat<sim::from_bfloat16>{}, floats(0x80008000, 0x01ff01ff, 0x3e003e00));
    case f32:
      return add(float{}, floats(0x80000000, 0x01ffffff, 0x3e000000));
    case f64:
      return add(double{}, floats(0x80000000, 0x003fffff, 0x3fc00000));
    case i8:
      return add(std::int8_t{}, is_positive ? Pattern{0x7f7f7f7f} : kRandomBits);
    case u8:
      return add(std::uint8_t{}, kRandomBits);
    case i16:
      return add(std::int16_t{}, kPositiveShorts);
    case u16:
      return add(std::uint16_t{}, kPositiveShorts);
    case i32:
      return add(std::int32_t{}, is_positive ? kPositive : kRandomOddInts);
    case u32:
      return add(std::uint32_t{}, kPositive);
    case i64:
      return add(std::int64_t{}, kPositiveLongs);
    case u64:
      return add(std::uint64_t{}, kPositiveLongs);
    case boolean:
      return add(std::uint8_t{}, kRandomCells);
  }
}

bool is_written(const Argument& argument) {
  return argument.buffer.role == Role::output || argument.buffer.role == Role::in_out;
}

// The bytes of each argument after the call; none for one that the call does not write.
using Outputs = std::vector<Bytes>;

Outputs run_on_cpu(decltype(&warplab_entry) oracle, const Job& job) {
  Outputs outputs;
  Arguments given{.buffers = {}, .numbers = job.numbers()};
  for (const Argument& argument : job.arguments())
    given.buffers[argument.buffer.name] =
        outputs.emplace_back(initial_bytes(argument.buffer, 0, argument.buffer.bytes)).data();
  oracle(given);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!is_written(job.arguments()[i])) outputs[i] = Bytes();
  }
  return outputs;
}

std::vector<Range> written_ranges(const Job& job) {
  std::vector<Range> ranges;
  for (const Argument& argument : job.arguments())
    ranges.push_back({ranges.size(), 0, is_written(argument) ? argument.buffer.bytes : 0});
  return ranges;
}

Outputs run_reference(const fs::path& library, const Job& job) try {
  Worker worker(simulator_files(sim::default_card(), job), library);
  worker.load();
  worker.call(job, {RunMode::probe}, std::chrono::hours(1));
  return worker.read(written_ranges(job));
} catch (const Rejected& rejected) {
  throw MachineFault(fmt::format("the lab's reference fails with {}: {}", job.size().describe(),
                                 describe(rejected.findings[0])));
}

// A class meets the same large jobs again and again, so the newest are kept beside the library.
Outputs recall_or_run_reference(const fs::path& library, const Job& job) {
  constexpr std::size_t kMostKept = 12;
  if (job.bytes() <= kLargestSmallJob) return run_reference(library, job);
  std::string inputs = job.size().describe();
  for (const Argument& argument : job.arguments()) {
    const Contents& contents = argument.buffer.contents;
    inputs += fmt::format(" {}",
                          contents.listed
                              ? fingerprint({reinterpret_cast<const char*>(contents.listed->data()),
                                             contents.listed->size()})
                              : contents.pattern.seed);
  }
  const fs::path kept =
      (fs::path(library) += ".outputs") / fmt::format("{:016x}", fingerprint(inputs));
  Outputs outputs;
  try {
    const std::string bytes = read_file(kept);
    const char* next = bytes.data();
    for (const Range& range : written_ranges(job)) {
      if (next + range.bytes > bytes.data() + bytes.size()) throw MachineFault("it is cut short");
      outputs.emplace_back(next, next + range.bytes);
      next += range.bytes;
    }
    return outputs;
  } catch (const MachineFault&) {
    outputs = run_reference(library, job);
  }
  std::string bytes;
  for (const Bytes& output : outputs) bytes.append(output.begin(), output.end());
  write_file(kept, bytes);
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  std::error_code gone;
  for (const fs::path& file : files_under(kept.parent_path()))
    by_age.emplace(fs::last_write_time(file, gone), file);
  for (auto old = std::next(by_age.begin(),
                            std::ranges::min(std::ssize(by_age), std::ptrdiff_t{kMostKept}));
       old != by_age.end(); ++old)
    fs::remove(old->second, gone);
  return outputs;
}

// An element may be off by a share of its own size or, if that is larger, of the usual size. So a
// sum whose terms cancel is not held to more digits than the terms had.
double usual_size_of(const Job& job, const Argument& argument, const Bytes& bytes) {
  constexpr std::size_t kFewElements = 64;  // whose own sizes say little
  const auto count = static_cast<double>(std::max<std::size_t>(argument.count(), 1));
  double squares = 0;
  for (std::size_t i = 0; i < argument.count(); ++i)
    squares += std::pow(element_at(bytes, i, argument.type), 2);
  if (argument.count() < kFewElements)
    squares = std::max(
        squares,
        static_cast<double>(std::ranges::max(job.arguments(), {}, &Argument::count).count()));
  return std::sqrt(squares / count);
}

// The right outputs of one job, which are computed when an oracle first asks.
class Answers {
 public:
  Answers(Job job, std::function<Outputs(const Job&)> compute, double tolerance)
      : job_(std::move(job)), compute_(std::move(compute)), tolerance_(tolerance) {}

  std::vector<Expected> of(std::size_t index, std::size_t first, std::size_t count) {
    if (const std::lock_guard lock(computing_); usual_sizes_.empty()) compute();
    const ElementType& type = job_.arguments()[index].type;
    std::vector<Expected> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double value = element_at(outputs_[index], first + i, type);
      values[i] = {
          value, type.is_integer ? 0 : tolerance_ * std::max(std::abs(value), usual_sizes_[index])};
    }
    return values;
  }

 private:
  void compute() {
    outputs_ = compute_(job_);
    std::vector<double> sizes;
    for (const Argument& argument : job_.arguments()) {
      const Bytes& bytes = outputs_[sizes.size()];
      if (const auto element =
              is_written(argument) ? first_without_value(argument, bytes) : std::nullopt)
        throw MachineFault(
            fmt::format("with {}, the lab's own oracle leaves {}[{}] unwritten, NaN or infinite. "
                        "The array's length in lab.yaml may be wrong.",
                        job_.size().describe(), argument.buffer.name, *element));
      sizes.push_back(is_written(argument) && !argument.type.is_integer
                          ? usual_size_of(job_, argument, bytes)
                          : 0);
    }
    usual_sizes_ = std::move(sizes);
  }

  Job job_;
  std::function<Outputs(const Job&)> compute_;
  double tolerance_;
  std::mutex computing_;
  Outputs outputs_;
  std::vector<double> usual_sizes_;
};

}  // namespace

void add_declared_arrays(const DeclaredFunction& function, Job& job) {
  for (const FunctionParameter& parameter : function.signature.parameters) {
    const bool is_there = std::ranges::any_of(
        job.arguments(), [&](const Argument& made) { return made.buffer.name == parameter.name; });
    const auto declared = function.arrays.find(parameter.name);
    if (declared == function.arrays.end()) {
      if (is_there || job.numbers().contains(parameter.name) ||
          function.constants.contains(parameter.name))
        continue;
      throw MachineFault(fmt::format(
          "neither lab.yaml nor the lab's make_inputs gives the parameter `{}`.", parameter.name));
    }
    const auto& [use, count] = declared->second;
    if (!is_there)
      add_array(job, parameter, use, evaluate_count(count, job.numbers()),
                function.has_positive_inputs);
    if (use == ArrayUse::in_place) job.changes_in_place(parameter.name, {});
  }
}

std::optional<std::size_t> first_without_value(const Argument& argument, const Bytes& bytes) {
  const std::size_t width = argument.type.bytes;
  const Bytes poison(width, argument.buffer.guard_byte);
  for (std::size_t i = 0; i < argument.count(); ++i) {
    if (argument.type.is_integer ? width >= 4 && argument.buffer.role == Role::output &&
                                       std::memcmp(&bytes[i * width], poison.data(), width) == 0
                                 : !std::isfinite(element_at(bytes, i, argument.type)))
      return i;
  }
  return std::nullopt;
}

JobRecipe declared_recipe(const Exercise& exercise, const LoadedTests& tests) {
  const auto compute = [exercise, oracle = tests.oracle](const Job& job) {
    return oracle != nullptr ? run_on_cpu(oracle, job)
                             : recall_or_run_reference(
                                   build_course_library(exercise, exercise.reference(),
                                                        architecture_for(sim::default_card())),
                                   job);
  };
  return [function = exercise.function.value(), tolerance = exercise.tolerance,
          inputs = tests.inputs, compute](Job& job) {
    if (inputs) inputs(job);
    add_declared_arrays(function, job);
    const auto answers = std::make_shared<Answers>(job, compute, tolerance);
    for (std::size_t i = 0; i < job.arguments().size(); ++i) {
      if (is_written(job.arguments()[i]))
        job.expect(job.arguments()[i].buffer.name,
                   [answers, i](std::size_t first, std::size_t count) {
                     return answers->of(i, first, count);
                   });
    }
  };
}

}  // namespace warplab
