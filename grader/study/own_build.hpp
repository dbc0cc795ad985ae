// `grader nvcc` and `grader exec`: a user's own build, for the simulator.
#pragma once

#include "grader/grading/selection.hpp"

namespace warplab {

// All of these return the exit status.

int run_nvcc(const Selection& selection, const std::vector<std::string>& arguments);
int run_own_command(const Selection& selection, const std::string& checks,
                    const std::vector<std::string>& command);

// For the processes that harness/compile/handover.cpp hands over. The words are the process's file,
// and then all of its arguments, from its name on.
int take_over_nvcc(const std::vector<std::string>& words);
int take_over_compiler(const std::vector<std::string>& words);
int take_over_program(const std::vector<std::string>& words);

}  // namespace warplab
