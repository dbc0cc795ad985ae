#include "harness/compile/project_build.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/compile/disassembly.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/compile/user_compiler.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// From the first line that says "error", with that line's number if it is in the student's file.
Finding failure_of_build(const Exercise& exercise, const std::string& log, const Ending& ending) {
  constexpr std::size_t kLinesShown = 12;
  constexpr std::size_t kLongestLine = 1000;
  static const std::regex error(R"((.*?)[(:](\d+)\)?:(?:\d+:)? (?:fatal )?error: (.*))");
  Finding finding{.kind = FindingKind::compile_error,
                  .file = exercise.file_name(),
                  .message = fmt::format("`{}` {}.", exercise.program->build, ending.describe())};
  for (const std::string& line : split_lines(log)) {
    if (finding.detail.empty() && line.find("rror") == std::string::npos &&
        line.find("undefined reference") == std::string::npos &&
        line.find("ld: ") == std::string::npos)
      continue;
    if (std::smatch parts; finding.detail.empty() && line.size() < kLongestLine &&
                           std::regex_match(line, parts, error) &&
                           fs::path(parts.str(1)).filename() == exercise.program->file.filename()) {
      finding.line = static_cast<int>(std::strtol(parts.str(2).c_str(), nullptr, 10));
      finding.message = parts[3];
    }
    finding.detail += line + '\n';
  }
  finding.detail = first_lines(
      finding.detail.empty() || finding.detail.starts_with("make") ? log : finding.detail,
      kLinesShown);
  return finding;
}

// The build may also write to the folder above the project, which takes its temporary files.
Completed run_build(const std::string& shell_command, const fs::path& project,
                    const sim::Card& card, const Sandbox& sandbox) {
  const fs::path temporary = project.parent_path();
  // make appends to its output, which a captured one does not allow.
  Command command{.arguments = {"/bin/sh", "-c", "exec >../log 2>&1\n" + shell_command},
                  .folder = project,
                  .environment = environment_for_own_build(card)};
  command.environment.insert({{"TMPDIR", temporary}, {"LC_ALL", "C"}, {"HOME", temporary}});
  Completed built =
      run(confine(with_variables_as_words(command), sandbox,
                  {.readable = {installation().grader()}, .writable = temporary, .is_build = true}),
          Seconds{sandbox.compile_seconds});
  if (failed_to_confine(built))
    throw MachineFault("the sandbox failed: " + first_lines(built.output, 5));
  constexpr int kNoSuchCommand = 127;
  built.output = read_left_file(temporary, "log");
  if (built.ending.exit_status == kNoSuchCommand)
    throw MachineFault("this machine lacks a tool that the project's build needs: " +
                       first_lines(built.output, 3));
  return built;
}

// A failed build is the student's fault only if an empty program builds.
void require_working_tools(const sim::Card& card, const Sandbox& sandbox) {
  const TemporaryFolder temporary;
  const fs::path project = temporary.path() / "project";
  write_file(project / "empty.cu", "int main() {}\n");
  fs::permissions(project, fs::perms::all);
  if (const Completed built = run_build("nvcc empty.cu", project, card, sandbox);
      !built.ending.succeeded())
    throw MachineFault("even an empty CUDA program does not build here:\n" +
                       first_lines(built.output, 5));
}

}  // namespace

void copy_project(const fs::path& from, const fs::path& to) {
  // Were this process to open a program for writing, a child of another thread could inherit that,
  // and the program would not start.
  if (const Completed copied = run({.arguments = {"cp", "-RP", "--", from, to}}, Seconds{600});
      !copied.ending.succeeded())
    throw MachineFault("cannot copy the project: " + first_lines(copied.output, 3));
  // A sandbox may run as another user. The temporary folder above keeps everyone else out.
  fs::permissions(to, fs::perms::all);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(to)) {
    const bool is_executable =
        (entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none;
    if (!entry.is_symlink())
      fs::permissions(entry, is_executable ? fs::perms::all : fs::perms{0666});
  }
}

Command with_variables_as_words(Command command) {
  std::vector<std::string> words{"/usr/bin/env"};
  for (const auto& [name, value] : std::exchange(command.environment, {}))
    words.push_back(fmt::format("{}={}", name, value));
  command.arguments.insert(command.arguments.begin(), words.begin(), words.end());
  return command;
}

std::string read_left_file(const fs::path& folder, const fs::path& name) {
  const fs::path file = folder / name;
  return fs::is_regular_file(fs::symlink_status(file)) && is_inside(file, folder) &&
                 fs::hard_link_count(file) == 1
             ? read_file(file)
             : "";
}

BuiltLibrary build_project(const Exercise& exercise, const std::string& source,
                           const sim::Card& card, const BuildOptions& options) {
  const Installation& ours = installation();
  const std::string inputs =
      fmt::format("{}\n{}\n{} {} {}", source, digest_of_tests(exercise), card.architecture,
                  fs::last_write_time(ours.nvcc).time_since_epoch().count(),
                  fs::last_write_time(ours.simulator_runtime()).time_since_epoch().count());
  const fs::path cached =
      (options.library_folder.empty() ? ours.kernel_cache : options.library_folder) /
      fmt::format("{}-{:016x}.project", exercise.name, fingerprint(inputs));
  fs::create_directories(cached.parent_path());
  const FileLock one_builder(fs::path(cached) += ".lock", FileLock::Need::optional);
  if (fs::exists(cached)) return {.path = cached};

  const TemporaryFolder temporary;
  const fs::path project = temporary.path() / "project";
  copy_project(exercise.project(), project);
  write_file(project / exercise.program->file, source);
  const Completed built = run_build(exercise.program->build, project, card, options.sandbox);
  if (!built.ending.succeeded()) {
    Finding failure = failure_of_build(exercise, built.output, built.ending);
    if (failure.line == 0) require_working_tools(card, options.sandbox);
    return {.failure = std::move(failure)};
  }
  std::vector<fs::path> programs;
  for (const fs::path& file : files_under(project)) {
    const std::string bytes = read_left_file(project, file);
    if (is_for_the_simulator(bytes)) keep_machine_code_of(bytes, cached);
    if (bytes.starts_with("\177ELF")) programs.push_back(file.lexically_relative(project));
  }
  const fs::path draft = fs::path(cached) += ".draft";
  fs::remove_all(draft);
  fs::copy(project, draft, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  fs::permissions(draft, fs::perms::owner_all);
  // The sandbox keeps the linker from making a file executable.
  for (const fs::path& program : programs)
    fs::permissions(draft / program, fs::perms::owner_exec, fs::perm_options::add);
  fs::rename(draft, cached);
  return {.path = cached};
}

}  // namespace warplab
