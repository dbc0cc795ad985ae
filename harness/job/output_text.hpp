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

// Takes two outputs of one program, between which all its measured times have changed. Returns the
// first, with * for each word that has changed on a line that speaks of a time or a rate. A rate
// that is rounded to zero in both gets a * too.
std::string without_times(const std::string& output, const std::string& with_other_times);

}  // namespace warplab
