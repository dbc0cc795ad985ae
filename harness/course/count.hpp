// The length of an array, as lab.yaml gives it: whole numbers and names, with + - * / and brackets.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace warplab {

using Numbers = std::map<std::string, std::uint64_t>;

// A division rounds down, and a result below 0 counts as 0. Throws UsageError.
std::uint64_t evaluate_count(std::string_view formula, const Numbers& numbers);

}  // namespace warplab
