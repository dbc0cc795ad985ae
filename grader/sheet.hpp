#pragma once

#include <string>

#include "grader/score.hpp"

namespace warplab {

inline constexpr std::size_t kSheetColumns = 100;

// The score sheet, ready for a terminal.
std::string render_sheet(const Report& report, bool colour);

// One exercise's part of it.
std::string render_exercise(const Result& result, bool colour);

}  // namespace warplab
