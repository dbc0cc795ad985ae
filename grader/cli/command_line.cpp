#include "grader/cli/command_line.hpp"

#include "grader/grading/exit_status.hpp"
#include "harness/compile/nvcc_flags.hpp"
#include "harness/support/errors.hpp"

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

}  // namespace

CLI::Validator whole_number() { return {to_plain_decimal, ""}; }

void add_thread_options(CLI::App& command, std::vector<std::uint32_t>& thread,
                        std::vector<std::uint32_t>& block) {
  for (CLI::Option* place :
       {command.add_option("--thread", thread, "Follow this thread, such as 5 or 5,2"),
        command.add_option("--block", block, "The block of that thread; 0 by default")})
    place->delimiter(',')->allow_extra_args(false)->expected(1, 3)->transform(whole_number());
}

CommandLine::CommandLine() : app_("Grades the CUDA labs, and explains the score.", "grader") {
  app_.set_version_flag("--version", WARPLAB_VERSION);
  app_.require_subcommand(0, 1);
}

CLI::App& CommandLine::add_command(const std::string& name, const std::string& help,
                                   std::function<int()> action) {
  CLI::App* command = app_.add_subcommand(name, help);
  if (help.empty()) command->group("");
  actions_[command] = std::move(action);
  return *command;
}

CLI::App& CommandLine::add_default_command(std::function<int()> action) {
  actions_[&app_] = std::move(action);
  return app_;
}

void CommandLine::add_labs_folder_option(CLI::App& command) {
  command
      .add_option("--labs", selection.labs_folder,
                  "A folder with labs of your own, in place of warplab's")
      ->check(CLI::ExistingDirectory);
}

void CommandLine::add_lab_option(CLI::App& command) {
  add_labs_folder_option(command);
  command.add_option("--lab", selection.labs, "Only these labs, such as 3 or 1,3")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(whole_number());
  command.add_flag("--all", selection.includes_electives, "The elective labs too");
}

void CommandLine::add_backend_option(CLI::App& command) {
  command.add_option("--backend", selection.backend, "Where kernels run; auto prefers a GPU")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
}

void CommandLine::add_card_option(CLI::App& command) {
  command.add_option("--card", selection.card, "The card to model, such as t4; h100 by default");
}

void CommandLine::add_selection_options(CLI::App& command) {
  add_lab_option(command);
  command.add_option("--exercise", selection.exercise, "Only this exercise, such as sum");
  add_backend_option(command);
  add_card_option(command);
  add_seed_option(command);
}

void CommandLine::add_course_option(CLI::App& command) {
  command
      .add_option("--course", selection.course_file,
                  "Your course file, with this term's labs and points")
      ->check(CLI::ExistingFile);
}

void CommandLine::add_sandbox_option(CLI::App& command) {
  command.add_flag("--no-sandbox", selection.has_no_sandbox,
                   "Let the code of --submission do all that you can");
}

void CommandLine::add_seed_option(CLI::App& command) {
  command.add_option("--seed", selection.seed, "Replay the inputs of an earlier run")
      ->transform(whole_number());
}

void CommandLine::pass_on_arguments(const CLI::App& command, std::vector<std::string>& arguments) {
  passed_on_[&command] = &arguments;
}

void CommandLine::take_nvcc_flags(const CLI::App& command, std::vector<std::string>& flags) {
  nvcc_flags_[command.get_name()] = {&command, &flags};
}

void CommandLine::add_plain_command(const std::string& name, const std::string& help,
                                    std::function<int(const std::vector<std::string>&)> action) {
  add_command(name, help,
              [=]() -> int { throw UsageError("write `" + name + "` as the first word."); });
  plain_actions_[name] = std::move(action);
}

int CommandLine::run(int argc, char** argv) {
  if (argc > 1 && plain_actions_.contains(argv[1]))
    return plain_actions_[argv[1]]({argv + 2, argv + argc});
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  std::vector<std::string> words;
  std::pair<const CLI::App*, std::vector<std::string>*> taker;
  for (char** at = argv + 1; at < dashes; ++at) {
    const std::string word = *at;
    const bool is_nvccs =
        taker.first != nullptr && word.size() > 1 && word[0] == '-' && !word.starts_with("-D") &&
        !word.starts_with("-I") &&
        taker.first->get_option_no_throw(word.substr(0, word.find('='))) == nullptr;
    (is_nvccs ? *taker.second : words).push_back(word);
    if (is_nvccs && nvcc_flag_takes_value(word) && at + 1 < dashes)
      taker.second->emplace_back(*++at);
    if (at == argv + 1 && nvcc_flags_.contains(word)) taker = nvcc_flags_[word];
  }
  try {
    app_.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? kExitGraded : kExitUsage;
  }
  const std::vector<CLI::App*> given = app_.get_subcommands();
  const CLI::App* command = given.empty() ? &app_ : given.front();
  if (dashes != argv + argc) {
    if (!passed_on_.contains(command))
      throw UsageError("only `sim`, `exec`, `profile` and `sweep` take arguments after --");
    passed_on_[command]->assign(dashes + 1, argv + argc);
  }
  choose_course(selection);
  return actions_.at(command)();
}

}  // namespace warplab
