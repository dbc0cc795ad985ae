#include "grader/study/own_build.hpp"

#include <fmt/format.h>

#include "grader/grading/exit_status.hpp"
#include "grader/study/simulate.hpp"
#include "harness/compile/handover.hpp"
#include "harness/compile/removed_names.hpp"
#include "harness/compile/user_compiler.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

using Arguments = std::vector<std::string>;

int status_of(const Ending& ending) {
  return ending.succeeded() || ending.exit_status != 0 ? ending.exit_status : kExitFailed;
}

int compile(const fs::path& compiler, const std::string& name, const CompilerCall& call) {
  for (const std::string& note : call.notes) fmt::print(stderr, "grader: note: {}\n", note);
  for (const std::string& word : call.arguments) {
    if (std::error_code odd; !is_program_source(word) || !fs::is_regular_file(word, odd)) continue;
    for (const std::string& warning : warnings_of_removed_names(word, read_file(word)))
      fmt::print(stderr, "{}\n", printable(warning));
  }
  const bool runs_program =
      std::ranges::count(call.arguments, "-run") + std::ranges::count(call.arguments, "--run") > 0;
  if (call.links && !runs_program) {
    const Completed linked = run_compiler(compiler, call, name);
    fmt::print(stderr, "{}", linked.output);
    return status_of(linked.ending);
  }
  Command command{.arguments = call.arguments,
                  .environment = {{kHandoverVariable, ""}},
                  .name = name,
                  .capture_output = false};
  command.arguments.insert(command.arguments.begin(), compiler);
  return status_of(run(command, std::chrono::hours(24)).ending);
}

Arguments after_name(const Arguments& words) {
  if (words.size() < 2) throw UsageError("this command is for warplab's own use.");
  return {words.begin() + 2, words.end()};
}

}  // namespace

int run_nvcc(const Selection& selection, const Arguments& arguments) {
  // Questions, such as --version or --list-gpu-arch, name no file and get nvcc's own answer.
  const bool has_input = std::ranges::any_of(
      arguments, [](const std::string& word) { return !word.starts_with('-'); });
  return compile(installation().nvcc, "",
                 has_input ? nvcc_call(arguments, card_for_program(selection))
                           : CompilerCall{.arguments = arguments});
}

int run_own_command(const Selection& selection, const std::string& checks,
                    const Arguments& command) {
  if (command.empty()) throw UsageError("name a command after --, as in: grader exec -- make");
  Command own{.arguments = command,
              .environment = environment_for_own_build(card_for_program(selection)),
              .capture_output = false};
  if (!checks.empty()) own.environment[sim::kChecksVariable] = checks;
  Ending ending;
  try {
    ending = run(own, std::chrono::hours(24)).ending;
  } catch (const MachineFault& fault) {
    throw UsageError(fmt::format("{}. Check its name, and that it is installed.", fault.what()));
  }
  if (!ending.succeeded())
    fmt::print(stderr, "grader: `{}` {}. Start with the first error that it printed.\n",
               printable(command[0]), ending.describe());
  return status_of(ending);
}

int take_over_nvcc(const Arguments& words) { return run_nvcc({}, after_name(words)); }

int take_over_compiler(const Arguments& words) {
  const CompilerCall call = host_compiler_call(after_name(words));
  return compile(words[0], words[1], call);
}

int take_over_program(const Arguments& words) {
  SimulateOptions options{.program = {.arguments = after_name(words)}, .quiet = true};
  options.program.sources.files = {words[0]};
  options.program.name = words[1];
  return simulate(options, {});
}

}  // namespace warplab
