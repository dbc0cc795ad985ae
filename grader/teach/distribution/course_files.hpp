// The parts from which copies of the course are made. Each lists what it takes, so that a stray
// answer in the instructor's checkout stays there. Paths are relative to the course's root.
#pragma once

#include <vector>

#include "grader/teach/distribution/file_set.hpp"
#include "harness/course/manifest.hpp"

namespace warplab {

// All that ./grade needs to build the grader and the simulator.
FileSet tool_files(const std::filesystem::path& course);

// The settings of clangd and VS Code.
FileSet editor_files(const std::filesystem::path& course);

// A lab as a student first sees it. The files to edit are copies of the skeletons.
FileSet lab_files(const Lab& lab);

// They name the rungs, so a handout goes without them.
FileSet chart_files(const Lab& lab);

// The sources of the solutions that grading compares with.
FileSet solution_files(const Exercise& exercise);

// The pages of docs/ that are for students.
FileSet student_docs(const std::filesystem::path& course);

// The text of a file in grader/teach/distribution/templates/.
std::string template_text(const std::filesystem::path& course, const std::string& name);

}  // namespace warplab
