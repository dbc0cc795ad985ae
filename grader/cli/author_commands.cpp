#include "grader/author/bench.hpp"
#include "grader/author/measure_card.hpp"
#include "grader/author/mutate.hpp"
#include "grader/author/new_lab.hpp"
#include "grader/author/verify.hpp"
#include "grader/cli/command_line.hpp"
#include "grader/teach/distribution/workspace_layout.hpp"

namespace warplab {
namespace {

void add_new_command(CommandLine& line) {
  auto& options = line.make_options<NewLabOptions>();
  CLI::App& command = line.add_command("new", "Draft a lab from your own solution", [&] {
    const int status = make_new_lab(options);
    add_workspace_tools(options.course);
    return status;
  });
  const auto add_file = [&](const char* name, std::filesystem::path& file, const char* help) {
    return command.add_option(name, file, help)->check(CLI::ExistingFile);
  };
  add_file("reference", options.reference, "Your solution, a .cu file")->required();
  command.add_option("--out", options.course, "The folder of your course, which may be new")
      ->required();
  command.add_option("--name", options.name,
                     "The exercise's name; by default the function's or the file's");
  add_file("--slow", options.slow, "A right but slow solution, from which the pass mark follows");
  add_file("--skeleton", options.skeleton, "What students start from");
  CLI::Option* project = command
                             .add_option("--project", options.project,
                                         "For a whole program: the folder with its other files")
                             ->check(CLI::ExistingDirectory);
  for (CLI::Option* option :
       {command.add_option("--function", options.function,
                           "The function that students write, if the file has several"),
        add_file("--inputs", options.inputs,
                 "A C++ file whose make_inputs makes inputs with structure"),
        add_file("--oracle", options.oracle,
                 "A C++ file that computes the right result on the CPU")})
    option->excludes(project);
  for (CLI::Option* option :
       {command.add_option(
            "--file", options.file,
            "The project's file that students write; by default the one named like the reference"),
        command.add_option("--build", options.build, "The command that builds it (make)"),
        command.add_option("--run", options.runs, "A command that runs it on a small input")
            ->allow_extra_args(false),
        command.add_option("--timed", options.timed,
                           "The command whose time is graded; by default the last --run"),
        command.add_option(
            "--prints", options.prints,
            "A text that a right run prints; by default all that the reference prints")})
    option->needs(project);
}

void add_verify_command(CommandLine& line) {
  auto& table = line.make_options<std::filesystem::path>();
  CLI::App& command =
      line.add_command("verify", "Check that every file of the course does what it declares",
                       [&] { return verify(line.selection, table); });
  line.add_selection_options(command);
  command.add_option("--table", table, "Write modelled beside measured times, in Markdown");
}

void add_mutate_command(CommandLine& line) {
  auto& per_file = line.make_options<std::size_t>() = 3;
  CLI::App& command =
      line.add_command("mutate", "Put small mistakes into the solutions, and grade each",
                       [&] { return mutate(line.selection, per_file); });
  line.add_selection_options(command);
  command.add_option("--per-file", per_file, "How many mutants of each solution (3)")
      ->transform(whole_number());
}

void add_bench_command(CommandLine& line) {
  auto& options = line.make_options<BenchOptions>();
  CLI::App& command =
      line.add_command("bench", "Time every ladder beside its peer and the GPU's limit",
                       [&] { return bench(line.selection, options); });
  line.add_selection_options(command);
  command.add_option("--json", options.json, "Also write the figures to this file");
  command.add_option("--from", options.from, "Show the figures of an earlier --json instead")
      ->check(CLI::ExistingFile);
  command.add_flag("--publish", options.publishes, "Rewrite the course's tables and charts");
}

void add_measure_card_command(CommandLine& line) {
  auto& file = line.make_options<std::filesystem::path>();
  line.add_command("measure-card", "Measure this machine's GPU for the cost model",
                   [&] { return measure_card(file); })
      .add_option("file", file, "The new file, such as cards/mine.yaml")
      ->required();
}

}  // namespace

void add_author_commands(CommandLine& line) {
  add_new_command(line);
  add_verify_command(line);
  add_mutate_command(line);
  add_bench_command(line);
  add_measure_card_command(line);
}

}  // namespace warplab
