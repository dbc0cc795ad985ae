#include "grader/cli/command_line.hpp"
#include "grader/grading/exit_status.hpp"
#include "grader/study/grade.hpp"
#include "grader/study/study.hpp"
#include "grader/teach/distribution/workspace_layout.hpp"
#include "harness/judge/exercise_tests.hpp"

namespace warplab {
namespace {

void add_grade_command(CommandLine& line) {
  auto& options = line.make_options<GradeOptions>();
  CLI::App& command = line.add_default_command([&] { return grade(line.selection, options); });
  line.add_selection_options(command);
  line.add_course_option(command);
  CLI::Option* submission =
      command.add_option("--submission", options.submission,
                         "Grade this folder, archive or .cu file instead of labs/");
  submission->check(CLI::ExistingPath);
  line.add_sandbox_option(command);
  command.add_flag("--every-size", options.runs_every_size,
                   "Check even very slow code at every size, as a class does");
  command.add_flag("--solutions", options.solutions, "Grade the reference solutions")
      ->excludes(submission);
  command.add_flag("--full", options.is_full, "Show every exercise in full");
  command.add_flag("--problems", options.lists_problems, "Also list the findings for an editor");
  command.add_option("--json", options.json, "Also write the results to this file");
  command.add_option("--html", options.html, "Also write the sheet as a page, with pictures");
  command.add_option("--fail-under", options.fail_under, "Exit with 1 if the score is lower");
}

void add_study_commands(CommandLine& line) {
  Selection& selection = line.selection;
  line.add_selection_options(line.add_command("watch", "Regrade each exercise as you save it",
                                              [&] { return watch_files(selection); }));
  CLI::App& hint =
      line.add_command("hint", "Give one more hint", [&] { return give_hint(selection); });
  CLI::App& reset = line.add_command("reset", "Restore a skeleton, and keep your file as a backup",
                                     [&] { return reset_exercise(selection); });
  for (CLI::App* command : {&hint, &reset}) {
    command->add_option("exercise", selection.exercise, "Its name, such as sum")->required();
    line.add_labs_folder_option(*command);
  }
  line.add_backend_option(hint);
  line.add_card_option(hint);
  line.add_command("doctor", "Check the toolkit, driver, card and sandbox", examine_machine);
}

void add_workspace_commands(CommandLine& line) {
  auto& folder = line.make_options<std::filesystem::path>();
  CLI::App& init = line.add_command("init", "Lay out a workspace for a student",
                                    [&] { return write_workspace(folder); });
  init.add_option("folder", folder, "A new or empty folder")->required();
  line.add_labs_folder_option(init);

  auto& test = line.make_options<std::string>();
  CLI::App& tests = line.add_command("ctest-exercise", "", [&] {
    return run_exercise_tests(line.selection.exercise, test) ? kExitGraded : kExitFailed;
  });
  tests.add_option("exercise", line.selection.exercise)->required();
  tests.add_option("test", test);
  line.add_command("ctest-list", "", list_exercises_for_ctest);
  line.add_command("compile-labs", "", compile_all_lab_code);
}

}  // namespace

void add_student_commands(CommandLine& line) {
  add_grade_command(line);
  add_study_commands(line);
  add_workspace_commands(line);
  line.add_command("ctest-sheet", "", print_ctest_sheet);
}

}  // namespace warplab
