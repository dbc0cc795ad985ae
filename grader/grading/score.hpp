// From what the judge found to points.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "grader/grading/explanation.hpp"
#include "harness/course/manifest.hpp"
#include "harness/judge/verdict.hpp"

namespace warplab {

std::string_view name_of(Basis basis);

struct Result {
  Exercise exercise;
  Judgement judgement;
  Status status = Status::ungraded;
  double score = 0;
  bool inconclusive = false;  // the timing's noise straddles a threshold
  bool is_final = true;       // or else something that bears on the score has not been run
};

// The share of the speed points: 1 up to `pass`, 0 from `zero` on, and between them falling by the
// same amount for each percent of time.
double speed_credit(double ratio, const TimedCase& limits);

// The ratio up to which a timed case passes in this run.
double pass_mark(const Result& result, std::size_t timed_case);

Result score(const Exercise& exercise, const Judgement& judgement);

// The timed case that is furthest over its threshold or, if all pass, where the lesson gains most.
std::size_t telling_case(const Result& result);

// For that case: why it is slow, or what it does right. Empty if it has no time or no counters.
Explanation explanation_of(const Result& result);

struct Report {
  std::vector<Lab> labs;
  std::vector<Result> results;         // at least one
  std::vector<std::string> options{};  // with which another command finds the same files and card

  // Of an instructor's late policy and overrides: what they did, and the total that they leave.
  std::vector<std::string> adjustments{};
  std::optional<double> adjusted_score{};

  double score() const;
  double max_score() const;
  bool is_final() const;
  Basis basis() const;
};

}  // namespace warplab
