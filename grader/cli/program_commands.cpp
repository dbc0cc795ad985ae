// The commands for a user's own program.
#include "grader/cli/command_line.hpp"
#include "grader/study/own_build.hpp"
#include "grader/study/simulate.hpp"
#include "simulator/settings.hpp"

namespace warplab {
namespace {

void add_checks_option(CLI::App& command, std::string& checks) {
  command
      .add_option("--checks", checks,
                  "Check all blocks for races and unwritten values (the default), some, or none")
      ->check(CLI::IsMember(
          std::vector<std::string>(sim::kCheckNames.begin(), sim::kCheckNames.end())));
}

void add_simulate_command(CommandLine& line) {
  auto& options = line.make_options<SimulateOptions>();
  CLI::App& command = line.add_command("sim", "Run any CUDA program on the simulator",
                                       [&] { return simulate(options, line.selection); });
  ProgramSources& sources = options.program.sources;
  command
      .add_option("files", sources.files,
                  "Its source files, or a program that `nvcc` has linked; after --, its arguments")
      ->required()
      ->check(CLI::ExistingFile);
  command.add_option("-D", sources.definitions, "Define a macro")->allow_extra_args(false);
  command.add_option("-I", sources.include_folders, "Look for headers here too")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory);
  command.add_option("--json", options.json, "Also write findings and counters to this file");
  add_checks_option(command, options.program.checks);
  line.add_card_option(command);
  command.add_flag("-q,--quiet", options.quiet, "Do not print the counters");
  command.add_option("--arch", options.program.architecture,
                     "Compile for this architecture, such as 80, instead of the card's");
  command.add_option("--million-steps", options.program.million_instructions,
                     "Millions of warp instructions before a block counts as hung (100)");
  command.add_option("--timeline", options.timeline,
                     "Also write the modelled timeline, for Perfetto");
  add_thread_options(command, options.program.followed.thread, options.program.followed.block);
  line.take_nvcc_flags(command, sources.flags);
  line.pass_on_arguments(command, options.program.arguments);
}

void add_exec_command(CommandLine& line) {
  auto& words = line.make_options<std::vector<std::string>>();
  auto& checks = line.make_options<std::string>();
  CLI::App& command = line.add_command(
      "exec", "Run the command after --, such as make, with `nvcc` building for the simulator",
      [&] { return run_own_command(line.selection, checks, words); });
  add_checks_option(command, checks);
  line.add_card_option(command);
  line.pass_on_arguments(command, words);
}

}  // namespace

void add_program_commands(CommandLine& line) {
  add_simulate_command(line);
  line.add_plain_command(
      "nvcc", "Compile as nvcc does; the program then runs on the simulator",
      [&](const std::vector<std::string>& words) { return run_nvcc(line.selection, words); });
  add_exec_command(line);
  line.add_plain_command("in-place-of-nvcc", "", take_over_nvcc);
  line.add_plain_command("in-place-of-compiler", "", take_over_compiler);
  line.add_plain_command("in-place-of-program", "", take_over_program);
}

}  // namespace warplab
