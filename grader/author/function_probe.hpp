// Learns a function's arrays by calling the reference on the simulator: how long each must be, and
// whether the call reads or writes it.
#pragma once

#include "harness/course/count.hpp"
#include "harness/course/manifest.hpp"
#include "harness/job/job.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

class FunctionProbe {
 public:
  // The exercise has its signature and constants. `reference` is its library, and `shown_as` its
  // name for messages.
  FunctionProbe(const Exercise& exercise, std::filesystem::path reference, std::string shown_as);

  // Fills in the arrays of `function`. Throws UsageError if the reference fails, or fits no length.
  void learn_arrays();

  // The bytes of all arrays, and the warp instructions of a call.
  std::pair<std::uint64_t, std::uint64_t> cost_at(const Size& size);

  // The bytes of the arrays that the lab's make_inputs gives.
  std::uint64_t given_bytes_at(const Size& size) const;

  DeclaredFunction function;
  std::vector<std::string> numbers;  // the parameters that a size gives
  std::uint64_t step = 1;            // the reference needs them to be multiples of this

 private:
  struct Measured {
    Numbers numbers;
    std::map<std::string, std::uint64_t> lengths;
  };

  Job job_of(const DeclaredFunction& trial, const Size& size) const;
  std::optional<Finding> failure_of(const Job& job, RunMode mode);
  std::optional<Measured> measure_lengths(const Size& size);
  bool fit_lengths(const std::vector<Size>& sizes);
  void learn_uses(const Size& size);
  [[noreturn]] void refuse(Finding finding, const std::string& remedy) const;

  std::filesystem::path reference_;
  std::string shown_as_;
  JobRecipe inputs_;
  std::vector<std::string> arrays_;  // that the lab's make_inputs does not give
  std::optional<Worker> worker_;
  std::uint64_t instructions_ = 0;  // of the last call
  std::optional<Finding> first_failure_;
  std::string first_misfit_;
};

}  // namespace warplab
