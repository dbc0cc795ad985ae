#include "grader/grading/intake/staging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/grading/intake/archive.hpp"
#include "grader/grading/intake/choice.hpp"
#include "grader/grading/intake/file_names.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostFlags = 20;

// Replaces each archive by what it holds, as if it were a folder.
void open_archives(std::vector<Upload>& uploads, const IntakeLimits& limits, ReadBudget budget,
                   int nesting, std::optional<TemporaryFolder>& scratch) {
  for (std::size_t next = 0; next < uploads.size(); ++nesting) {
    for (const std::size_t end = uploads.size(); next < end; ++next) {
      if (uploads[next].item.kind != Item::Kind::archive) continue;
      const Upload outer = uploads[next];
      if (!scratch) scratch.emplace();
      try {
        if (nesting >= limits.nesting) throw Unreadable("is nested deeper than the limit allows");
        for (Item& item : list_archive(outer.item.location, budget, limits.student.bytes,
                                       scratch->path() / std::to_string(next))) {
          item.path = outer.item.path + '/' + item.path;
          uploads.push_back({std::move(item), outer.attempt, outer.number});
        }
      } catch (const Unreadable& error) {
        uploads[next].item.kind = Item::Kind::refused;
        uploads[next].item.problem = error.what();
      }
    }
  }
}

bool is_for_another_lab(const Item& item, const Intake& intake, const ExerciseNames& course) {
  const auto is_meant = [&](const Exercise& exercise) {
    return course.match(item.path, exercise) != ExerciseNames::Match::none;
  };
  return !course.exercise_named_by(last_part(item.path)).empty() &&
         std::none_of(intake.exercises.begin(), intake.exercises.end(), is_meant);
}

// Where work that was not found may be.
void flag_passed_over(const std::vector<Upload>& uploads, const std::vector<const Upload*>& graded,
                      const ExerciseNames& course, bool lacks_file,
                      std::vector<std::string>& flags) {
  bool has_named_folder = false;
  for (const Upload& upload : uploads) {
    const Item& item = upload.item;
    if (std::ranges::count(graded, &upload) > 0) continue;
    if (item.kind == Item::Kind::source && course.exercise_named_by(last_part(item.path)).empty()) {
      flags.push_back(fmt::format("{} has no exercise's name, and was not graded.", item.path));
    } else if (item.kind == Item::Kind::course_folder && lacks_file && !has_named_folder) {
      flags.push_back(
          fmt::format("An exercise has no file, and none is ever taken from {}/.", item.path));
      has_named_folder = true;
    }
  }
}

void tidy_flags(std::vector<std::string>& flags) {
  if (flags.size() > kMostFlags) {
    const std::size_t more = flags.size() - kMostFlags;
    flags.resize(kMostFlags);
    flags.push_back(fmt::format("There are {} more flags.", more));
  }
  for (std::string& flag : flags) flag = replace_all(printable(flag), "\n", "?");
}

// If none has the exercise's name, the one that defines its function. Otherwise it notes any doubt.
std::optional<Choice> find_file(const std::vector<Upload>& uploads, const Exercise& exercise,
                                const ExerciseNames& course, Submission& submission) {
  std::optional<Choice> named = choose_file(uploads, exercise, course);
  if (named && named->is_edited) return named;
  std::vector<Choice> defining = choose_by_function(uploads, exercise, course);
  if (defining.size() == 1) return std::move(defining.front());
  std::string doubt;
  if (!defining.empty()) {
    doubt = fmt::format("{} and {} could both be {}.", defining[0].upload->item.path,
                        defining[1].upload->item.path, exercise.file_name());
  } else if (const Upload* stray = named ? nullptr : find_stray_work(uploads, course)) {
    doubt = fmt::format("There is no {}, and {} may be meant for it, but lacks its function.",
                        exercise.file_name(), stray->item.path);
  }
  if (doubt.empty()) return named;
  submission.doubts[exercise.id()] = replace_all(printable(doubt), "\n", "?");
  return std::nullopt;
}

