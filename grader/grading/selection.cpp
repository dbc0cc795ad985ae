#include "grader/grading/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/support/errors.hpp"

namespace warplab {

std::vector<Exercise> select_exercises(const std::vector<Lab>& labs, const Selection& selection) {
  std::vector<Exercise> chosen;
  std::vector<Exercise> electives;
  std::vector<std::string> ids;
  for (const Lab& lab : labs) {
    for (const Exercise& exercise : lab.exercises) {
      ids.push_back(exercise.id());
      const std::string& name = selection.exercise;
      if (selection.lab.value_or(lab.number) == lab.number &&
          (name.empty() || name == exercise.name || name == exercise.id())) {
        (lab.is_elective && !selection.includes_electives ? electives : chosen).push_back(exercise);
      }
    }
  }
  if (chosen.empty()) chosen = std::move(electives);
  if (chosen.empty()) {
    throw UsageError(fmt::format("no such lab or exercise. There are: {}", fmt::join(ids, ", ")));
  }
  return chosen;
}

Request request_for(const Selection& selection) {
  return {.seed = selection.seed.value_or(fresh_seed()),
          .machine = find_machine(parse_backend(selection.backend), selection.card),
          .is_replay = selection.seed.has_value()};
}

}  // namespace warplab
