#pragma once

#include <string_view>

namespace warplab {

// Whether two C++ sources differ only in comments and white space.
bool is_same_code(std::string_view a, std::string_view b);

}  // namespace warplab
