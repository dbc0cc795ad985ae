#include "grader/report/sheet_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/grading/selection.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/report/next_exercise.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr double kLevelWithFastest = 1.02;

bool is_working_copy(const Result& result) {
  return find_work_root() && result.judgement.request.source == working_file(result.exercise);
}

// The advice on such a cause fits the student's code, and a hint may say what is done already.
bool has_tried_cause(const Result& result) { return explanation_of(result).saves_microseconds > 0; }

std::string next_step_for(const Result& result) {
  const Exercise& exercise = result.exercise;
  const bool is_in_labs = is_working_copy(result);
  const std::string file =
      is_in_labs ? relative_working_file(exercise).string() : exercise.file_name();
  const std::string then =
      is_in_labs ? "Then run: ./grade --exercise " + exercise.name : "Then grade it again.";
  switch (result.status) {
    case Status::passed:
      return !is_in_labs || exercise.fastest_rung.empty() ||
                     !std::filesystem::exists(work_root() / "solutions")
                 ? "all passed. See how far below the reference's time you can get."
                 : "all passed. See how much further the ladders in solutions/ go.";
    case Status::not_started:
      return fmt::format("read labs/{}/README.md, and start on {}. {} {}",
                         exercise.lab_folder.filename().string(), exercise.file_name(),
                         exercise.task, then);
    case Status::compile_error:
      return fmt::format("mend the compiler's first error in {}. {}", file, then);
    case Status::wrong:
      return fmt::format("mend the first error shown for {}. {}", file, then);
    case Status::slow:
      // Where hints can be had one by one, the last must not be given away.
      return is_in_labs
                 ? fmt::format("speed up {}. For a hint: ./grade hint {}", file, exercise.name)
                 : fmt::format("speed up {}. {}{}", file,
                               has_tried_cause(result) || exercise.hints.empty()
                                   ? ""
                                   : exercise.hints.back() + ' ',
                               then);
    default:
      return fmt::format("{} is not fully graded: see the reason above, and run this again.",
                         exercise.id());
  }
}

// Broken work comes first, then slow work, then new work, then what the student cannot mend.
int urgency(Status status) {
  if (status == Status::passed) return 0;
  if (status == Status::ungraded) return 1;
  return status == Status::not_started ? 2 : status == Status::slow ? 3 : 4;
}

}  // namespace

std::string describe_basis(const Machine& machine) {
  if (machine.card) return fmt::format("Times are measured on the {}.", machine.card->name);
  return fmt::format("Times are modelled for the {}: {}.", describe_model(machine.model),
                     machine.why_no_card);
}

std::string verdict_of(const Result& result) {
  if (!result.is_final && result.status != Status::ungraded)
    return fmt::format("{}, not final", name_of(result.status));
  return result.inconclusive ? "inconclusive"
                             : replace_all(std::string(name_of(result.status)), "-", " ");
}

std::vector<std::string> doubts_about(const Result& result, std::size_t timed_case) {
  const Timing& timing = result.judgement.timings[timed_case];
  std::vector<std::string> doubts;
  if (!shows_lesson(result.exercise, result.judgement, timed_case)) {
    doubts.push_back(
        fmt::format("On this card the naive version takes {:.2f}x the reference's time, so the "
                    "lesson hardly shows. The pass mark counts from the slower of the two.",
                    timing.naive / timing.reference));
  }
  if (timing.is_estimate)
    doubts.emplace_back("Your time is an estimate from some of the blocks, and earns no points.");
  if (is_too_close_to_call(result.exercise, result.judgement, timed_case)) {
    doubts.push_back(
        fmt::format("Too close to call: a GPU could give {:.2f}x to {:.2f}x, so this counts as "
                    "passed. With a GPU, the measured time decides.",
                    timing.ratio.low, timing.ratio.high));
  }
  return doubts;
}

std::string lesson_of(const Result& result) {
  const Timing& telling = result.judgement.timings[telling_case(result)];
  const std::optional<Takeaway>& takeaway = result.exercise.takeaway;
  const std::string& lesson = result.exercise.lesson;
  if (lesson.empty())
    return takeaway ? fmt::format("Lesson: {}. {}", takeaway->name, takeaway->text) : "";
  const bool has_only_course_times =
      lesson.find("{naive") != std::string::npos && lesson.find("{yours") == std::string::npos;
  return fmt::format(
      "Lesson: {}{}{}", takeaway ? takeaway->name + ". " : "",
      fill_lesson(lesson, telling.yours, telling.reference, telling.naive, telling.size),
      has_only_course_times ? " (Those figures are for the course's own solutions.)" : "");
}

