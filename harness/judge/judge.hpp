// Takes one exercise through its stages: build, correctness, speed.
#pragma once

#include <functional>
#include <memory>

#include "harness/course/manifest.hpp"
#include "harness/judge/record.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

// Each stage first catches up on those before it, and does nothing once one of them has failed.
class Judge {
 public:
  Judge(Exercise exercise, Record record)
      : exercise_(std::move(exercise)), record_(std::move(record)) {}

  void build();
  void check_correctness(const JobRecipe& recipe);
  void measure_speed(const JobRecipe& recipe);

  // Needs no card. If there is one, the model only explains; if not, it also gives the times.
  void model_speed(const JobRecipe& recipe);

  const Exercise& exercise() const { return exercise_; }
  const Record& record() const { return record_; }

 private:
  // Runs a stage if the one before it was passed, and books any failure to whoever caused it.
  void attempt(Progress after, const std::function<void()>& stage);

  Worker start_yours(const DeviceFiles& files) const {
    return Worker(files, record_.library, record_.request.sandbox);
  }
  Seconds call_limit() const { return Seconds{record_.request.sandbox.call_seconds}; }

  void simulate(const JobRecipe& recipe);
  void prepare_comparisons(const JobRecipe& recipe);
  void make_profiles(const JobRecipe& recipe);
  void time_record(const std::function<double(const std::filesystem::path& library,
                                              std::size_t timed_case)>& microseconds);
  void check_on_simulator(const JobRecipe& recipe);
  void check_on_card(const JobRecipe& recipe);
  void check_sizes(Worker& worker, const JobRecipe& recipe, const std::vector<Size>& sizes);
  Sample run_yours(Worker& worker, const Job& job, const Checker& checker);

  // If the run is rejected, adds the job's size to its findings and keeps what the code printed.
  void with_context(Worker& worker, const Job& job, const std::function<void()>& run);

  Exercise exercise_;
  Record record_;
};

}  // namespace warplab
