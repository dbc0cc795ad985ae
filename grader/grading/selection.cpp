#include "grader/grading/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {

CourseFile read_course_file(const Selection& selection) {
  const std::filesystem::path& file = selection.course_file;
  return file.empty() ? CourseFile{} : parse_course_file(read_user_text(file), file);
}

void choose_course(const Selection& selection) {
  if (!selection.labs_folder.empty()) return use_course(selection.labs_folder);
  if (const std::filesystem::path folder = read_course_file(selection).folder; !folder.empty())
    use_course(selection.course_file.parent_path() / folder);
}

std::vector<Lab> load_labs(const Selection& selection) {
  return read_course_file(selection).applied_to(load_course(installation().course));
}

std::vector<Exercise> select_exercises(const std::vector<Lab>& labs, const Selection& selection) {
  const auto is_named = [&](int number) { return std::ranges::count(selection.labs, number) > 0; };
  std::vector<Exercise> chosen;
  std::vector<Exercise> electives;
  std::vector<std::string> ids;
  for (const Lab& lab : labs) {
    const bool is_optional =
        lab.is_elective && !selection.includes_electives && !is_named(lab.number);
    for (const Exercise& exercise : lab.exercises) {
      ids.push_back(exercise.id());
      const std::string& name = selection.exercise;
      if ((selection.labs.empty() || is_named(lab.number)) &&
          (name.empty() || name == exercise.name || name == exercise.id()))
        (is_optional ? electives : chosen).push_back(exercise);
    }
  }
  if (chosen.empty()) chosen = std::move(electives);
  const auto exists = [&](int number) {
    return std::ranges::count(labs, number, &Lab::number) > 0;
  };
  if (chosen.empty() || !std::ranges::all_of(selection.labs, exists))
    throw UsageError(fmt::format("no such lab or exercise. There are: {}", fmt::join(ids, ", ")));
  return chosen;
}

Request request_for(const Selection& selection) {
  return {.seed = selection.seed.value_or(fresh_seed()),
          .machine = find_machine(
              parse_backend(selection.backend),
              selection.card.empty() ? read_course_file(selection).card : selection.card),
          .is_replay = selection.seed.has_value()};
}

}  // namespace warplab
