// The sentences that the score sheet and its page have in common.
#pragma once

#include <span>

#include "grader/grading/score.hpp"

namespace warplab {

// Whether times are measured or modelled, and why.
std::string describe_basis(const Machine& machine);

// "not started"
std::string verdict_of(const Result& result);

// These three are for a result that has times. The second is the lesson in a line or two, with what
// it gained in this run. The third is for the timed case in which the distance is largest, and
// empty if the fastest solution was not timed.
std::string lesson_of(const Result& result);
std::string takeaway_of(const Result& result);
std::string distance_to_fastest(const Result& result);

// The exercise to work on now.
const Result& most_urgent(const Report& report);

// The command that shows a failure close up, word by word but for an option and its value. Empty if
// there is no failure.
std::vector<std::string> closer_look(const Result& result, const std::vector<std::string>& options);

// The one thing to do now.
std::string next_step(const Report& report);

// Why a timed case was not simply held to the pass mark of lab.yaml.
std::vector<std::string> doubts_about(const Result& result, std::size_t timed_case);

// Whether the correct exercises had all their blocks checked for races. Empty if none is correct.
std::string describe_race_checks(std::span<const Result> results);

}  // namespace warplab
