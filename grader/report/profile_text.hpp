#pragma once

#include "grader/report/profile_view.hpp"
#include "grader/report/sheet.hpp"

namespace warplab {

// In brief, it has the longest kernels, and the machine code of the costliest lines.
std::string render_profile(const ProfileView& view, Detail detail);

// docs/students/workbench.md documents the fields.
std::string render_profile_json(const ProfileView& view);

std::string render_machine_code(const ProfileView& view);

}  // namespace warplab
