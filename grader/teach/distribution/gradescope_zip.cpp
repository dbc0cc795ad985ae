#include "grader/teach/distribution/gradescope_zip.hpp"

#include <fmt/format.h>

#include "grader/grading/exit_status.hpp"
#include "grader/teach/distribution/course_files.hpp"
#include "grader/teach/distribution/handout.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/text.hpp"

namespace warplab {

int write_gradescope_zip(const GradescopeOptions& options, const Selection& selection) {
  const std::vector<Lab> labs = labs_to_distribute(selection, "`grader gradescope`");
  check_new_zip(options.zip);
  const std::filesystem::path& root = installation().source;
  FileSet course = tool_files(root);
  course.merge(term_files(selection, labs));
  const std::string hidden = read_course_file(selection).hidden_terms_for(labs);
  if (!hidden.empty()) course[kHandedOutTerms].contents += hidden;
  double points = 0;
  for (const Lab& lab : labs) {
    course.merge(lab_files(lab));
    for (const Exercise& exercise : lab.exercises) {
      course.merge(solution_files(exercise));
      points += exercise.points();
    }
  }

  FileSet files{{"setup.sh", {template_text(root, "setup.sh"), true}},
                {"run_autograder", {template_text(root, "run_autograder.sh"), true}}};
  if (options.no_sandbox) files["no-sandbox"] = {"run_autograder looks for this file.\n"};
  for (auto& [path, file] : course) files["course" / path] = std::move(file);
  write_new_zip(options.zip, files);
  fmt::print(
      "Wrote {}. Upload it as the autograder of an assignment with {} points.\n"
      "It holds the reference solutions, so keep it from students.\n",
      printable(options.zip.string()), rounded_points(points));
  if (!hidden.empty())
    fmt::print(
        "Students see the results with the hidden sizes and pass marks, and their score, after the "
        "due date.\n");
  if (read_course_file(selection).late.percent_per_day > 0)
    fmt::print("The late policy is not part of it: set due dates and extensions in Gradescope.\n");
  return kExitGraded;
}

}  // namespace warplab
