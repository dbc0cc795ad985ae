#include "harness/judge/declared_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

#include "harness/compile/course_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/finding/wording.hpp"
#include "harness/job/element.hpp"
#include "harness/judge/declared_inputs.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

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
  if (job.bytes() <= kLargestSmallJob) return run_reference(library, job);
  std::string inputs = job.size().describe();
  for (const Argument& argument : job.arguments()) {
    const Contents& contents = argument.buffer.contents;
    inputs += fmt::format(" {}",
                          contents.listed
                              ? fingerprint({reinterpret_cast<const char*>(contents.listed->data()),
                                             contents.listed->size()})
                              : contents.pattern.seed);
    inputs +=
        fmt::format(" {} {} {}", contents.pattern.mask, contents.pattern.bias, contents.planted);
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
  const std::ptrdiff_t most_kept = bytes.size() > kLargestSmallJob ? 12 : 64;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  std::error_code gone;
  for (const fs::path& file : files_under(kept.parent_path()))
    by_age.emplace(fs::last_write_time(file, gone), file);
  for (auto old = std::next(by_age.begin(), std::ranges::min(std::ssize(by_age), most_kept));
       old != by_age.end(); ++old)
    fs::remove(old->second, gone);
  return outputs;
}

// An output with fewer elements than this says little about how large its elements usually are.
constexpr std::size_t kFewElements = 64;

// An element may be off by a share of its own size or, if that is larger, of the usual size. So a
// sum whose terms cancel is not held to more digits than the terms had. The usual size is the root
// mean square of that output in all of `calls`, or 1 if that is zero.
double usual_size_of(std::span<const Outputs> calls, std::size_t index, const ElementType& type) {
  double squares = 0;
  double count = 0;
  for (const Outputs& outputs : calls) {
    for (std::size_t i = 0; i < outputs[index].size() / type.bytes; ++i) {
      const double value = element_at(outputs[index], i, type);
      if (!std::isfinite(value)) continue;
      squares += value * value;
      ++count;
    }
  }
  return squares > 0 ? std::sqrt(squares / count) : 1;
}

bool has_few_floats(const Argument& argument) {
  return is_written(argument) && !argument.type.is_integer && argument.count() < kFewElements;
}

// All that the answers of a lab's jobs follow from.
struct Rules {
  JobRecipe add_arrays;
  std::function<Outputs(const Job&)> compute;
  double tolerance;
  double integer_tolerance;
};

// The outputs of the job's size with other values in the inputs. Only those with few floats are
// kept.
std::vector<Outputs> outputs_of_other_inputs(const Job& job, const Rules& rules) {
  constexpr std::uint64_t kOtherInputs = 4;
  std::vector<Outputs> calls;
  if (std::ranges::none_of(job.arguments(), has_few_floats)) return calls;
  for (std::uint64_t other = 1; other <= kOtherInputs; ++other) {
    Outputs& outputs = calls.emplace_back(
        rules.compute(make_job(rules.add_arrays, job.size(), kFirstCallSeed + other)));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!has_few_floats(job.arguments()[i])) outputs[i] = Bytes();
    }
  }
  return calls;
}

// The right outputs of one job, which are computed when an oracle first asks.
class Answers {
 public:
  Answers(Job job, Rules rules) : job_(std::move(job)), rules_(std::move(rules)) {}

  std::vector<Expected> of(std::size_t index, std::size_t first, std::size_t count) {
    if (const std::lock_guard lock(computing_); usual_sizes_.empty()) compute();
    const ElementType& type = job_.arguments()[index].type;
    std::vector<Expected> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double value = element_at(calls_.back()[index], first + i, type);
      values[i] = {value, type.is_integer
                              ? rules_.integer_tolerance
                              : rules_.tolerance * std::max(std::abs(value), usual_sizes_[index])};
    }
    return values;
  }

 private:
  void compute() {
    calls_ = outputs_of_other_inputs(job_, rules_);
    calls_.push_back(rules_.compute(job_));
    std::vector<double> sizes;
    for (const Argument& argument : job_.arguments()) {
      const Bytes& bytes = calls_.back()[sizes.size()];
      if (const auto element =
              is_written(argument) ? first_without_value(argument, bytes) : std::nullopt)
        throw MachineFault(
            fmt::format("with {}, the lab's own oracle leaves {}[{}] unwritten, NaN or infinite. "
                        "The array's length in lab.yaml may be wrong.",
                        job_.size().describe(), argument.buffer.name, *element));
      sizes.push_back(is_written(argument) && !argument.type.is_integer
                          ? usual_size_of(calls_, sizes.size(), argument.type)
                          : 0);
    }
    usual_sizes_ = std::move(sizes);
  }

  Job job_;
  Rules rules_;
  std::mutex computing_;
  std::vector<Outputs> calls_;  // the last is the job's own
  std::vector<double> usual_sizes_;
};

}  // namespace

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
  const DeclaredFunction& function = exercise.function.value();
  const auto add_arrays = [function, inputs = tests.inputs](Job& job) {
    if (inputs) inputs(job);
    add_declared_arrays(function, job);
  };
  return [rules = Rules{add_arrays, compute, exercise.tolerance,
                        static_cast<double>(function.integer_tolerance)}](Job& job) {
    rules.add_arrays(job);
    const auto answers = std::make_shared<Answers>(job, rules);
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
