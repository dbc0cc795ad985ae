#include "grader/grading/intake/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/grading/intake/file_names.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// The first criterion on which two files differ decides. Dates play no part: unpacking loses them.
constexpr std::array kCriteria{"is edited",          "is from a later attempt",
                               "is plain text",      "has the exercise's name",
                               "was uploaded later", "is in the lab's folder",
                               "is nearer the top",  "has the higher copy number"};
using Rank = std::array<long long, kCriteria.size()>;

struct Candidate {
  const Upload* upload;
  bool is_edited;
  bool is_exact;
  Rank rank;
};

std::string text_of_upload(const Upload& upload) {
  std::string bytes = read_capped(upload.item);
  return bytes.size() > kLargestUserFile ? std::move(bytes) : clean_text(std::move(bytes));
}

// A copy of a reference is not taken for the student's own, whatever it defines.
bool is_unnamed_source(const Upload& upload, const ExerciseNames& course) {
  const std::string_view name = last_part(upload.item.path);
  return upload.item.kind == Item::Kind::source && course.exercise_named_by(name).empty() &&
         !has_word(ascii_lower(name), "reference") && !has_word(ascii_lower(name), "skeleton");
}

bool is_plain_text(const std::string& text) {
  return text.size() <= kLargestUserFile && text.find('\0') == std::string::npos;
}

long long attempt_as_number(std::string time) {
  std::erase(time, '-');
  return time.empty() ? 0 : std::stoll(time);
}

Candidate assess(const Upload& upload, bool is_exact, const Exercise& exercise,
                 const ExerciseNames& course) {
  const std::string& path = upload.item.path;
  const std::string text = text_of_upload(upload);
  const bool is_edited = !is_plain_text(text) || !course.is_untouched(text, exercise);
  const bool is_in_lab = parent_name(path) == ascii_lower(exercise.lab_folder.filename().string());
  return {&upload,
          is_edited,
          is_exact,
          {is_edited, attempt_as_number(upload.attempt), is_plain_text(text), is_exact,
           upload.number, is_in_lab, -std::count(path.begin(), path.end(), '/'),
           parse_source_name(last_part(path)).copy}};
}

std::string describe_rivalry(const Candidate& best, const Candidate& rival) {
  const auto decider = static_cast<std::size_t>(
      std::mismatch(best.rank.begin(), best.rank.end(), rival.rank.begin()).first -
      best.rank.begin());
  return fmt::format("{} and {} differ. The first was graded, because it {}.",
                     best.upload->item.path, rival.upload->item.path,
                     decider < kCriteria.size() ? kCriteria[decider] : "comes first by name");
}

}  // namespace

std::optional<Choice> choose_file(const std::vector<Upload>& uploads, const Exercise& exercise,
                                  const ExerciseNames& course) {
  std::vector<Candidate> candidates;
  std::string last_attempt;
  for (const Upload& upload : uploads) {
    last_attempt = std::max(last_attempt, upload.attempt);
    if (upload.item.kind != Item::Kind::source) continue;
    const ExerciseNames::Match match = course.match(upload.item.path, exercise);
    if (match == ExerciseNames::Match::none) continue;
    candidates.push_back(assess(upload, match == ExerciseNames::Match::exact, exercise, course));
  }
  if (candidates.empty()) return std::nullopt;
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.rank > b.rank; });

  const Candidate& best = candidates.front();
  const std::string& path = best.upload->item.path;
  Choice choice{best.upload, text_of_upload(*best.upload), best.is_edited};
  if (!best.is_edited) return choice;
  if (choice.text.size() > kLargestUserFile) {
    choice.flags.push_back(fmt::format("{} has more than {} bytes.", path, kLargestUserFile));
  } else if (!is_plain_text(choice.text)) {
    choice.flags.push_back(fmt::format("{} is not plain text.", path));
  }
  if (!best.is_exact) {
    choice.flags.push_back(fmt::format("{} was graded as {}.", path, exercise.file_name()));
  }
  if (best.upload->attempt != last_attempt) {
    choice.flags.push_back(
        fmt::format("The last attempt has no edited {}, so that of {} was graded.",
                    exercise.file_name(), best.upload->attempt));
  }
  const auto rival = std::find_if(candidates.begin() + 1, candidates.end(), [&](const auto& other) {
    return other.is_edited && other.upload->attempt == best.upload->attempt &&
           text_of_upload(*other.upload) != choice.text;
  });
  if (rival != candidates.end()) choice.flags.push_back(describe_rivalry(best, *rival));
  return choice;
}

std::vector<Choice> choose_by_function(const std::vector<Upload>& uploads, const Exercise& exercise,
                                       const ExerciseNames& course) {
  std::vector<Choice> choices;
  for (const Upload& upload : uploads) {
    if (!is_unnamed_source(upload, course)) continue;
    std::string text = text_of_upload(upload);
    if (!is_plain_text(text) || course.is_untouched(text, exercise) ||
        !course.exercises_defined_by(text).contains(ascii_lower(exercise.name)))
      continue;
    if (!choices.empty() && choices[0].upload->attempt > upload.attempt) continue;
    if (!choices.empty() && choices[0].upload->attempt < upload.attempt) choices.clear();
    if (std::ranges::count(choices, text, &Choice::text) > 0) continue;
    choices.push_back({&upload,
                       std::move(text),
                       true,
                       {fmt::format("{} was graded as {}, since it defines that function.",
                                    upload.item.path, exercise.file_name())}});
  }
  return choices;
}

const Upload* find_stray_work(const std::vector<Upload>& uploads, const ExerciseNames& course) {
  const auto stray = std::ranges::find_if(uploads, [&](const Upload& upload) {
    if (!is_unnamed_source(upload, course)) return false;
    const std::string text = text_of_upload(upload);
    return !is_plain_text(text) ||
           (mentions(text, "__global__") && course.exercises_defined_by(text).empty());
  });
  return stray != uploads.end() ? &*stray : nullptr;
}

}  // namespace warplab
