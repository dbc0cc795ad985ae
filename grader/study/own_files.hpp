// Finds the files that a student's command is about.
#pragma once

#include "grader/grading/intake/submissions.hpp"
#include "grader/grading/selection.hpp"
#include "harness/support/files.hpp"

namespace warplab {

// Of --submission. It prints what is in doubt, and throws UsageError if there is no exercise file.
Submission take_submission(const fs::path& path, const Intake& intake);

// The sandbox for the files of --submission. It is none without one, and with --no-sandbox.
Sandbox sandbox_for(const Selection& selection, const fs::path& submission,
                    const fs::path& staging);

// See Report::options.
std::vector<std::string> options_to_repeat(const Selection& selection, const fs::path& submission);

// What `run`, `profile` and `sweep` are asked about.
struct Subject {
  std::string name;  // of an exercise, or of a file
  fs::path submission;
  std::vector<std::string> size;  // as given to --size

  // Whether it is a whole program, and not an exercise.
  bool is_program() const;
};

// The one exercise of a subject, and the student's file for it. Throws UsageError.
struct OwnExercise {
  OwnExercise(const Subject& subject, Selection selection);

  // For an experiment with the file.
  Request request_for(const Selection& selection) const;

  // For a library that must outlive its judge. Empty, which means the kernel cache, with no
  // sandbox.
  fs::path library_folder() const;

  TemporaryFolder staging;
  TemporaryFolder libraries;
  Exercise exercise;
  fs::path file;
  Sandbox sandbox;
};

}  // namespace warplab
