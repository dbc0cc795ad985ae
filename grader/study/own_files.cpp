#include "grader/study/own_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/study/working_copy.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// The file in one of the three usual places, even through a link: this is the user's own folder.
// Whoever grades it can settle a doubt at once, so no rule chooses between two that differ.
fs::path file_in_usual_place(const fs::path& folder, const Exercise& exercise) {
  const fs::path lab = exercise.lab_folder.filename();
  fs::path found;
  for (const fs::path& place : {folder / "labs" / lab, folder / lab, folder}) {
    const fs::path file = place / exercise.file_name();
    std::error_code missing;
    if (!fs::is_regular_file(file, missing)) continue;
    if (!found.empty() && read_user_text(found) != read_user_text(file)) {
      throw UsageError(fmt::format("{} and {} differ. Remove the one that is not to be graded.",
                                   found.string(), file.string()));
    }
    found = file;
  }
  return found;
}

bool is_source_file(const fs::path& name) {
  std::error_code missing;
  return name.extension() == ".cu" && fs::is_regular_file(name, missing);
}

}  // namespace

Submission take_submission(const fs::path& path, const Intake& intake) {
  Submission submission = read_submission(path, intake);
  for (const Exercise& exercise : intake.exercises) {
    const fs::path usual = file_in_usual_place(fs::absolute(path), exercise);
    if (usual.empty() || !submission.files.try_emplace(exercise.id(), usual).second) continue;
    std::erase_if(submission.flags, [](const std::string& flag) {
      return flag.ends_with("links are not followed.") || flag.starts_with("No exercise file");
    });
  }
  for (const std::string& flag : submission.flags) fmt::print(stderr, "grader: note: {}\n", flag);
  for (const auto& [id, doubt] : submission.doubts) fmt::print(stderr, "grader: note: {}\n", doubt);
  if (submission.files.empty()) {
    const Exercise& first = intake.exercises.front();
    throw UsageError(fmt::format("{} holds no exercise file. Name the folder that has {} or {}.",
                                 path.string(), first.file_name(),
                                 (first.lab_folder.filename() / first.file_name()).string()));
  }
  return submission;
}

Sandbox sandbox_for(const Selection& selection, const fs::path& submission,
                    const fs::path& staging) {
  if (submission.empty() || selection.has_no_sandbox) return {};
  return choose_sandbox("auto", {submission, staging, selection.course_file});
}

std::vector<std::string> options_to_repeat(const Selection& selection, const fs::path& submission) {
  std::vector<std::string> options;
  if (!selection.labs_folder.empty())
    options.push_back("--labs " + shell_word(selection.labs_folder));
  if (!submission.empty()) options.push_back("--submission " + shell_word(submission));
  if (selection.has_no_sandbox) options.emplace_back("--no-sandbox");
  if (!selection.card.empty()) options.push_back("--card " + shell_word(selection.card));
  if (selection.backend != "auto") options.push_back("--backend " + selection.backend);
  return options;
}

bool Subject::is_program() const {
  if (is_source_file(name)) return mentions(read_user_text(name), "main");
  // A file with no ending counts only as a path, since a program may be called like an exercise.
  std::error_code missing;
  return fs::is_regular_file(name, missing) && name.find_first_of("./") != std::string::npos;
}

OwnExercise::OwnExercise(const Subject& subject, Selection selection) {
  if (subject.is_program())
    throw UsageError(fmt::format("{0} is a whole program. Run: ./grade sim {0}", subject.name));
  selection.exercise = subject.name;
  try {
    exercise = named_exercise(load_course(installation().course), selection);
  } catch (const UsageError&) {
    if (!subject.name.ends_with(".cu")) throw;
    throw UsageError(fmt::format(
        is_source_file(subject.name)
            ? fmt::runtime("{0} has no main, and no exercise has its name. Name the exercise, and "
                           "add --submission {0}")
            : fmt::runtime("there is no file {0}. Name an exercise, or a .cu file that exists."),
        subject.name));
  }
  if (!subject.submission.empty()) {
    file = take_submission(subject.submission, {.exercises = {exercise}, .staging = staging.path()})
               .file_of(exercise);
  } else {
    file = is_source_file(subject.name) ? fs::path(subject.name) : working_file(exercise);
  }
  if (!fs::exists(file)) {
    throw UsageError(fmt::format("{} is missing. `./grade reset {}` brings back the skeleton.",
                                 file.string(), exercise.name));
  }
  sandbox = sandbox_for(selection, subject.submission, staging.path());
}

Request OwnExercise::request_for(const Selection& selection) const {
  Request request = warplab::request_for(selection);
  request.sandbox = sandbox;
  request.is_experiment = true;
  return request;
}

fs::path OwnExercise::library_folder() const {
  return sandbox.kind == SandboxKind::none ? fs::path() : libraries.path();
}

}  // namespace warplab
