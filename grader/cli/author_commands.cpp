#include "grader/cli/command_line.hpp"
#include "grader/verify.hpp"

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

}  // namespace

void add_author_commands(CommandLine& line) { add_verify_command(line); }

}  // namespace warplab
