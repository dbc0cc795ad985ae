// Compares what a whole program printed, or wrote to a file, with what is expected.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab {

// The end of a sentence, or nothing if they agree. White space does not count, and a number with a
// point or an exponent may be off by `tolerance` as a share. An expected * stands for any word.
// Bytes that are no text must be equal.
std::optional<std::string> first_difference(std::string_view actual, std::string_view expected,
                                            double tolerance);

}  // namespace warplab