// As when a download lies in a folder among students' own.
bool holds_several_students(const std::vector<Upload>& uploads) {
  std::set<std::string> students;
  for (const Upload& upload : uploads) {
    const std::vector<std::string_view> parts = split_at(upload.item.path, '/');
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const auto named =
          parse_platform_name(parts[i], i + 1 < parts.size() || upload.item.is_folder());
      if (named && upload.item.may_hold_work())
        students.insert(named->student.name + '/' + named->student.id);
    }
  }
  return students.size() > 1;
}

Submission stage_uploads(const HandIn& hand_in, const Intake& intake, const ExerciseNames& course,
                         const fs::path& folder) {
  const std::vector<Upload>& uploads = hand_in.uploads;
  Submission submission{.student = hand_in.student, .is_late = hand_in.is_late};
  for (const Upload& upload : uploads) {
    submission.attempt = std::max(submission.attempt, upload.attempt);
    submission.upload = std::max(submission.upload, upload.number);
  }
  std::vector<std::string>& flags = submission.flags;
  if (hand_in.student.platform == Platform::none && holds_several_students(uploads)) {
    flags.emplace_back(
        "This holds several students' work. If it is a download, name it by itself.");
    submission.is_unreadable = true;
    return submission;
  }
  std::vector<const Upload*> edited;
  for (const Exercise& exercise : intake.exercises) {
    const std::optional<Choice> choice = find_file(uploads, exercise, course, submission);
    if (!choice) continue;
    const fs::path copy = folder / exercise.lab / exercise.file_name();
    write_file(copy, choice->text);
    submission.files[exercise.id()] = copy;
    flags.insert(flags.end(), choice->flags.begin(), choice->flags.end());
    if (!choice->is_edited) continue;
    edited.push_back(choice->upload);
    submission.edited.insert(exercise.id());
  }

  const bool lacks_work = edited.size() < intake.exercises.size();
  const bool lacks_file = submission.files.size() < intake.exercises.size();
  for (const Upload& upload : uploads) {
    const Item& item = upload.item;
    if (item.kind != Item::Kind::refused || is_for_another_lab(item, intake, course)) continue;
    flags.push_back(fmt::format("{} {}.", item.path, item.problem));
    const auto is_older = [&](const Upload* chosen) { return chosen->attempt < upload.attempt; };
    // A stray link in a checkout, as in a Python environment, must not hold up the score.
    const bool is_stray = kind_of_file(last_part(item.path)) == Item::Kind::other;
    if ((is_stray ? lacks_file : lacks_work) ||
        std::any_of(edited.begin(), edited.end(), is_older)) {
      submission.is_unreadable = true;
    }
  }
  if (hand_in.is_part_of_one)
    flags.emplace_back("This is named like a lab or an exercise, not a student.");
  if (submission.files.empty() && !submission.is_unreadable) {
    flags.emplace_back(kNoExerciseFile);
  }
  if (lacks_work) flag_passed_over(uploads, edited, course, lacks_file, flags);
  tidy_flags(flags);
  return submission;
}

}  // namespace

Submission stage_hand_in(HandIn hand_in, const Intake& intake, const ExerciseNames& course,
                         const fs::path& folder, ReadBudget budget, int nesting) {
  std::optional<TemporaryFolder> scratch;
  open_archives(hand_in.uploads, intake.limits, budget, nesting, scratch);
  Submission submission = stage_uploads(hand_in, intake, course, folder);
  for (std::string latest = submission.attempt; !latest.empty();) {
    std::erase_if(hand_in.uploads, [&](const Upload& upload) { return upload.attempt == latest; });
    if (hand_in.uploads.empty()) break;
    latest = submission.earlier
                 .insert(submission.earlier.begin(),
                         stage_uploads(hand_in, intake, course, folder / latest))
                 ->attempt;
  }
  return submission;
}

}  // namespace warplab
