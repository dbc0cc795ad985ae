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
  void add_labs_folder_option(CLI::App& command);
  void add_lab_option(CLI::App& command);
  void add_backend_option(CLI::App& command);
  void add_card_option(CLI::App& command);
  void add_course_option(CLI::App& command);
  void add_sandbox_option(CLI::App& command);
  void add_seed_option(CLI::App& command);
  void add_selection_options(CLI::App& command);

  // Lets this command take the words after "--".
  void pass_on_arguments(const CLI::App& command, std::vector<std::string>& arguments);

  // Lets this command take nvcc's flags, which are all words with a dash that are not its own
  // options.
  void take_nvcc_flags(const CLI::App& command, std::vector<std::string>& flags);

  // A command that gets all the words after its name as they are.
  void add_plain_command(const std::string& name, const std::string& help,
                         std::function<int(const std::vector<std::string>&)> action);

  int run(int argc, char** argv);

  Selection selection;

 private:
  CLI::App app_;
  std::map<const CLI::App*, std::function<int()>> actions_;
  std::map<const CLI::App*, std::vector<std::string>*> passed_on_;
  std::map<std::string, std::pair<const CLI::App*, std::vector<std::string>*>>
      nvcc_flags_;  // by command
  std::map<std::string, std::function<int(const std::vector<std::string>&)>> plain_actions_;
  std::vector<std::shared_ptr<void>> options_;
};

// --thread and --block.
void add_thread_options(CLI::App& command, std::vector<std::uint32_t>& thread,
                        std::vector<std::uint32_t>& block);

// In decimal, and with no sign.
CLI::Validator whole_number();

void add_student_commands(CommandLine& line);
void add_program_commands(CommandLine& line);
void add_workbench_commands(CommandLine& line);
void add_instructor_commands(CommandLine& line);
void add_author_commands(CommandLine& line);

}  // namespace warplab
