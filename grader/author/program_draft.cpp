// Drafts an exercise that is a whole program.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grader/author/lab_draft.hpp"
#include "harness/compile/project_build.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/finding/wording.hpp"
#include "harness/job/output_text.hpp"
#include "harness/judge/program_runs.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

fs::path students_file_in(const NewLabOptions& options) {
  if (!options.file.empty()) {
    const fs::path file =
        (fs::exists(options.project / options.file) ? options.project / options.file : options.file)
            .lexically_normal();
    if (!fs::is_regular_file(file) || !is_inside(file, options.project) ||
        file.extension() != ".cu")
      throw UsageError(
          fmt::format("{} is no .cu file of {}. Give --file its path within the project.",
                      options.file.string(), options.project.string()));
    return fs::relative(file, options.project);
  }
  if (is_inside(options.reference, options.project))
    return fs::relative(options.reference, options.project);
  std::vector<fs::path> named = files_under(options.project);
  std::erase_if(
      named, [&](const fs::path& file) { return file.filename() != options.reference.filename(); });
  if (named.size() != 1)
    throw UsageError(fmt::format("which file of {} do students write? Name it with --file.",
                                 options.project.string()));
  return fs::relative(named[0], options.project);
}

// Without the solutions, and without what an earlier build left, which make would take as up to
// date.
std::vector<std::string> copy_other_files(const NewLabOptions& options, const Exercise& exercise) {
  constexpr std::uintmax_t kLargestProject = 128 << 20;
  std::vector<fs::path> left_out{options.course, options.reference, options.slow, options.skeleton,
                                 options.project / exercise.program->file};
  const std::vector<fs::path> files = files_under(options.project);
  for (const fs::path& file : files) {
    if (file.filename() == "CMakeCache.txt")
      left_out.push_back(is_inside(options.project, file.parent_path()) ? file
                                                                        : file.parent_path());
  }
  std::uintmax_t bytes = 0;
  std::vector<std::string> with_kernels;
  fs::create_directories(exercise.project());
  for (const fs::path& file : files) {
    if (std::ranges::any_of(left_out, [&](const fs::path& other) {
          return !other.empty() && !is_inside(options.project, other) && is_inside(file, other);
        }))
      continue;
    if ((bytes += fs::file_size(file)) > kLargestProject)
      throw UsageError(options.project.string() +
                       " has over 128 MiB. Copy what the assignment needs to a folder of its own.");
    const std::string text = read_file(file);
    if (text.starts_with("\177ELF") && (file.extension() == ".o" || !file.has_extension()))
      continue;
    const fs::path copy = exercise.project() / file.lexically_relative(options.project);
    fs::create_directories(copy.parent_path());
    fs::copy_file(file, copy);
    if (text.find("__global__") != std::string::npos)
      with_kernels.push_back(file.lexically_relative(options.project));
  }
  return with_kernels;
}

std::string with_empty_kernels(std::string_view source) {
  std::string skeleton;
  const char* copied = source.data();
  for (const Definition& definition : definitions_in(source)) {
    if (!mentions(definition.heading, "__global__") && !mentions(definition.heading, "__device__"))
      continue;
    skeleton.append(copied, definition.body.data()).append("{\n  // TODO\n}");
    copied = definition.body.data() + definition.body.size();
  }
  return skeleton.append(copied, source.data() + source.size());
}

// Stores what the reference prints, if it prints the same again. Returns the lines in which a *
// stands for a time.
std::vector<std::string> store_output(const Exercise& exercise, const fs::path& built,
                                      std::size_t number, const fs::path& file) {
  const Size size{{{DeclaredProgram::kNameOfRun, number}}};
  const std::string& command = run_at(exercise, size).command;
  const auto run_on = [&](const sim::Card& card, HostClock clock) {
    RunOfProgram run = run_project(exercise, built, size, SizeKind::timed, card, {}, clock);
    if (run.findings.empty()) return run;
    throw UsageError(fmt::format("{}\n{}No lab was made, because the reference fails `{}`.",
                                 headline(run.findings[0]), first_lines(run.errors, 5), command));
  };
  const RunOfProgram first = run_on(sim::default_card(), HostClock::steady);
  const char* const remedy = "Name a text that only a right run prints, with --prints.";
  if (first.output.empty())
    throw UsageError(fmt::format("`{}` prints nothing to check. {}", command, remedy));
  // Far slower, so that any time differs, however it is rounded.
  sim::Card slow = sim::default_card();
  slow.launch_call_ns = slow.copy_latency_ns = 1e7;
  const std::string second = run_on(slow, HostClock::leaping).output;
  const std::string expected =
      first.has_read_clock ? without_times(first.output, second) : first.output;
  if (const auto difference = first_difference(second, expected, 0))
    throw UsageError(
        fmt::format("the output of `{}` varies from run to run: {} If that is a time or a rate, "
                    "print its unit or the word "
                    "\"time\" on the same line. If it is a random value, give it a fixed seed. {}",
                    command, *difference, remedy));
  write_file(file, expected);
  const std::vector<std::string> printed = split_lines(first.output);
  const std::set<std::string> unchanged(printed.begin(), printed.end());
  std::vector<std::string> with_times = split_lines(expected);
  std::erase_if(with_times, [&](const std::string& line) { return unchanged.contains(line); });
  return with_times;
}

