#include "grader/grading/intake/submissions.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "grader/grading/intake/archive.hpp"
#include "grader/grading/intake/file_names.hpp"
#include "grader/grading/intake/staging.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// A link that the user names is followed, unlike those found inside.
std::vector<Item> list_given(const fs::path& path, const Intake& intake, ReadBudget& budget,
                             const fs::path& scratch) {
  try {
    if (access(path.c_str(), R_OK) != 0) {
      throw Unreadable("cannot be read. Check its name and permissions");
    }
    if (fs::is_directory(path)) {
      return list_folder(path, budget, {intake.ignored, intake.staging, scratch});
    }
    if (!fs::is_regular_file(path)) throw Unreadable("is neither a folder nor a file");
    return list_archive(path, budget, intake.limits.student.bytes, scratch / "given");
  } catch (const Unreadable& error) {
    throw UsageError(
        fmt::format("{} {}. docs/instructors/submissions.md has the forms and the limits.",
                    path.string(), error.what()));
  }
}

// The download may be all that a folder holds. So may one student's archive.
void open_lone_download(std::vector<Item>& items, const Intake& intake, const ExerciseNames& course,
                        ReadBudget& budget, const fs::path& scratch) {
  if (items.size() != 1 || items[0].kind != Item::Kind::archive || platform_name_of(items[0]))
    return;
  try {
    std::vector<Item> inner = unwrap_class(
        list_archive(items[0].location, budget, intake.limits.student.bytes, scratch / "lone"),
        course, "");
    if (looks_like_class(inner, course)) items = std::move(inner);
  } catch (const Unreadable& error) {
    items[0].kind = Item::Kind::refused;
    items[0].problem = error.what();
  }
}

// Whether all the files lie in "students" called labs, 03_reduction or sum.cu.
bool is_one_submission(const std::vector<HandIn>& hand_ins) {
  bool has_part = false;
  for (const HandIn& hand_in : hand_ins) {
    const auto may_hold_work = [](const Upload& upload) { return upload.item.may_hold_work(); };
    if (std::none_of(hand_in.uploads.begin(), hand_in.uploads.end(), may_hold_work)) continue;
    if (!hand_in.is_part_of_one) return false;
    has_part = true;
  }
  return has_part;
}

// Whether these are named by a platform, and are not just the files of a student called `name`.
bool is_download(const std::vector<Item>& items, const std::string& name) {
  const auto letters = [](std::string text) {
    std::erase_if(text, [](unsigned char c) { return std::isalnum(c) == 0; });
    return ascii_lower(text);
  };
  return std::ranges::any_of(items, [&](const Item& item) {
    const std::optional<PlatformName> named = platform_name_of(item);
    return named && !letters(named->student.name).ends_with(letters(name));
  });
}

// By name. Empty unless each folder and archive at the top is a platform's download.
std::map<std::string, std::vector<Item>> downloads_among(const std::vector<Item>& items,
                                                         const Intake& intake,
                                                         const ExerciseNames& course,
                                                         ReadBudget& budget,
                                                         const fs::path& scratch) {
  std::map<std::string, std::vector<Item>> downloads;
  for (Item item : items) {
    if (platform_name_of(item)) return {};
    const std::size_t slash = item.path.find('/');
    const std::string top = item.path.substr(0, slash);
    if (slash != std::string::npos) {
      item.path.erase(0, slash + 1);
      downloads[top].push_back(std::move(item));
    } else if (item.may_hold_work()) {
      downloads[top].push_back(std::move(item));
    }
  }
  std::size_t opened = 0;
  for (auto& [name, inner] : downloads) {
    const std::string title(archive_stem(name));
    try {
      if (inner.size() == 1 && inner[0].kind == Item::Kind::archive && inner[0].path == name) {
        inner = list_archive(inner[0].location, budget, intake.limits.student.bytes,
                             scratch / fmt::format("download{}", opened++));
      }
    } catch (const Unreadable&) {
      return {};
    }
    inner = unwrap_class(std::move(inner), course, title);
    if (!is_download(inner, title)) return {};
  }
  return downloads;
}

std::vector<Submission> read_download(const fs::path& path, std::vector<Item> items,
                                      const Intake& intake, const ExerciseNames& course,
                                      const fs::path& staging) {
  std::vector<HandIn> hand_ins = split_by_student(std::move(items), course);
  if (is_one_submission(hand_ins)) {
    throw UsageError(fmt::format("{0} looks like one student's work. Run: grader --submission {0}",
                                 path.string()));
  }
  if (hand_ins.empty()) {
    throw UsageError(fmt::format(
        "{} holds no submissions. Name a platform's download, or a folder that has a folder or an "
        "archive for each student.",
        path.string()));
  }

  std::vector<Submission> submissions(hand_ins.size());
  for_each_in_parallel(hand_ins.size(), [&](std::size_t i) {
    submissions[i] = stage_hand_in(std::move(hand_ins[i]), intake, course,
                                   staging / std::to_string(i), intake.limits.student, 0);
  });
  return submissions;
}

}  // namespace

std::vector<Submission> read_class(const fs::path& path, const Intake& intake) {
  const ExerciseNames course(intake.exercises);
  const TemporaryFolder scratch;
  ReadBudget budget = intake.limits.whole_class;
  std::vector<Item> items = list_given(path, intake, budget, scratch.path());
  items =
      unwrap_class(std::move(items), course, std::string(archive_stem(path.filename().string())));
  open_lone_download(items, intake, course, budget, scratch.path());
  auto downloads = downloads_among(items, intake, course, budget, scratch.path());
  if (downloads.empty())
    return read_download(path, std::move(items), intake, course, intake.staging);
  std::vector<Submission> all;
  for (auto& [name, inner] : downloads) {
    for (Submission& submission : read_download(path / name, std::move(inner), intake, course,
                                                intake.staging / std::to_string(all.size()))) {
      submission.download = name;
      all.push_back(std::move(submission));
    }
  }
  return all;
}

Submission read_submission(const fs::path& path, const Intake& intake) {
  const ExerciseNames course(intake.exercises);
  const TemporaryFolder scratch;
  ReadBudget budget = intake.limits.student;
  const std::string name = decode_unless_utf8(
      (fs::absolute(path).lexically_normal() / "").parent_path().filename(), "CP437");
  std::error_code missing;
  const bool is_file = fs::is_regular_file(path, missing);
  const bool is_source =
      is_file && kind_of_file(name) == Item::Kind::source && access(path.c_str(), R_OK) == 0;

  std::vector<Item> items;
  if (is_source) {
    // Whatever it is called, it can only be meant for the one exercise that was asked for.
    const bool is_implied = intake.exercises.size() == 1 && course.exercise_named_by(name).empty();
    items.push_back({.path = is_implied ? intake.exercises[0].file_name() : name,
                     .kind = Item::Kind::source,
                     .location = path});
  } else {
    items = list_given(path, intake, budget, scratch.path());
  }
  HandIn hand_in{.student = {.name = std::string(archive_stem(name))}};
  for (Item& item : items) {
    const std::optional<PlatformName> named = platform_name_of(item);
    hand_in.add(std::move(item), named);
  }
  return stage_hand_in(std::move(hand_in), intake, course, intake.staging, budget,
                       is_file && !is_source ? 1 : 0);
}

}  // namespace warplab
