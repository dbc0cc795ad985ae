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

}  // namespace

int mutate(const Selection& selection, std::size_t per_file) {
  const std::vector<Exercise> exercises = select_exercises(load_labs(selection), selection);
  require_solutions(exercises.front(), "`grader mutate`");
  Request shared = request_for(selection);
  shared.is_experiment = true;

  const TemporaryFolder folder;
  shared.library_folder = folder.path();  // so that the kernel cache does not fill with mutants
  std::vector<Mutant> mutants;
  std::vector<Task> tasks;
  for (const Exercise& exercise : exercises) {
    for (const fs::path& original : right_solutions_of(exercise)) {
      const std::string source = read_user_text(original);
      for (const Mutation& mutation : sample_of(source, per_file, shared.seed)) {
        const fs::path file = folder.path() / std::to_string(tasks.size()) / exercise.file_name();
        write_file(file, with_mutation(source, mutation));
        mutants.push_back({original.lexically_relative(installation().course), mutation});
        tasks.push_back(make_task(exercise, file, shared));
      }
    }
  }

  std::mutex printing;
  std::map<std::string, int> fates;
  run_tasks(tasks, [&](std::size_t i, const Judgement& judgement) {
    const std::lock_guard lock(printing);
    const auto& [original, mutation] = mutants[i];
    ++fates[fate_of(judgement)];
    fmt::print("{}\t{}\t{}:{}\t{}\n", fate_of(judgement), mutation.kind,
               printable(original.string()), mutation.line,
               printable(mutation.text.substr(mutation.text.find_first_not_of(' '))));
    std::fflush(stdout);
  });
  fmt::print("Seed {}: {} caught, {} survived, {} unfinished, {} uncompiled\n", shared.seed,
             fates["caught"], fates["survived"], fates["unfinished"], fates["uncompiled"]);
  return kExitGraded;
}

}  // namespace warplab
