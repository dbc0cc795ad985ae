// The grader's commands and their options. Each file of this folder adds those of one kind of user.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "grader/grading/selection.hpp"

namespace warplab {

class CommandLine {
 public:
  CommandLine();

  // The action returns the exit status. A command without help is for our own scripts, and hidden.
  CLI::App& add_command(const std::string& name, const std::string& help,
                        std::function<int()> action);
  CLI::App& add_default_command(std::function<int()> action);

  // A place for a command's options, which lasts until the command has run.
  template <class Options>
  Options& make_options() {
    const auto options = std::make_shared<Options>();
    options_.push_back(options);
    return *options;
  }

  // These fill `selection`, which commands share so that `--lab 3 verify` is `verify --lab 3`.
  void add_lab_option(CLI::App& command);
  void add_backend_option(CLI::App& command);
  void add_card_option(CLI::App& command);
  void add_course_option(CLI::App& command);
  void add_sandbox_option(CLI::App& command);
  void add_seed_option(CLI::App& command);
  void add_selection_options(CLI::App& command);

  // Lets this command take the words after "--".
  void pass_on_arguments(const CLI::App& command, std::vector<std::string>& arguments);

  int run(int argc, char** argv);

  Selection selection;

 private:
  CLI::App app_;
  std::map<const CLI::App*, std::function<int()>> actions_;
  std::map<const CLI::App*, std::vector<std::string>*> passed_on_;
  std::vector<std::shared_ptr<void>> options_;
};

// In decimal, and with no sign.
CLI::Validator whole_number();

void add_student_commands(CommandLine& line);
void add_workbench_commands(CommandLine& line);
void add_instructor_commands(CommandLine& line);
void add_author_commands(CommandLine& line);

}  // namespace warplab
