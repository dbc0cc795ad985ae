#include "grader/cli/command_line.hpp"
#include "grader/teach/classroom/grade_class.hpp"
#include "grader/teach/classroom/slurm.hpp"
#include "grader/teach/distribution/course_example.hpp"
#include "grader/teach/distribution/gradescope_run.hpp"
#include "grader/teach/distribution/gradescope_zip.hpp"
#include "grader/teach/distribution/handout.hpp"

namespace warplab {
namespace {

void add_class_options(CLI::App& command, ClassOptions& options) {
  command.add_option("submissions", options.inputs, "Folders, archives or a platform's downloads")
      ->check(CLI::ExistingPath);
  command.add_option("--out", options.out, "The folder for the results; a rerun resumes there")
      ->required();
  command
      .add_option("--gradebook", options.gradebook.file, "Fill in this export from your platform")
      ->check(CLI::ExistingFile);
  command.add_option("--gradebook-column", options.gradebook.column, "The column to fill in")
      ->needs("--gradebook");
  command
      .add_flag("--replace-grades", options.gradebook.replaces_grades,
                "Replace even the grades that a person entered there")
      ->needs("--gradebook");
  command
      .add_option("--overrides", options.overrides,
                  "Grades that you set: student,exercise,score,reason")
      ->check(CLI::ExistingFile);
  command.add_flag("--change-assignment", options.changes_assignment,
                   "Make the labs or the exercise that you name this folder's assignment");
  command.add_option("--export-code", options.code_export,
                     "Write the students' files to this new folder, for JPlag, MOSS or Dolos");
  command.add_option("--sandbox", options.sandbox, "Which sandbox; auto prefers bubblewrap")
      ->check(CLI::IsMember({"auto", "bubblewrap", "landlock", "user"}));
  const auto drop_sandbox = [&] { options.sandbox = "none"; };
  command.add_flag_callback("--no-sandbox", drop_sandbox, "Let students' code do all that you can")
      ->excludes("--sandbox");
  command.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { options.shard = parse_shard(text); },
      "Grade only part I/N, such as 2/8");
  command.add_flag("--merge", options.only_merges, "Grade nothing; report what shards have done")
      ->excludes("--shard");
  command.add_flag("--dry-run", options.is_dry_run, "Say what would change, and write nothing")
      ->excludes("--shard")
      ->excludes("--export-code");
}

// Each shard would do these once more.
void add_revision_options(CLI::App& command, ClassOptions& options) {
  for (CLI::Option* option :
       {command.add_option("--student", options.student, "Grade this student again, and no other"),
        command.add_flag("--regrade", options.regrades, "Grade every file again")
            ->excludes("--student"),
        command
            .add_option("--restore", options.restores,
                        "Go back to the state in this folder of history/")
            ->transform(whole_number())
            ->excludes("submissions")})
    option->excludes("--shard")->excludes("--slurm")->excludes("--merge");
}

void add_slurm_options(CLI::App& command, SlurmOptions& options) {
  CLI::Option* slurm = command.add_option_function<std::string>(
      "--slurm", [&](const std::string& text) { options.shards = parse_shard_count(text); },
      "Grade on a Slurm cluster, in this many shards or one for ten students");
  slurm->expected(0, 1)->type_name("[N]")->excludes("--shard")->excludes("--merge")->excludes(
      "--dry-run");
  command.add_option("--sbatch", options.sbatch, "Pass one option on, as in --sbatch=--gpus=1")
      ->allow_extra_args(false)
      ->needs(slurm);
}

void add_class_command(CommandLine& line) {
  auto& options = line.make_options<ClassOptions>();
  auto& slurm = line.make_options<SlurmOptions>();
  auto& uses_slurm = line.make_options<bool>();
  CLI::App& command = line.add_command("class", "Grade a whole class, in a sandbox", [&] {
    return uses_slurm ? grade_class_on_slurm(line.selection, options, slurm)
                      : grade_class(line.selection, options);
  });
  add_class_options(command, options);
  add_slurm_options(command, slurm);
  add_revision_options(command, options);
  line.add_selection_options(command);
  line.add_course_option(command);
  command.callback([&] { uses_slurm = command.count("--slurm") > 0; });
}

void add_handout_command(CommandLine& line) {
  auto& options = line.make_options<HandoutOptions>();
  CLI::App& command = line.add_command("handout", "Write the students' copy of the course",
                                       [&] { return write_handout(options, line.selection); });
  command.add_option("folder", options.folder, "A new or empty folder")->required();
  command.add_flag("--prebuilt", options.is_prebuilt,
                   "Add the programs of this archive, so that students need not build them");
  line.add_lab_option(command);
  line.add_course_option(command);
}

void add_gradescope_command(CommandLine& line) {
  auto& options = line.make_options<GradescopeOptions>();
  CLI::App& command = line.add_command("gradescope", "Write an autograder for Gradescope", [&] {
    return write_gradescope_zip(options, line.selection);
  });
  command.add_option("zip", options.zip, "A new file, such as autograder.zip")->required();
  command.add_flag("--no-sandbox", options.no_sandbox, "Let it run students' code unconfined");
  line.add_lab_option(command);
  line.add_course_option(command);
}

void add_course_command(CommandLine& line) {
  auto& file = line.make_options<std::filesystem::path>();
  line.add_command("course",
                   "Write a course file to edit, for a term's labs, points and late policy",
                   [&] { return write_course_example(file); })
      .add_option("file", file, "A new file, such as term.yaml")
      ->required();
}

void add_gradescope_run_command(CommandLine& line) {
  auto& run = line.make_options<GradescopeRun>();
  CLI::App& command =
      line.add_command("gradescope-results", "", [&] { return run_for_gradescope(run); });
  command.add_option("submission", run.submission)->required();
  command.add_option("results", run.results)->required();
  command.add_option("--seconds", run.seconds)->required()->check(CLI::Range(0, 86400));
  command.add_flag("--no-sandbox", run.no_sandbox);
}

}  // namespace

void add_instructor_commands(CommandLine& line) {
  add_class_command(line);
  add_course_command(line);
  add_handout_command(line);
  add_gradescope_command(line);
  add_gradescope_run_command(line);
}

}  // namespace warplab
