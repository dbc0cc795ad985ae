// grader sim: any CUDA program on the simulator.
#pragma once

#include "grader/grading/selection.hpp"
#include "grader/study/program_run.hpp"

namespace warplab {

struct SimulateOptions {
  ProgramOptions program;
  std::filesystem::path json;
  bool quiet = false;
};

// The card to model for a whole program.
sim::Card card_for_program(const Selection& selection);

// Returns the program's exit status, or ours if there are findings.
int simulate(const SimulateOptions& options, const Selection& selection);

}  // namespace warplab
