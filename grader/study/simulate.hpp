// grader sim: any CUDA program on the simulator.
#pragma once

#include "grader/grading/selection.hpp"
#include "grader/study/program_run.hpp"

namespace warplab {

struct SimulateOptions {
  ProgramOptions program{};
  std::filesystem::path json{};
  std::filesystem::path timeline{};
  bool quiet = false;
};

// The card to model for a whole program: that of --card, of `grader exec`, or the H100.
sim::Card card_for_program(const Selection& selection);

// Returns the program's exit status, or ours if there are findings.
int simulate(SimulateOptions options, const Selection& selection);

}  // namespace warplab
