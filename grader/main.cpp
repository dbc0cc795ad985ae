#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "grader/classroom/grade_class.hpp"
#include "grader/classroom/slurm.hpp"
#include "grader/distribution/gradescope_run.hpp"
#include "grader/distribution/gradescope_zip.hpp"
#include "grader/distribution/handout.hpp"
#include "grader/exit_status.hpp"
#include "grader/grade.hpp"
#include "grader/simulate.hpp"
#include "grader/verify.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// CLI11 would read "08" as bad octal and "-1" as a huge number.
std::string to_plain_decimal(std::string& text) {
  if (text.empty() || text.size() > 18 ||
      text.find_first_not_of("0123456789") != std::string::npos) {
    return "expected a whole number";
  }
  text = std::to_string(std::stoull(text));
  return "";
}

void add_lab_option(CLI::App& command, Selection& selection) {
  command.add_option("--lab", selection.lab, "Only this lab, such as 3")
      ->transform(CLI::Validator(to_plain_decimal, ""));
}

void add_selection_options(CLI::App& command, Selection& selection) {
  const CLI::Validator decimal(to_plain_decimal, "");
  add_lab_option(command, selection);
  command.add_option("--exercise", selection.exercise, "Only this exercise, such as sum");
  command.add_option("--backend", selection.backend, "Where kernels run; auto prefers a GPU")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  command.add_option("--seed", selection.seed, "Replay the inputs of an earlier run")
      ->transform(decimal);
}

void add_grade_options(CLI::App& command, GradeOptions& options) {
  CLI::Option* submission =
      command
          .add_option("--submission", options.submission,
                      "Grade this folder, archive or .cu file instead of labs/")
          ->check(CLI::ExistingPath);
  command.add_flag("--solutions", options.solutions, "Grade the reference solutions")
      ->excludes(submission);
  command.add_option("--json", options.json, "Also write the results to this file");
  command.add_option("--fail-under", options.fail_under, "Exit with 1 if the score is lower");
}

void add_class_options(CLI::App& command, ClassOptions& options) {
  command
      .add_option("submissions", options.input, "A folder or archive, or the platform's download")
      ->required()
      ->check(CLI::ExistingPath);
  command.add_option("--out", options.out, "The folder for the results; a rerun resumes there")
      ->required();
  CLI::Option* gradebook = command
                               .add_option("--gradebook", options.gradebook.file,
                                           "Fill in this export from Canvas or Moodle")
                               ->check(CLI::ExistingFile);
  command.add_option("--gradebook-column", options.gradebook.column, "The column to fill in")
      ->needs(gradebook);
  CLI::Option* sandbox =
      command.add_option("--sandbox", options.sandbox, "Which sandbox; auto prefers bubblewrap")
          ->check(CLI::IsMember({"auto", "bubblewrap", "landlock"}));
  command
      .add_flag_callback(
          "--no-sandbox", [&] { options.sandbox = "none"; },
          "Let the students' code do all that you can")
      ->excludes(sandbox);
  CLI::Option* shard = command.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { options.shard = parse_shard(text); },
      "Grade only part I/N, such as 2/8");
  command
      .add_flag("--merge", options.only_merges, "Grade nothing; report what the shards have done")
      ->excludes(shard);
}

const CLI::Option* add_slurm_options(CLI::App& command, SlurmOptions& options) {
  CLI::Option* slurm = command.add_option_function<std::string>(
      "--slurm", [&](const std::string& text) { options.shards = parse_shard_count(text); },
      "Grade on a Slurm cluster, in this many shards or one for ten students");
  slurm->expected(0, 1)->type_name("[N]")->excludes("--shard")->excludes("--merge");
  command.add_option("--sbatch", options.sbatch, "Pass one option on, as in --sbatch=--gpus=1")
      ->allow_extra_args(false)
      ->needs(slurm);
  return slurm;
}

void add_simulate_options(CLI::App& command, SimulateOptions& options) {
  command.add_option("files", options.files, "Its .cu and .cpp files; after --, its arguments")
      ->required()
      ->check(CLI::ExistingFile);
  command.add_option("-D", options.definitions, "Define a macro")->allow_extra_args(false);
  command.add_option("-I", options.include_folders, "Look for headers here too")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory);
  command.add_option("--json", options.json, "Also write findings and counters to this file");
  command.add_flag("-q,--quiet", options.quiet, "Do not print the counters");
  command.add_option("--arch", options.architecture, "Compile for this architecture, such as 90");
  command.add_option("--million-steps", options.million_steps,
                     "Call it a hang after this many with no warp ending (100)");
}

