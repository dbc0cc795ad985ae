#include "grader/author/bench.hpp"
#include "grader/author/measure_card.hpp"
#include "grader/author/mutate.hpp"
#include "grader/author/verify.hpp"
#include "grader/cli/command_line.hpp"

namespace warplab {
namespace {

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
  add_verify_command(line);
  add_mutate_command(line);
  add_bench_command(line);
  add_measure_card_command(line);
}

}  // namespace warplab
