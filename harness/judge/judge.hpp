// Takes one exercise through its stages. The labs' tests and the grader both call it.
#pragma once

#include <functional>
#include <future>

#include "harness/course/manifest.hpp"
#include "harness/judge/code_coverage.hpp"
#include "harness/judge/judgement.hpp"
#include "harness/judge/large_runs.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

enum class Stage {
  build,
  small_sizes,  // on the simulator, with all checks
  large_sizes,  // on the simulator, which also models the timed ones; then the sizes that it finds
  card_sizes,   // all of them on the card, if there is one
  speed,        // measured if there is a card, and otherwise modelled
};

class Judge {
 public:
  // Goes on from where the judgement has come to. Building needs no recipe.
  Judge(Exercise exercise, JobRecipe recipe, Judgement judgement);

  // Runs the stages up to and with `last`, as far as they can tell anything. A failure is booked in
  // the judgement, to whoever caused it.
  void run_through(Stage last);

  // Whether a further stage can change the judgement.
  bool can_go_on() const;

  // Fills the cache with the course's side of the comparison, so that a later run need not wait.
  void prepare_comparisons() const;

  const Exercise& exercise() const { return exercise_; }
  const Judgement& judgement() const { return judgement_; }

 private:
  // judge.cpp
  void run(Stage stage);
  void build();
  void time_fastest(const std::function<double(const Size& size)>& microseconds);

  // judge_sizes.cpp
  using Side = Attempt SizeResult::*;  // `simulator` or `gpu`
  using SizeCheck = std::function<Attempt(const SizeResult& size)>;
  void plan_sizes();
  void add_sizes(SizeResults sizes);
  // The one loop over sizes. `check` returns `right` or `over_budget`, or throws as a Worker does.
  void check_pending(Side side, const SizeCheck& check, std::optional<SizeKind> only = {});
  Attempt try_size(Side side, const SizeCheck& check, const SizeResult& size);
  Attempt book_mistake(const Rejected& rejected);
  void close_pending(Side side, const Attempt& why);
  void book_fault_of_sizes();

  // judge_simulation.cpp
  void check_small_sizes();
  void check_large_sizes();
  void simulate_pending(std::optional<SizeKind> only = {});
  Attempt simulate_small(const Size& size, std::optional<Worker>& worker);
  Attempt simulate_large(const SizeResult& size);
  Budget budget_for(const Size& size) const;
  LargeRun model_course_file(const std::filesystem::path& file, const Size& size) const;
  sim::Profile estimate_naive(const Size& size) const;
  void compare_profiles();
  void model_speed();
  LargeRuns course_runs(const std::filesystem::path& file) const;
  LargeRuns your_runs() const {
    return {exercise_, recipe_, judgement_.library, judgement_.request};
  }

  // judge_card.cpp
  void check_on_card();
  bool measure_speed();  // false if the card could not, so that the model must
  Timing measure_case(const TimedCase& timed, Worker& yours, Worker& reference,
                      std::optional<Worker>& naive);

  // judge_program.cpp
  void check_runs(SizeKind kind);
  void compare_runs();

  SizeResult& result_of(const TimedCase& timed);
  std::filesystem::path course_library(const std::filesystem::path& file) const;
  bool has_card() const { return judgement_.request.machine.card.has_value(); }
  Seconds call_limit() const { return Seconds{judgement_.request.sandbox.call_seconds}; }

  Exercise exercise_;
  JobRecipe recipe_;
  Judgement judgement_;
  Stage next_;
  CodeCoverage covered_;  // by first calls, whose inputs are the same in every run
  CodeCoverage covered_when_timed_;
  std::map<std::uint64_t, sim::Profile> timed_runs_;  // of a whole program, by their numbers
  std::future<void> listing_;  // of the machine code, which only the timed sizes need
};

}  // namespace warplab