std::string describe_times(const std::set<std::string>& lines) {
  constexpr std::size_t kLinesShown = 5;
  const std::size_t shown = std::min(lines.size(), kLinesShown);
  return fmt::format(
      "A * stands for a time or a rate, and is not compared, in \"{}\"{}.",
      printable(fmt::format(
          "{}", fmt::join(lines.begin(),
                          std::next(lines.begin(), static_cast<std::ptrdiff_t>(shown)), "\", \""))),
      lines.size() > shown ? fmt::format(" and {} more lines", lines.size() - shown) : "");
}

}  // namespace

LabDraft draft_program(const NewLabOptions& options, const fs::path& labs, int number) {
  if (options.runs.empty())
    throw UsageError("say how to run the program on a small input, as in: --run './app small.txt'");
  const fs::path file = students_file_in(options);
  LabDraft draft{.exercise = name_exercise(options, file.stem(), labs, number),
                 .task = "Complete the program."};
  Exercise& exercise = draft.exercise;
  DeclaredProgram& program = exercise.program.emplace(DeclaredProgram{file, options.build});
  for (const std::string& command : options.runs) program.runs.push_back({command});
  program.runs.push_back({options.timed.empty() ? options.runs.back() : options.timed});
  exercise.declaration = options.build;

  const std::string reference = read_user_text(options.reference);
  std::string skeleton =
      read_user_text(options.skeleton.empty() ? options.project / file : options.skeleton);
  if (is_same_code(skeleton, reference)) {
    skeleton = with_empty_kernels(reference);
    draft.guesses.push_back(
        fmt::format("The skeleton is the reference with empty kernels. Check that skeleton/{} "
                    "gives no answer away.",
                    exercise.file_name()));
  }
  write_file(exercise.reference(), reference);
  write_file(exercise.skeleton(), skeleton);
  if (const std::vector<std::string> others = copy_other_files(options, exercise); !others.empty())
    draft.guesses.push_back(
        fmt::format("Students get all of project/, where these files have kernels too: {}. Delete "
                    "any that is an answer.",
                    fmt::join(others, ", ")));

  const auto output_file = [name = exercise.name](std::size_t run) {
    return fmt::format("{}_run{}.txt", name, run);
  };
  if (options.prints.empty()) {
    const BuiltLibrary built = build_project(exercise, reference, sim::default_card(), {});
    if (built.failure)
      throw UsageError(fmt::format("the reference does not build: {}\n{}", built.failure->message,
                                   built.failure->detail));
    std::set<std::string> with_times;
    for (std::size_t run = 1; run <= program.runs.size(); ++run) {
      for (const std::string& line :
           store_output(exercise, built.path, run, exercise.tests() / output_file(run)))
        with_times.insert(line);
    }
    if (!with_times.empty()) draft.guesses.push_back(describe_times(with_times));
    draft.guesses.emplace_back(
        "A right run prints what the reference does, which is now in tests/. A number with a point "
        "may be off by 0.01%.");
  }
  if (options.timed.empty())
    draft.guesses.emplace_back(
        "The last run is also the timed one. If its kernels take under 20 us, little but the "
        "launches is timed: give a larger one.");
  draft.contract = fmt::format(
      "Your file takes the place of `{}` in `project/`, which is built with `{}`. These commands "
      "must then work:\n\n```sh\n",
      file.string(), options.build);
  for (const DeclaredRun& run : program.runs) draft.contract += run.command + '\n';
  draft.contract += "```\n\nThe time of the last one's kernels is graded.\n";
  if (options.prints.empty())
    draft.contract +=
        "All that they print to stdout is compared with the expected output, so print notes of "
        "your own to stderr.\n";
  draft.keys = [=, prints = options.prints](const TimedCase& marks) {
    std::string keys = fmt::format("    program:\n      file: {}\n      build: {}\n      runs:\n",
                                   yaml_text(program.file), yaml_text(program.build));
    for (std::size_t run = 1; run <= program.runs.size(); ++run)
      keys += fmt::format(
          "        - command: {}\n          {}\n", yaml_text(program.runs[run - 1].command),
          prints.empty() ? "output: " + output_file(run) : "prints: " + yaml_text(prints));
    return keys + fmt::format("          pass: {}\n          zero: {}\n", marks.pass, marks.zero);
  };
  return draft;
}

}  // namespace warplab
