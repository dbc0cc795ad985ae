// The names that simulator/compat/ brings back.
#pragma once

#include <string>
#include <vector>

namespace warplab {

// One line, as a compiler would print it, for each such name in the source.
std::vector<std::string> warnings_of_removed_names(const std::string& file,
                                                   const std::string& source);

}  // namespace warplab
