#include "grader/grading/intake/exercise_names.hpp"

#include <algorithm>

#include "grader/grading/intake/file_names.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {

ExerciseNames::ExerciseNames(const std::vector<Exercise>& exercises) {
  const auto note = [&](const fs::path& lab, const std::string& name) {
    names_by_lab_[ascii_lower(lab.filename().string())].insert(ascii_lower(name));
    names_.insert(ascii_lower(name));
  };
  for (const Exercise& exercise : exercises) {
    note(exercise.lab_folder, exercise.name);
    skeletons_[exercise.id()] =
        fs::exists(exercise.skeleton()) ? read_user_text(exercise.skeleton()) : "";
  }
  for (const Exercise& exercise : exercises) {
    if (!exercise.function) continue;
    const Signature& signature = exercise.function->signature;
    functions_.emplace(ascii_lower(exercise.name), functions_defined_in(signature.text + "{}"));
  }
  if (exercises.empty()) return;
  for (const fs::path& lab : sorted_entries(exercises.front().lab_folder.parent_path())) {
    for (const fs::path& file : sorted_entries(lab / "skeleton")) {
      note(lab, file.stem());
      const fs::path entry = lab / "tests" / (file.stem().string() + "_entry.cpp");
      if (!fs::exists(entry)) continue;
      std::vector<std::string> functions = functions_defined_in(read_file(file));
      std::erase_if(functions, [calls = read_file(entry)](const std::string& function) {
        return !mentions(calls, function.substr(0, function.find('/')));
      });
      if (!functions.empty()) functions_.emplace(ascii_lower(file.stem().string()), functions);
    }
  }
}

std::set<std::string> ExerciseNames::exercises_defined_by(std::string_view text) const {
  const std::vector<std::string> defined = functions_defined_in(text);
  const auto is_defined = [&](const std::string& name) {
    return std::ranges::count(defined, name) > 0;
  };
  std::set<std::string> exercises;
  for (const auto& [name, functions] : functions_) {
    if (std::ranges::all_of(functions, is_defined)) exercises.insert(name);
  }
  return exercises;
}

ExerciseNames::Match ExerciseNames::match(std::string_view path, const Exercise& exercise) const {
  const std::string name = ascii_lower(exercise.name);
  if (exercise_named_by(last_part(path)) != name) return Match::none;
  // Two labs may each have an exercise of this name.
  const auto lab = names_by_lab_.find(parent_name(path));
  if (lab != names_by_lab_.end() && lab->second.contains(name) &&
      lab->first != ascii_lower(exercise.lab_folder.filename().string())) {
    return Match::none;
  }
  return parse_source_name(last_part(path)).stem == name ? Match::exact : Match::similar;
}

std::string ExerciseNames::exercise_named_by(std::string_view file_name) const {
  std::string stem = parse_source_name(file_name).stem;
  if (names_.contains(stem)) return stem;
  if (has_word(stem, "reference") || has_word(stem, "skeleton")) return "";
  std::replace_if(
      stem.begin(), stem.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  std::vector<std::string> found;
  std::copy_if(names_.begin(), names_.end(), std::back_inserter(found),
               [&](const std::string& name) { return has_word(stem, name); });
  // One exercise's name may be a part of another's.
  for (const std::string& name : found) {
    const auto is_part = [&](const std::string& other) { return has_word(name, other); };
    if (std::all_of(found.begin(), found.end(), is_part)) return name;
  }
  return "";
}

bool ExerciseNames::is_top_of_submission(std::string_view name) const {
  const std::string lower = ascii_lower(name);
  return lower == "labs" || names_by_lab_.contains(lower) ||
         names_.contains(parse_source_name(name).stem);
}

bool ExerciseNames::is_untouched(std::string_view text, const Exercise& exercise) const {
  const std::string& skeleton = skeletons_.at(exercise.id());
  return text == skeleton || is_same_code(text, skeleton) || is_same_code(text, "");
}

std::string parent_name(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "" : ascii_lower(last_part(path.substr(0, slash)));
}

}  // namespace warplab
