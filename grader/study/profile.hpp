// grader profile: where the time of an exercise or a program goes.
#pragma once

#include "grader/study/own_files.hpp"
#include "grader/study/program_run.hpp"

namespace warplab {

// Of `profile` and `sweep`.
struct ExperimentOptions {
  Subject subject;
  ProgramOptions program;  // if the subject is one; its files are those after the first
  fs::path json;
  fs::path html;
  fs::path timeline;
  bool is_full = false;
  bool shows_machine_code = false;

  // Throws UsageError if a report could not be written, or an option does not suit the subject.
  void check(const Selection& selection) const;

  bool is_program() const;
  ProgramOptions for_program() const;
};

// Returns the exit status.
int profile(const Selection& selection, const ExperimentOptions& options);

}  // namespace warplab