std::string takeaway_of(const Result& result) {
  const std::optional<Takeaway>& takeaway = result.exercise.takeaway;
  if (!takeaway) return lesson_of(result);
  const Timing& telling = result.judgement.timings[telling_case(result)];
  const std::string gain = telling.naive > 0
                               ? fmt::format(" Yours is {:.1f}x as fast as the naive solution.",
                                             telling.naive / telling.yours)
                               : "";
  return fmt::format("Lesson: {}. {}{}", takeaway->name, takeaway->text, gain);
}

std::string distance_to_fastest(const Result& result) {
  const Timing* furthest = nullptr;
  for (const Timing& timing : result.judgement.timings) {
    if (timing.fastest == 0) continue;
    if (furthest == nullptr || timing.yours * furthest->fastest > furthest->yours * timing.fastest)
      furthest = &timing;
  }
  if (furthest == nullptr) return "";
  const double ratio = furthest->yours / furthest->fastest;
  const char* level =
      result.judgement.basis == Basis::measured ? "Yours is level with it, or faster."
      : ratio * kLevelWithFastest < 1           ? "In the model, yours is faster still."
                                      : "The model sees no gap to yours, though a card may.";
  return fmt::format(
      "The fastest solution takes {} ({}){}. {}", format_duration(furthest->fastest),
      name_of(result.judgement.basis),
      result.judgement.timings.size() > 1 ? " with " + furthest->size : "",
      ratio < kLevelWithFastest ? level : fmt::format("Yours takes {:.2f}x as long.", ratio));
}

const Result& most_urgent(const Report& report) {
  return *std::ranges::max_element(report.results, {},
                                   [](const Result& result) { return urgency(result.status); });
}

std::vector<std::string> closer_look(const Result& result,
                                     const std::vector<std::string>& options) {
  if (result.status != Status::wrong && result.status != Status::slow) return {};
  const Judgement& judgement = result.judgement;
  const bool is_slow = result.status == Status::slow;
  std::vector<std::string> words{
      fmt::format("./grade {} {}", is_slow ? "profile" : "run", result.exercise.name)};
  const std::string size = !is_slow ? judgement.findings.at(0).size
                           : judgement.timings.size() > 1
                               ? judgement.timings[telling_case(result)].size
                               : "";
  if (!size.empty()) words.push_back("--size " + shell_word(replace_all(size, " ", "")));
  if (!is_slow && !result.exercise.program)
    words.push_back(fmt::format("--seed {}", judgement.request.seed));
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::string next_step(const Report& report) {
  const Result& urgent = most_urgent(report);
  if (urgent.status == Status::passed && is_working_copy(urgent)) {
    std::vector<Exercise> exercises = select_exercises(report.labs, {.includes_electives = true});
    // The rest of this lab comes first.
    std::ranges::stable_partition(
        exercises, [&](const Exercise& other) { return other.lab == urgent.exercise.lab; });
    for (const Exercise& exercise : exercises) {
      const auto was_graded = [&](const Result& result) {
        return result.exercise.id() == exercise.id();
      };
      if (std::none_of(report.results.begin(), report.results.end(), was_graded) &&
          is_untouched(exercise))
        return (exercise.is_elective && !urgent.exercise.is_elective ? "try an elective, " : "") +
               introduce(exercise);
    }
  }
  return next_step_for(urgent);
}

std::string describe_race_checks(std::span<const Result> results) {
  bool is_any_right = false;
  bool can_check_more = false;
  std::vector<std::string> checked_in_part;
  for (const Result& result : results) {
    const Judgement& judgement = result.judgement;
    if (!judgement.is_right()) continue;
    is_any_right = true;
    if (std::ranges::all_of(judgement.sizes, &SizeResult::has_checked_every_block)) continue;
    checked_in_part.push_back(result.exercise.name);
    can_check_more = !judgement.request.is_patient && !judgement.request.checks_every_block;
  }
  if (checked_in_part.empty())
    return is_any_right ? "Each correct file was checked for races in every block of every size."
                        : "";
  return fmt::format("Not every block was checked for races at the large sizes of {}.{}",
                     fmt::join(checked_in_part, ", "),
                     can_check_more ? " --every-size may check more." : "");
}

}  // namespace warplab
