// Findings as text, for the sheet, for ctest and for `grader sim`.
#pragma once

#include <string>

#include "harness/finding/finding.hpp"

namespace warplab {

// The message, after the size at which it was found.
std::string describe(const Finding& finding);

// As a compiler prints an error, so that editors jump to it.
std::string headline(const Finding& finding, std::string_view severity = "error");

// The message of an `unsupported` finding only names the thing.
std::string describe_unsupported(const std::string& thing);

}  // namespace warplab
