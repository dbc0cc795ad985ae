#include "harness/judge/recipes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "build_paths.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

std::map<std::string, JobRecipe (*)()>& declared_recipes() {
  static std::map<std::string, JobRecipe (*)()> recipes;
  return recipes;
}

}  // namespace

std::string exercise_tested_in(const std::filesystem::path& test_file) {
  const std::string stem = test_file.stem();
  const std::string lab_folder = test_file.parent_path().parent_path().filename();
  return fmt::format("lab{}/{}", lab_folder.substr(0, 2), stem.substr(0, stem.rfind("_test")));
}

std::vector<fs::path> test_files(const Exercise& exercise) {
  std::vector<fs::path> files = sorted_entries(exercise.lab_folder / "tests");
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    return name != exercise.name + "_test.cpp" && name != exercise.name + "_entry.cpp" &&
           file.extension() != ".hpp" && file.extension() != ".h" && file.extension() != ".inc";
  });
  return files;
}

bool were_edited_since_the_build(const std::vector<fs::path>& files, const Exercise& exercise) {
  if (installation().is_installed || !is_inside(exercise.lab_folder, build_paths::kCheckout))
    return false;
  std::error_code missing;
  const auto built = std::max(fs::last_write_time(installation().judge(exercise.lab), missing),
                              fs::last_write_time(entry_archive(exercise), missing));
  return std::ranges::any_of(
      files, [&](const fs::path& file) { return fs::last_write_time(file, missing) > built; });
}

bool declare_recipe(const char* test_file, JobRecipe (*recipe)()) {
  declared_recipes()[exercise_tested_in(test_file)] = recipe;
  return true;
}

JobRecipe recipe_of(const Exercise& exercise) {
  const auto found = declared_recipes().find(exercise.id());
  if (found != declared_recipes().end()) return found->second();
  throw MachineFault(
      fmt::format("the grader was built without the tests of {}. Run ./grade{} in warplab's own "
                  "folder to rebuild it.",
                  exercise.id(), exercise.is_elective ? " --all" : ""));
}

}  // namespace warplab
