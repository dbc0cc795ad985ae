// Takes one exercise through its stages. The labs' tests and the grader both call it.
#pragma once

#include <functional>

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"
#include "harness/judge/large_runs.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

enum class Stage {
  build,
  small_sizes,  // on the simulator, with all checks
  large_sizes,  // on the simulator, which also models the timed ones
  card_sizes,   // small and large, on the card if there is one
  speed,        // measured if there is a card, and otherwise modelled
};

class Judge {
 public:
  // Goes on from where the judgement has come to. Building needs no recipe.
  Judge(Exercise exercise, JobRecipe recipe, Judgement judgement);

  // Runs the stages up to and with `last`, unless one fails. A failure is booked in the judgement,
  // to whoever caused it.
  void run_through(Stage last);

  // Whether every stage so far was passed, and more are left.
  bool can_go_on() const;

  // Fills the cache with the course's side of the comparison, so that a later run need not wait.
  void prepare_comparisons() const;

  const Exercise& exercise() const { return exercise_; }
  const Judgement& judgement() const { return judgement_; }

 private:
  void run(Stage stage);
  void build();
  void check_small_sizes();
  void check_large_sizes();
  void check_on_card();
  void model_speed();
  void measure_speed();

  // After a failure, tries every size on the simulator.
  void count_right_sizes();

  // With a card, a failure of the simulator or the model costs only this check, and a note says so.
  void simulate(const std::function<void()>& check, const char* what_is_left_out);

  // The parts of check_large_sizes.
  struct Timed {
    Size size;  // fitted to this machine's memory
    LargeRun reference;
  };
  std::vector<Timed> run_reference() const;
  void check_card_size(const Size& size, const LargeRuns& yours, std::uint64_t budget);
  void model_timed_case(std::size_t index, const Timed& timed, const LargeRuns& yours,
                        std::uint64_t budget);
  void note_over_budget(const Size& size, std::uint64_t budget);

  void check_sizes(Worker& worker, const std::vector<Size>& sizes);
  Sample run_yours(Worker& worker, const Job& job, const Checker& checker);
  void time_fastest(const std::function<double(const std::filesystem::path& library,
                                               std::size_t timed_case)>& microseconds);

  LargeRuns course_runs(const std::filesystem::path& library) const;
  std::filesystem::path course_library(const std::filesystem::path& file) const;
  bool has_card() const { return judgement_.request.machine.card.has_value(); }
  Worker start_yours(const DeviceFiles& files) const {
    return Worker(files, judgement_.library, judgement_.request.sandbox);
  }
  Seconds call_limit() const { return Seconds{judgement_.request.sandbox.call_seconds}; }

  Exercise exercise_;
  JobRecipe recipe_;
  Judgement judgement_;
  Stage next_;
  std::vector<Size> modelled_sizes_;
};

}  // namespace warplab
