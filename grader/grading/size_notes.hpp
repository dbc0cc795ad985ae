// What the sheet says of the sizes that were not run, or not on every device.
#pragma once

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"

namespace warplab {

std::vector<std::string> notes_on_sizes(const Exercise& exercise, const Judgement& judgement);

}  // namespace warplab
