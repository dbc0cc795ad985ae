#include "harness/compile/course_library.hpp"

#include <fmt/format.h>

#include "harness/compile/compiled_solution.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {

std::vector<fs::path> compared_solutions(const Exercise& exercise) {
  std::vector<fs::path> files{exercise.reference()};
  if (!exercise.naive_rung.empty()) files.push_back(exercise.naive());
  if (!exercise.fastest_rung.empty()) files.push_back(exercise.fastest());
  return files;
}

bool is_handed_out(const Exercise& exercise) { return fs::is_directory(compiled_folder(exercise)); }

void require_solutions(const Exercise& exercise, const std::string& command) {
  if (!is_handed_out(exercise)) return;
  throw UsageError(
      fmt::format("{} needs the solutions, and this is the students' copy of the course, which "
                  "has none. To grade your own files, run ./grade.",
                  command));
}

fs::path build_course_library(const Exercise& exercise, const fs::path& file, int architecture) {
  if (is_handed_out(exercise)) return link_compiled_solution(exercise, file, architecture);
  const BuiltLibrary built = build_library(exercise, read_user_text(file), {architecture});
  if (built.failure) {
    throw MachineFault(
        fmt::format("the course's own {} does not build, so the toolkit or the "
                    "checkout is damaged: {}\n{}",
                    file.string(), built.failure->message, built.failure->detail));
  }
  return built.path;
}

}  // namespace warplab