CLI::App* add_handout_command(CLI::App& app, std::filesystem::path& folder, Selection& selection) {
  CLI::App* command = app.add_subcommand("handout", "Write the students' copy of the course");
  command->add_option("folder", folder, "A new or empty folder")->required();
  add_lab_option(*command, selection);
  return command;
}

CLI::App* add_gradescope_command(CLI::App& app, GradescopeOptions& options, Selection& selection) {
  CLI::App* command = app.add_subcommand("gradescope", "Write an autograder for Gradescope");
  command->add_option("zip", options.zip, "A new file, such as autograder.zip")->required();
  command->add_flag("--no-sandbox", options.no_sandbox, "Let it run students' code unconfined");
  add_lab_option(*command, selection);
  return command;
}

// Only run_autograder calls this one, so the help leaves it out.
CLI::App* add_gradescope_run_command(CLI::App& app, GradescopeRun& run) {
  CLI::App* command = app.add_subcommand("gradescope-results")->group("");
  command->add_option("submission", run.submission)->required();
  command->add_option("results", run.results)->required();
  command->add_option("--seconds", run.seconds)->required()->check(CLI::Range(0, 86400));
  command->add_flag("--no-sandbox", run.no_sandbox);
  return command;
}

int run_command(int argc, char** argv) {
  CLI::App app("Grades the CUDA labs, and explains the score.", "grader");
  app.set_version_flag("--version", WARPLAB_VERSION);
  app.require_subcommand(0, 1);
  Selection selection;
  GradeOptions grade_options;
  add_selection_options(app, selection);
  add_grade_options(app, grade_options);

  CLI::App* verify_command =
      app.add_subcommand("verify", "Check that every file of the course does what it declares");
  add_selection_options(*verify_command, selection);
  std::filesystem::path table;
  verify_command->add_option("--table", table, "Write modelled beside measured times, in Markdown");
  CLI::App* class_command = app.add_subcommand("class", "Grade a whole class, in a sandbox");
  ClassOptions class_options;
  add_class_options(*class_command, class_options);
  SlurmOptions slurm_options;
  const CLI::Option* slurm = add_slurm_options(*class_command, slurm_options);
  add_selection_options(*class_command, selection);
  SimulateOptions simulate_options;
  CLI::App* sim_command = app.add_subcommand("sim", "Run any small CUDA program on the simulator");
  add_simulate_options(*sim_command, simulate_options);
  std::filesystem::path handout_folder;
  const CLI::App* handout_command = add_handout_command(app, handout_folder, selection);
  GradescopeOptions gradescope_options;
  const CLI::App* gradescope_command = add_gradescope_command(app, gradescope_options, selection);
  GradescopeRun gradescope_run;
  const CLI::App* gradescope_run_command = add_gradescope_run_command(app, gradescope_run);
  const CLI::App* ctest_sheet = app.add_subcommand("ctest-sheet")->group("");

  // All after -- belongs to the simulated program.
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes != argv + argc) simulate_options.arguments.assign(dashes + 1, argv + argc);
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitGraded : kExitUsage;
  }
  if (*sim_command) return simulate(simulate_options);
  if (dashes != argv + argc) throw UsageError("only `grader sim` takes arguments after --");
  if (*verify_command) return verify(selection, table);
  if (*slurm) return grade_class_on_slurm(selection, class_options, slurm_options);
  if (*class_command) return grade_class(selection, class_options);
  if (*handout_command) return write_handout(handout_folder, selection.lab);
  if (*gradescope_command) return write_gradescope_zip(gradescope_options, selection.lab);
  if (*gradescope_run_command) return run_for_gradescope(gradescope_run);
  if (*ctest_sheet) return print_ctest_sheet();
  return grade(selection, grade_options);
}

int complain(const std::exception& error, int status) {
  std::fprintf(stderr, "grader: %s\n", printable(error.what()).c_str());
  return status;
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  try {
    return warplab::run_command(argc, argv);
  } catch (const warplab::UsageError& error) {
    return warplab::complain(error, warplab::kExitUsage);
  } catch (const std::exception& error) {
    return warplab::complain(error, warplab::kExitFault);
  }
}
