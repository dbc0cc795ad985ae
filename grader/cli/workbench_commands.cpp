#include "grader/cli/command_line.hpp"
#include "grader/study/run.hpp"
#include "grader/study/sweep.hpp"

namespace warplab {
namespace {

void add_subject_options(CommandLine& line, CLI::App& command, Subject& subject, const char* what) {
  command.add_option("name", subject.name, what)->required();
  command.add_option("--size", subject.size, "The input's size, such as n=257 or width=5,height=3")
      ->allow_extra_args(false);
  command
      .add_option("--submission", subject.submission, "Take the file from here instead of labs/")
      ->check(CLI::ExistingPath);
  line.add_sandbox_option(command);
  line.add_labs_folder_option(command);
  line.add_backend_option(command);
  line.add_card_option(command);
  line.add_seed_option(command);
}

void add_experiment_options(CommandLine& line, CLI::App& command, ExperimentOptions& options) {
  add_subject_options(line, command, options.subject,
                      "An exercise, a program's source file, or a program that `nvcc` has linked");
  command.add_option("files", options.program.sources.files,
                     "The program's further files; after --, its arguments");
  line.take_nvcc_flags(command, options.program.sources.flags);
  command.add_option("--json", options.json, "Also write the figures to this file");
  command.add_option("--html", options.html, "Also write them as a page");
  command
      .add_option("-I", options.program.sources.include_folders,
                  "Look for a program's headers here too")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory);
  command
      .add_option("--checks", options.program.checks,
                  "Check all of a program's blocks for races (the default), or some")
      ->check(CLI::IsMember({"some", "all"}));
  line.pass_on_arguments(command, options.program.arguments);
}

void add_run_command(CommandLine& line) {
  auto& options = line.make_options<RunCommandOptions>();
  CLI::App& command = line.add_command("run", "Run one size of an exercise, and show its values",
                                       [&] { return run_one_size(line.selection, options); });
  add_subject_options(line, command, options.subject, "An exercise, such as sum");
  add_thread_options(command, options.thread, options.block);
  command.add_option("--cell", options.cell, "Show this element of the output, and who wrote it")
      ->transform(whole_number());
}

void add_profile_command(CommandLine& line) {
  auto& options = line.make_options<ExperimentOptions>();
  CLI::App& command = line.add_command("profile", "Show where the time goes",
                                       [&] { return profile(line.selection, options); });
  add_experiment_options(line, command, options);
  command.add_option("-D", options.program.sources.definitions, "Define a macro for a program")
      ->allow_extra_args(false);
  command.add_option("--timeline", options.timeline,
                     "Also write the modelled timeline, for Perfetto");
  command.add_flag("--full", options.is_full, "Show every kernel, and all the machine code");
  command.add_flag("--machine-code", options.shows_machine_code,
                   "First list the machine code in its own order");
}

void add_sweep_command(CommandLine& line) {
  auto& options = line.make_options<ExperimentOptions>();
  auto& lists = line.make_options<std::vector<std::string>>();
  CLI::App& command = line.add_command("sweep", "Check and time each value of a constant", [&] {
    // A list may also be written with no -D, and then stands among the files.
    std::erase_if(options.program.sources.files, [&](const fs::path& word) {
      if (fs::exists(word)) return false;
      lists.push_back(word);
      return true;
    });
    return sweep(line.selection, options, lists);
  });
  add_experiment_options(line, command, options);
  command.add_option("-D", lists, "A macro or constant with its values, as in -DkThreads=64,128")
      ->allow_extra_args(false);
}

}  // namespace

void add_workbench_commands(CommandLine& line) {
  add_run_command(line);
  add_profile_command(line);
  add_sweep_command(line);
}

}  // namespace warplab
