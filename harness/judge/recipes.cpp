#include "harness/judge/recipes.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <mutex>

#include "harness/compile/lab_code.hpp"
#include "harness/judge/declared_job.hpp"
#include "harness/support/errors.hpp"

namespace warplab {
namespace {

LoadedTests* being_loaded = nullptr;

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): exercise_tests.hpp declares it, for the labs
bool declare_recipe(JobRecipe (*recipe)()) {
  if (being_loaded != nullptr) being_loaded->job = recipe();
  return true;
}

const LoadedTests& load_tests(const Exercise& exercise) {
  const std::filesystem::path file = compiled_tests(exercise);
  static std::mutex loading;
  static auto& loaded =
      *new std::map<std::filesystem::path, LoadedTests>;  // no library is ever unloaded
  const std::lock_guard lock(loading);
  if (loaded.contains(file) || file.empty()) return loaded[file];
  LoadedTests tests;
  being_loaded = &tests;
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  being_loaded = nullptr;
  if (library == nullptr)
    throw MachineFault(fmt::format("the tests of {} do not load: {}", exercise.id(), dlerror()));
  if (void* inputs = dlsym(library, kInputsSymbol))
    tests.inputs = reinterpret_cast<void (*)(Job&)>(inputs);
  tests.oracle = reinterpret_cast<decltype(&warplab_entry)>(dlsym(library, kOracleSymbol));
  if (!tests.job && !exercise.function)
    throw MachineFault(
        fmt::format("{}_test.cpp must call expect_correct with its job.", exercise.name));
  return loaded[file] = std::move(tests);
}

JobRecipe recipe_of(const Exercise& exercise) {
  struct Lazy {
    Exercise exercise;
    std::mutex loading{};
    JobRecipe recipe{};
  };
  return [lazy = std::shared_ptr<Lazy>(new Lazy{exercise})](Job& job) {
    if (const std::lock_guard lock(lazy->loading); !lazy->recipe) {
      const LoadedTests& tests = load_tests(lazy->exercise);
      lazy->recipe = tests.job ? tests.job : declared_recipe(lazy->exercise, tests);
    }
    lazy->recipe(job);
  };
}

}  // namespace warplab
