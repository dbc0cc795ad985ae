// An exercise and its judgements, without running anything.
#pragma once

#include <utility>
#include <vector>

#include "grader/grading/score.hpp"
#include "harness/course/workspace.hpp"

namespace warplab {

// 4 points for being correct and 6 for speed. Each timed case passes at 2x, and gets none at 8x.
inline Exercise made_up_exercise(const std::string& name = "scan", std::size_t timed_cases = 1) {
  Exercise exercise;
  exercise.lab = "lab07";
  exercise.name = name;
  exercise.lab_folder = "course/labs/07_scans";
  exercise.task = "Add up as you go.";
  exercise.correctness_points = 4;
  exercise.speed_points = 6;
  exercise.timed.assign(timed_cases, {.size = {}, .pass = 2, .zero = 8});
  exercise.naive_rung = "1_one_thread.cu";
  exercise.lesson = "With {size}, one thread took {naive} and a tree {reference}.";
  exercise.hints = {"Think.", "Use a tree."};
  return exercise;
}

inline Judgement judgement_at(Progress progress, const std::string& name = "scan") {
  return {.request = {.source = working_file(made_up_exercise(name)),
                      .seed = 42,
                      .machine = {.card = Card{.name = "Test Card"}}},
          .progress = progress};
}

inline Result result_at(Progress progress, const std::string& name = "scan") {
  return score(made_up_exercise(name), judgement_at(progress, name));
}

// A small size for each outcome, with n = 1, 2 and so on.
inline Judgement judgement_with(const std::vector<Outcome>& outcomes) {
  Judgement judgement = judgement_at(Progress::built);
  for (const Outcome outcome : outcomes)
    judgement.sizes.push_back(
        {.size = {{{"n", judgement.sizes.size() + 1}}}, .simulator = {outcome}});
  if (judgement.is_wrong()) judgement.findings = {{.kind = FindingKind::wrong_value}};
  return judgement;
}

inline Result wrong_result(Finding finding) {
  Judgement judgement = judgement_with({Outcome::wrong});
  judgement.findings = {std::move(finding)};
  return score(made_up_exercise(), judgement);
}

// One timed case for each ratio. The reference takes 100 us, and the naive version 900 us.
inline Result timed_result(const std::vector<Estimate>& ratios) {
  Judgement judgement = judgement_with({Outcome::right});
  judgement.basis = Basis::measured;
  for (const Estimate& ratio : ratios) {
    judgement.timings.push_back({"n = 64", 100 * ratio.median, 100, 900, ratio, 9});
  }
  return score(made_up_exercise("scan", ratios.size()), judgement);
}

inline Estimate exactly(double ratio) { return {ratio, ratio, ratio}; }

inline Report report_of(std::vector<Result> results) {
  return {.labs = {{7, "Scans", {made_up_exercise()}}}, .results = std::move(results)};
}

}  // namespace warplab
