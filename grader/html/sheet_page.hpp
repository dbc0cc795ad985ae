#pragma once

#include "grader/bench/figures.hpp"
#include "grader/score.hpp"

namespace warplab {

// The figures of the course's pages, or none in a copy of the course that lacks them.
BenchRun load_published_run();

// The score sheet with its pictures, as one file that needs no other.
std::string render_sheet_page(const Report& report, const std::string& title,
                              const BenchRun& published);

}  // namespace warplab
