#include "grader/teach/classroom/class_settings.hpp"

#include <fmt/format.h>

#include "grader/teach/distribution/file_set.hpp"
#include "harness/course/cards.hpp"
#include "harness/support/errors.hpp"

namespace warplab {

void check_results_folder(const ClassOptions& options) {
  const fs::path& out = options.out;
  if (fs::exists(out) && !fs::is_directory(out)) {
    throw UsageError(fmt::format("{} is a file. Name a folder with --out.", out.string()));
  }
  for (const fs::path& input : options.inputs) {
    if (is_inside(input, out) && fs::is_directory(input) &&
        (is_inside(out, input) || is_inside(input, out / "students")))
      throw UsageError(
          "the results would land among the submissions. Name another folder with --out.");
  }
  for (const char* name : {"grades.csv", "gradebook.csv", "summary.txt", "index.html",
                           "lecture.html", "students", "feedback", "history"}) {
    // In this order, since a shard that runs beside us writes the settings first.
    if (!fs::exists(out / name) || fs::exists(out / kClassFile)) continue;
    throw UsageError(
        fmt::format("{} is not from an earlier run, and would be replaced. Name a new "
                    "folder with --out.",
                    (out / name).string()));
  }
  if (!options.code_export.empty()) check_new_folder(options.code_export);
  if (!options.gradebook.file.empty() && is_inside(options.gradebook.file, out / "gradebook.csv")) {
    throw UsageError(fmt::format("{} is where the filled gradebook goes. Name the export itself.",
                                 options.gradebook.file.string()));
  }
}

void create_results_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    throw UsageError(fmt::format("cannot create {}: {}. Name another folder with --out.",
                                 folder.string(), error.message()));
  }
}

Machine machine_for(const ClassSettings& settings, const Selection& selection) {
  const auto require = [](bool agrees, const std::string& fixed) {
    if (agrees) return;
    throw UsageError(
        fmt::format("this class is being graded {}, and all of a class shares that. Keep to it, "
                    "or name another folder with --out.",
                    fixed));
  };
  const Backend wanted = parse_backend(selection.backend);
  const Machine& fixed = settings.machine;
  require(selection.seed.value_or(settings.seed) == settings.seed,
          fmt::format("with seed {}", settings.seed));
  require(selection.card.empty() || load_card(selection.card).name == fixed.model.name,
          "with a model of the " + fixed.model.name);
  require(wanted != (fixed.card ? Backend::simulator : Backend::gpu),
          fixed.card ? "on the " + fixed.card->name : "on the simulator");
  if (!fixed.card) return fixed;
  Machine machine = find_machine(Backend::gpu, selection.card);
  require(machine.card->name == fixed.card->name, "on the " + fixed.card->name);
  return machine;
}

}  // namespace warplab
