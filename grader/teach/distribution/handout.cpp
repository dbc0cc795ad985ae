#include "grader/teach/distribution/handout.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/selection.hpp"
#include "grader/teach/distribution/course_files.hpp"
#include "grader/teach/distribution/page_fitting.hpp"
#include "harness/compile/compiled_solution.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/cards.hpp"
#include "harness/course/installation.hpp"
#include "harness/judge/program_runs.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

FileSet compiled_files(const fs::path& course, const std::vector<Exercise>& exercises,
                       const sim::Card& card) {
  std::vector<std::pair<const Exercise*, fs::path>> solutions;
  for (const Exercise& exercise : exercises) {
    for (const fs::path& file : compared_solutions(exercise)) {
      solutions.emplace_back(&exercise, file);
    }
  }
  FileSet files;
  std::mutex adding;
  fmt::print(stderr, "Compiling {} solutions.\n", solutions.size());
  for_each_in_parallel(solutions.size(), [&](std::size_t i) {
    const auto& [exercise, source] = solutions[i];
    const auto compiled = exercise->program ? handed_out_runs(*exercise, source, card)
                                            : compile_solution(*exercise, source);
    const std::lock_guard lock(adding);
    for (const auto& [path, text] : compiled) files[path.lexically_relative(course)] = {text};
  });
  return files;
}

// The programs of this very installation, without its copy of the course.
FileSet prebuilt_files() {
  const Installation& ours = installation();
  if (!fs::exists(ours.bundled_libraries())) {
    throw UsageError(
        "--prebuilt copies this grader's own programs, which run only on machines like this one. "
        "Run scripts/archive, unpack the archive, and make the handout with the grader in it.");
  }
  const fs::path folder =
      fs::path(kPrebuiltFolder) / fmt::format("cuda{}-{}", ours.cuda_major, kOwnProcessor);
  FileSet files;
  for (const char* part : {"bin", "include", "lib"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(ours.build / part)) {
      if (entry.is_regular_file())
        files[folder / entry.path().lexically_relative(ours.build)] = {
            read_file(entry), entry.path().parent_path() == ours.programs()};
    }
  }
  return files;
}

}  // namespace

std::vector<Lab> labs_to_distribute(const Selection& selection, const std::string& command) {
  std::vector<Lab> labs = load_labs(selection);
  std::set<fs::path> chosen;
  for (const Exercise& exercise : select_exercises(labs, selection)) {
    require_solutions(exercise, command);
    chosen.insert(exercise.lab_folder);
  }
  std::erase_if(labs,
                [&](const Lab& lab) { return !chosen.contains(lab.exercises[0].lab_folder); });
  return labs;
}

FileSet term_files(const Selection& selection, const std::vector<Lab>& labs) {
  if (selection.course_file.empty()) return {};
  return {{kHandedOutTerms, {read_course_file(selection).terms_for(labs)}}};
}

FileSet handout_sources(const fs::path& course, const std::vector<Lab>& labs) {
  FileSet files = tool_files(course);
  files.merge(student_docs(course));
  for (const Lab& lab : labs) files.merge(lab_files(lab));
  files["README.md"] = {front_page(template_text(course, "students_readme.md.in"), labs)};
  fit_pages(files);
  return files;
}

int write_handout(const HandoutOptions& options, const Selection& selection) {
  const fs::path& folder = options.folder;
  const std::vector<Lab> labs = labs_to_distribute(selection, "`grader handout`");
  check_new_folder(folder);
  const fs::path& source = installation().source;
  const std::vector<Exercise> exercises = select_exercises(labs, {.includes_electives = true});
  FileSet files = handout_sources(source, labs);
  if (options.is_prebuilt) files.merge(prebuilt_files());
  if (installation().cross_compiler.empty()) {
    fmt::print(stderr,
               "grader: note: the handout will not grade speed on an {0} processor, since "
               "{0}-linux-gnu-g++ is not installed here.\n",
               kOtherProcessor);
  }
  for (const std::string& link : dead_links(files)) {
    fmt::print(stderr,
               "grader: note: {}, which students will lack. docs/instructors/distributing.md shows "
               "how to mark such a part.\n",
               printable(link));
  }
  files["AGENTS.md"] = {template_text(source, "agents.md.in")};
  files.merge(term_files(selection, labs));
  const std::string card = read_course_file(selection).card;
  files.merge(compiled_files(installation().course, exercises,
                             card.empty() ? sim::default_card() : load_card(card)));
  write_new_folder(folder, files);
  fmt::print("Wrote the students' copy to {}. They start with its README.md.\n",
             printable(folder.string()));
  return kExitGraded;
}

}  // namespace warplab
