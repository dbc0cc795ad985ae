#pragma once

#include "grader/report/profile_view.hpp"

namespace warplab {

std::string render_profile_page(const ProfileView& view);

}  // namespace warplab
