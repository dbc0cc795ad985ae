#include "harness/judge/recipes.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/support/errors.hpp"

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
