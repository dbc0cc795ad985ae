#include "grader/author/new_lab.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grader/author/lab_draft.hpp"
#include "grader/author/pass_marks.hpp"
#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/terminal.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr const char* kSlowRung = "1_slow.cu";

int next_lab_number(const fs::path& course) {
  constexpr int kLastNumber = 99;
  int number = 1;
  for (const char* part : {"labs", "solutions"}) {
    for (const fs::path& lab : sorted_entries(course / part))
      number =
          std::max(number, 1 + static_cast<int>(std::strtol(
                                   lab.filename().string().substr(0, 2).c_str(), nullptr, 10)));
  }
  if (number > kLastNumber)
    throw UsageError(course.string() +
                     " has a lab 99, which is the last number. Name another folder with --out.");
  return number;
}

Exercise write_manifest(const LabDraft& draft, const TimedCase& marks, bool has_naive) {
  const Exercise& exercise = draft.exercise;
  write_file(
      exercise.lab_folder / "lab.yaml",
      fmt::format(
          "# docs/instructors/labs.md explains each key. An edit takes effect at the next run.\n"
          "format: 1\ntitle: {0}\nexercises:\n  - name: {0}\n    task: {1}\n    points: {{correct: "
          "6, fast: 4}}\n{2}{3}",
          yaml_text(exercise.name), yaml_text(draft.task), draft.keys(marks),
          has_naive ? fmt::format("    naive: {}\n", kSlowRung) : ""));
  return load_lab(exercise.lab_folder).exercises.front();
}

// Throws UsageError unless the file is right and has its times.
Judgement judge_right_file(const Exercise& exercise, const fs::path& file, const fs::path& as_given,
                           const NewLabOptions& options) {
  Request request{
      .seed = fresh_seed(), .machine = find_machine(Backend::simulator), .is_patient = true};
  // A build that works only outside the sandbox would fail every student.
  for (const SandboxKind kind : {SandboxKind::bubblewrap, SandboxKind::landlock}) {
    if (exercise.program && request.sandbox.kind == SandboxKind::none && !why_unusable(kind))
      request.sandbox.kind = kind;
  }
  Judgement judgement = run_tasks({make_task(exercise, file, request)}).front().judgement;
  if (judgement.progress == Progress::not_started)
    throw UsageError(
        as_given.string() +
        " is the same as the skeleton. Name what students start from with --skeleton.");
  if (!judgement.findings.empty() && judgement.findings[0].kind != FindingKind::unsupported) {
    Finding finding = judgement.findings[0];
    if (finding.file == exercise.file_name()) finding.file = as_given;
    const bool is_own_oracle =
        file == exercise.reference() && options.oracle.empty() && options.prints.empty();
    throw UsageError(fmt::format(
        "{}\n{}{}No lab was made, because {}", headline(finding), finding.detail, judgement.output,
        is_own_oracle && finding.kind == FindingKind::wrong_value
            ? "the reference's output varies from run to run, so it cannot say what is right."
            : "this solution does not pass it."));
  }
  if (!judgement.is_timed())
    throw UsageError(fmt::format("no lab was made, because {} cannot be graded: {}",
                                 as_given.string(), judgement.fault));
  return judgement;
}

// Each folder appears whole or not at all.
void add_to_course(const fs::path& drafted, const fs::path& course) {
  for (const char* part : {"solutions", "labs"}) {
    for (const fs::path& folder : sorted_entries(drafted / part)) {
      const fs::path waiting = course / part / ("." + folder.filename().string());
      fs::create_directories(course / part);
      fs::copy(folder, waiting, fs::copy_options::recursive);
      fs::rename(waiting, course / part / folder.filename());
    }
  }
}

}  // namespace

std::string yaml_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Exercise name_exercise(const NewLabOptions& options, const std::string& usual_name,
                       const fs::path& labs, int number) {
  Exercise exercise;
  for (const unsigned char c : options.name.empty() ? usual_name : options.name)
    exercise.name += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
  for (const fs::path& lab : sorted_entries(options.course / "labs")) {
    if (fs::exists(lab / "skeleton" / exercise.file_name()))
      throw UsageError(fmt::format(
          "{} has an exercise {} already. Give this one another with --name, or delete that lab.",
          lab.string(), exercise.name));
  }
  exercise.lab = fmt::format("lab{:02}", number);
  exercise.lab_folder = labs / fmt::format("{:02}_{}", number, exercise.name);
  return exercise;
}

int make_new_lab(const NewLabOptions& options) {
  if (fs::exists(options.course) && !fs::is_directory(options.course))
    throw UsageError(options.course.string() + " is a file. Name a folder with --out.");
  const TemporaryFolder drafted;
  const int number = next_lab_number(options.course);
  LabDraft draft = (options.project.empty() ? draft_function : draft_program)(
      options, drafted.path() / "labs", number);
  Exercise exercise = write_manifest(draft, suggested_marks({}, 0), false);
  write_file(exercise.lab_folder / exercise.file_name(), read_file(exercise.skeleton()));
  write_file(
      exercise.lab_folder / "README.md",
      fmt::format(
          "# Lab {:02}: {}\n\n{} Edit `{}`, and grade it with `./grade --exercise {}`.\n\n{}",
          number, exercise.name, draft.task, exercise.file_name(), exercise.name, draft.contract));
  const Timing reference =
      judge_right_file(exercise, exercise.reference(), options.reference, options).timings.front();
  double slow_ratio = 0;
  if (!options.slow.empty()) {
    const fs::path rung = exercise.ladder() / kSlowRung;
    write_file(drafted.path() / exercise.file_name(), read_user_text(options.slow));
    slow_ratio =
        judge_right_file(exercise, drafted.path() / exercise.file_name(), options.slow, options)
            .timings.front()
            .ratio.median;
    write_file(rung,
               fmt::format("// expect: {}\n{}", is_slow_enough(slow_ratio) ? "slow" : "correct",
                           read_user_text(options.slow)));
  }
  const TimedCase marks = suggested_marks({}, slow_ratio);
  write_manifest(draft, marks, is_slow_enough(slow_ratio));
  draft.guesses.push_back(fmt::format(
      "Speed gets all its points up to {}x the reference's time, and none from {}x. {}", marks.pass,
      marks.zero,
      options.slow.empty()
          ? "These are the usual marks, since no --slow solution was given."
          : fmt::format(
                "The slow solution takes {:.2f}x{}.", slow_ratio,
                is_slow_enough(slow_ratio) ? "" : ", so its lesson does not show and it passes")));
  draft.guesses.emplace_back("It is worth 6 points for correctness and 4 for speed.");
  add_to_course(drafted.path(), options.course);

  const fs::path folder = options.course / "labs" / exercise.lab_folder.filename();
  print_paragraph(
      fmt::format("Made {}. The reference passes every check, and takes {} (modelled) with {}. "
                  "These are guesses, which you can change in lab.yaml:",
                  folder.string(), format_duration(reference.yours), reference.size));
  for (const std::string& guess : draft.guesses) print_paragraph("- " + guess);
  print_paragraph(
      fmt::format("Next: say what the task is in skeleton/{} and README.md there. Then run:",
                  exercise.file_name()));
  fmt::print("  grader verify --labs {} --lab {}\n", printable(shell_word(options.course)), number);
  return kExitGraded;
}

}  // namespace warplab
