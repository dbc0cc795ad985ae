// Checks a run's options against the results folder.
#pragma once

#include "grader/grading/selection.hpp"
#include "grader/teach/classroom/class_options.hpp"
#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

// All of these throw UsageError.

// Refuses a folder in which the results would replace files that are not ours.
void check_results_folder(const ClassOptions& options);

// The folder of --out, or one inside it.
void create_results_folder(const std::filesystem::path& folder);

// The machine to grade on, if the options and this machine agree with the class's settings.
Machine machine_for(const ClassSettings& settings, const Selection& selection);

}  // namespace warplab
