#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "grader/grading/runner.hpp"
#include "grader/report/next_exercise.hpp"
#include "grader/report/sheet.hpp"
#include "grader/report/sheet_wording.hpp"
#include "grader/report/terminal.hpp"
#include "grader/study/own_files.hpp"
#include "grader/study/study.hpp"
#include "grader/study/working_copy.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// Polled, because WSL drops file events. Contents are compared, because its dates can be coarse.
constexpr std::chrono::milliseconds kPollInterval{100};

// Nothing while an editor has the file half replaced.
std::optional<std::string> look_at(const Exercise& exercise) {
  const fs::path file = working_file(exercise);
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  if (missing || size == 0) return std::nullopt;
  try {
    return size > kLargestUserFile ? std::to_string(size) : read_file(file);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

struct Watched {
  Exercise exercise;
  std::optional<std::string> graded;
  std::optional<std::string> last_seen;
  bool is_open;  // not started, or last seen to fail

  // Only once it has stayed the same for a poll, since a save can come in pieces.
  bool was_saved() {
    const std::optional<std::string> before = std::exchange(last_seen, look_at(exercise));
    if (!last_seen || last_seen != before || last_seen == graded) return false;
    graded = last_seen;
    return true;
  }
};

void point_to_next(const std::vector<Watched>& files, std::size_t first) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Watched& file = files[(first + i) % files.size()];
    if (!file.is_open) continue;
    return print_paragraph("Next: " + introduce(file.exercise));
  }
  print_paragraph("Next: every exercise here has been started. Run ./grade for your whole score.");
}

// Starting a card and timing on it takes seconds, so the simulator's verdict is shown meanwhile.
Result grade_saved(const Exercise& exercise, const Request& shared) {
  if (!shared.machine.card) return grade_working_copy(exercise, shared, EarlyVerdicts::shown);
  Request without_card = shared;
  without_card.machine.card.reset();
  Result modelled = grade_working_copy(exercise, without_card, EarlyVerdicts::shown);
  if (modelled.status == Status::wrong || modelled.status == Status::compile_error) return modelled;
  if (modelled.judgement.is_timed()) {
    print_paragraph(fmt::format("On the simulator: {}. The card decides.", verdict_of(modelled)));
  }
  return grade_working_copy(exercise, shared);
}

// Builds and models what the sheet compares with, so that a save waits for its own file only.
void prepare_comparisons(const std::stop_token& stop, const std::vector<Exercise>& exercises,
                         const Machine& machine) {
  for (const Exercise& exercise : exercises) {
    if (stop.stop_requested()) return;
    try {
      Judge(exercise, recipe_of(exercise), {.request = {.machine = machine}}).prepare_comparisons();
    } catch (...) {
      continue;  // grading the exercise meets the same fault, and reports it
    }
  }
}

}  // namespace

int watch_files(const Selection& selection) {
  std::vector<Exercise> exercises = select_exercises(load_course(installation().course), selection);
  std::vector<Watched> files;
  for (const Exercise& exercise : exercises) {
    const std::optional<std::string> text = look_at(exercise);
    files.push_back({exercise, text, text, is_untouched(exercise)});
  }
  Request shared = request_for(selection);
  print_paragraph(describe_basis(shared.machine));
  print_paragraph("Watching: save a file in labs/ to grade it. Ctrl-C ends this.");
  point_to_next(files, 0);

  // The student is most likely at the exercise before the first that is not started.
  const auto open =
      std::find_if(files.begin(), files.end(), [](const Watched& file) { return file.is_open; });
  std::rotate(exercises.begin(),
              exercises.begin() + std::max<std::ptrdiff_t>(open - files.begin() - 1, 0),
              exercises.end());
  const std::jthread preparation(prepare_comparisons, exercises, shared.machine);

  while (true) {
    std::this_thread::sleep_for(kPollInterval);
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!files[i].was_saved()) continue;
      const Exercise& exercise = files[i].exercise;
      fmt::print("\n");
      print_paragraph(fmt::format("Grading {}", relative_working_file(exercise).string()));
      if (!selection.seed) shared.seed = fresh_seed();
      const Result result = grade_saved(exercise, shared);
      fmt::print("{}", render_exercise(result, wants_colour(), options_to_repeat(selection, {})));
      files[i].is_open = result.status != Status::passed;
      files[i].is_open ? print_paragraph(fmt::format(
                             "Save it again, or for a hint run: ./grade hint {}", exercise.name))
                       : point_to_next(files, i + 1);
    }
  }
}

}  // namespace warplab
