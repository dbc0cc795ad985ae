#include "grader/grading/size_notes.hpp"

#include <fmt/format.h>

#include "harness/judge/verdict.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::string reason_as_sentence_end(const Attempt& attempt) {
  const std::string reason = split_lines(reason_of(attempt) + '\n').front();
  return reason.ends_with('.') ? reason : reason + '.';
}

std::string describe_overrun(const Judgement& judgement, const SizeResult& first) {
  return fmt::format(
      "The code is too slow to check at {} of the {} sizes: {} "
      "A size that was not checked earns no points. {}",
      count_of(judgement.sizes, Outcome::over_budget), judgement.sizes.size(),
      reason_as_sentence_end(first.deciding()),
      judgement.request.is_patient
          ? "Look for a loop that never ends, or for one block that does all the work."
          : "Speed it up, or grade it with --every-size, which runs on as a class's grading does.");
}

}  // namespace

std::vector<std::string> notes_on_sizes(const Exercise& exercise, const Judgement& judgement) {
  const SizeResults& sizes = judgement.sizes;
  std::vector<std::string> notes;
  const SizeResult* slow = first_with(sizes, Outcome::over_budget);
  if (slow != nullptr && !is_final(exercise, judgement))
    notes.push_back(describe_overrun(judgement, *slow));
  if (judgement.is_wrong()) {
    if (share_of_correctness(exercise, judgement) > 0) {
      notes.push_back(fmt::format(
          "It is right at {} of the {} sizes, and gets that share of the points for correctness.",
          count_of(sizes, Outcome::right), sizes.size()));
    }
    return notes;
  }
  if (const SizeResult* unchecked = first_unchecked_for_races(sizes)) {
    notes.push_back("Some sizes ran on the GPU alone, and so were not checked for races: " +
                    reason_as_sentence_end(unchecked->simulator));
  }
  const auto only_simulated = std::ranges::find_if(sizes, [](const SizeResult& size) {
    return size.outcome() == Outcome::right && size.gpu.outcome == Outcome::machine_fault;
  });
  if (only_simulated != sizes.end()) {
    notes.push_back(fmt::format("From {} on, it ran on the simulator alone: {}",
                                only_simulated->size.describe(),
                                reason_as_sentence_end(only_simulated->gpu)));
  }
  return notes;
}

}  // namespace warplab
