#pragma once

#include <string>

#include "grader/grading/score.hpp"

namespace warplab {

enum class Detail {
  brief,  // in full only for the exercise to work on now
  full,
};

// The score sheet, ready for a terminal.
std::string render_sheet(const Report& report, bool colour, Detail detail = Detail::brief);

// One exercise's part of it, in full. See Report::options.
std::string render_exercise(const Result& result, bool colour,
                            const std::vector<std::string>& options = {});

// Each finding and cause on one line with its file's whole path, for an editor.
std::string render_problems(const Report& report);

}  // namespace warplab
