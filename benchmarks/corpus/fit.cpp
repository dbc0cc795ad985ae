// Fits the values of simulator/model/fitted.inc to measured times. The script `fit` runs it.
// Usage: warplab_fit ROUNDS < LIST, with a line for each measured call: its name, a file of
// workloads, the place of its first launch there (from the end, if negative), its number of
// launches, and its microseconds. It prints each call's ratio and the mean error to the standard
// error, and each value's name and number to the standard output.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include "harness/support/parallel.hpp"
#include "simulator/model/launch_time.hpp"
#include "simulator/model/workload_file.hpp"

namespace warplab::sim {
namespace {

using Vector = std::vector<double>;

struct Value {
  std::string_view name;
  double Fitted::*field;
  double least;
  double most;
};

constexpr auto kValues = std::to_array<Value>({
#define FITTED(name, value, least, most, meaning) {#name, &Fitted::name, least, most},
#include "simulator/model/fitted.inc"
});

// All steps are in the logarithms of the values, and all errors in those of the times.
constexpr double kProbeStep = 0.3;
constexpr double kLargestStep = 0.9;
constexpr double kSmallError = 0.04;  // a larger one counts by its size, and not by its square

struct Measured {
  std::string name;
  std::vector<Workload> launches;
  double microseconds;
};

std::vector<Measured> read_list(std::istream& list) {
  std::map<std::string, std::vector<Workload>> files;
  std::vector<Measured> calls;
  std::string name;
  std::string file;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t count = 0;
  for (double microseconds = 0; list >> name >> file >> first >> count >> microseconds;) {
    if (!files.contains(file)) files[file] = read_workloads(file, default_card());
    Measured& call = calls.emplace_back(Measured{name, {}, microseconds});
    if (first < 0) first += std::ssize(files[file]);
    for (std::ptrdiff_t i = first; i < first + count; ++i)
      call.launches.push_back(files[file].at(i));
  }
  return calls;
}

// The first launch of a call takes longer than the further ones.
Vector errors_with(const Fitted& fitted, const std::vector<Measured>& calls) {
  const double first_extra =
      (default_card().first_launch_ns - default_card().further_launch_ns) / 1e3;
  Vector errors(calls.size());
  for_each_in_parallel(calls.size(), [&](std::size_t i) {
    double microseconds = first_extra;
    for (const Workload& work : calls[i].launches)
      microseconds += time_launch(work, fitted).microseconds();
    errors[i] = std::log(microseconds / calls[i].microseconds);
  });
  return errors;
}

double mean_size(const Vector& errors) {
  double sum = 0;
  for (const double error : errors) sum += std::abs(error);
  return sum / static_cast<double>(errors.size());
}

Fitted moved(Fitted fitted, const Value& value, double step) {
  fitted.*value.field = std::clamp(fitted.*value.field * std::exp(step), value.least, value.most);
  return fitted;
}

// The steps that would make the errors least if each changed in proportion, by coordinate descent.
// `caution` holds back a value that has little effect.
Vector best_steps(Vector errors, const std::vector<Vector>& slopes, double caution) {
  Vector steps(slopes.size());
  for (int sweep = 0; sweep < 200; ++sweep) {
    for (std::size_t v = 0; v < steps.size(); ++v) {
      double gradient = caution * steps[v];
      double curvature = caution;
      for (std::size_t i = 0; i < errors.size(); ++i) {
        const double weight = 1 / std::max(std::abs(errors[i]), kSmallError);
        gradient += weight * errors[i] * slopes[v][i];
        curvature += weight * slopes[v][i] * slopes[v][i];
      }
      const double change =
          std::clamp(steps[v] - gradient / curvature, -kLargestStep, kLargestStep) - steps[v];
      steps[v] += change;
      for (std::size_t i = 0; i < errors.size(); ++i) errors[i] += change * slopes[v][i];
    }
  }
  return steps;
}

void improve(Fitted& fitted, Vector& errors, const std::vector<Measured>& calls) {
  std::vector<Vector> slopes;
  for (const Value& value : kValues) {
    const double step =
        fitted.*value.field * std::exp(kProbeStep) > value.most ? -kProbeStep : kProbeStep;
    Vector& slope = slopes.emplace_back(errors_with(moved(fitted, value, step), calls));
    for (std::size_t i = 0; i < errors.size(); ++i) slope[i] = (slope[i] - errors[i]) / step;
  }
  const Fitted start = fitted;
  const Vector errors_at_start = errors;
  for (const double caution : {0.1, 0.5, 3.0}) {
    const Vector steps = best_steps(errors_at_start, slopes, caution);
    Fitted tried = start;
    for (std::size_t v = 0; v < steps.size(); ++v) tried = moved(tried, kValues[v], steps[v]);
    Vector its_errors = errors_with(tried, calls);
    if (mean_size(its_errors) >= mean_size(errors)) continue;
    fitted = tried;
    errors = std::move(its_errors);
  }
}

void fit(int rounds) {
  const std::vector<Measured> calls = read_list(std::cin);
  Fitted fitted;
  Vector errors = errors_with(fitted, calls);
  for (int round = 0; round < rounds; ++round) {
    fmt::print(stderr, "The mean error is {:.1f}%.\n", 100 * mean_size(errors));
    improve(fitted, errors, calls);
  }
  for (std::size_t i = 0; i < errors.size(); ++i)
    fmt::print(stderr, "{:<50} {:8.1f} us {:5.2f}\n", calls[i].name, calls[i].microseconds,
               std::exp(errors[i]));
  fmt::print(stderr, "The mean error is {:.1f}%.\n", 100 * mean_size(errors));
  for (const Value& value : kValues) fmt::print("{} {:.3g}\n", value.name, fitted.*value.field);
}

}  // namespace
}  // namespace warplab::sim

int main(int argc, char** argv) {
  try {
    warplab::sim::fit(argc > 1 ? std::stoi(argv[1]) : 0);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
