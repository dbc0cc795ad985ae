#pragma once

#include <string_view>

namespace warplab {

// Whether two C++ sources differ only in comments and white space.
bool is_same_code(std::string_view a, std::string_view b);

// The line that launches the kernel, or else the file's only launch, or else 0.
int launch_line(std::string_view source, std::string_view kernel);

}  // namespace warplab
