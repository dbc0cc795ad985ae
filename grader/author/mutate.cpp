#include "grader/author/mutate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "grader/author/mutation.hpp"
#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/job/pattern.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

struct Mutant {
  fs::path original;
  Mutation mutation;
};

// One of each kind comes before a second of any, since most places are bounds.
std::vector<Mutation> sample_of(const std::string& source, std::size_t count, std::uint64_t seed) {
  std::vector<Mutation> all = mutations_of(source);
  const std::uint64_t salt = fingerprint(source) + scramble(seed);
  std::ranges::sort(all, {}, [&](const Mutation& mutation) {
    return scramble(salt + fingerprint(mutation.text) + static_cast<std::uint64_t>(mutation.line));
  });
  std::map<std::string, int> earlier_of_kind;
  std::multimap<int, Mutation> by_turn;
  for (const Mutation& mutation : all) by_turn.emplace(earlier_of_kind[mutation.kind]++, mutation);
  std::vector<Mutation> sample;
  for (const auto& [turn, mutation] : by_turn) {
    if (sample.size() < count) sample.push_back(mutation);
  }
  return sample;
}

std::vector<fs::path> right_solutions_of(const Exercise& exercise) {
  std::vector<fs::path> files = sorted_entries(exercise.ladder());
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".cu"; });
  files.insert(files.begin(), exercise.reference());
  return files;
}

std::string fate_of(const Judgement& judgement) {
  if (judgement.progress == Progress::compile_error) return "uncompiled";
  if (judgement.is_wrong()) return "caught";
  return judgement.is_right() ? "survived" : "unfinished";
}

using Solutions = std::vector<std::pair<const Exercise*, fs::path>>;

// Calls `tell` for one mutant at a time, and returns how many had each fate.
std::map<std::string, int> grade_mutants(
    const Solutions& solutions, Request shared, std::size_t per_file,
    const std::function<void(const Mutant&, const std::string& fate)>& tell) {
  shared.is_experiment = true;
  shared.is_course_file = false;
  const TemporaryFolder folder;
  shared.library_folder = folder.path();  // so that the kernel cache does not fill with mutants
  std::vector<Mutant> mutants;
  std::vector<Task> tasks;
  for (const auto& [exercise, original] : solutions) {
    const std::string source = read_user_text(original);
    for (const Mutation& mutation : sample_of(source, per_file, shared.seed)) {
      const fs::path file = folder.path() / std::to_string(tasks.size()) / exercise->file_name();
      write_file(file, with_mutation(source, mutation));
      mutants.push_back({original.lexically_relative(installation().course), mutation});
      tasks.push_back(make_task(*exercise, file, shared));
    }
  }
  std::mutex printing;
  std::map<std::string, int> fates;
  run_tasks(tasks, [&](std::size_t i, const Judgement& judgement) {
    const std::lock_guard lock(printing);
    ++fates[fate_of(judgement)];
    tell(mutants[i], fate_of(judgement));
    std::fflush(stdout);
  });
  return fates;
}

void print_mutant(const Mutant& mutant, const std::string& fate) {
  const auto& [original, mutation] = mutant;
  fmt::print("{}\t{}\t{}:{}\t{}\n", fate, mutation.kind, printable(original.string()),
             mutation.line,
             printable(mutation.text.substr(mutation.text.find_first_not_of(" \t"))));
}

}  // namespace

int mutate(const Selection& selection, std::size_t per_file) {
  const std::vector<Exercise> exercises = select_exercises(load_labs(selection), selection);
  require_solutions(exercises.front(), "`grader mutate`");
  const Request shared = request_for(selection);
  Solutions solutions;
  for (const Exercise& exercise : exercises) {
    for (const fs::path& file : right_solutions_of(exercise))
      solutions.emplace_back(&exercise, file);
  }
  std::map<std::string, int> fates = grade_mutants(solutions, shared, per_file, print_mutant);
  fmt::print("Seed {}: {} caught, {} survived, {} unfinished, {} uncompiled\n", shared.seed,
             fates["caught"], fates["survived"], fates["unfinished"], fates["uncompiled"]);
  return kExitGraded;
}

void report_strength(const Exercise& exercise, const Request& shared, std::size_t count) {
  std::map<std::string, int> fates =
      grade_mutants({{&exercise, exercise.reference()}}, shared, count,
                    [](const Mutant& mutant, const std::string& fate) {
                      if (fate == "survived" || fate == "unfinished") print_mutant(mutant, fate);
                    });
  const int missed = fates["survived"] + fates["unfinished"];
  if (fates["caught"] + missed == 0)
    return fmt::print(
        "{}: the reference has no place for a mistake of the kinds that `grader mutate` makes.\n",
        exercise.id());
  fmt::print("{}: the tests caught {} of {} mistakes that were put into the reference.{}\n",
             exercise.id(), fates["caught"], fates["caught"] + missed,
             missed > 0 ? " The others are above. Some such changes are still right; for any that "
                          "is not, add a size or a run that shows it."
                        : "");
}

}  // namespace warplab
