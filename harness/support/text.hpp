#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

std::vector<std::string> split_lines(std::string_view text);

// Replaces control characters and invalid UTF-8, so that a user's text cannot steer a terminal.
std::string printable(std::string_view text);

// Breaks at spaces where it can, and inside a word where it must.
std::vector<std::string> wrap(std::string_view paragraph, std::size_t width);

// The first lines of the text, and a note of how many were left out.
std::string first_lines(std::string_view text, std::size_t count);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

// In quotes, if a shell would otherwise read more into it.
std::string shell_word(const std::string& text);

// For HTML and SVG, in text and in attributes alike. It also makes the text printable.
std::string escape_markup(std::string_view text);

// "87.3 us" or "1.25 ms".
std::string format_duration(double microseconds);

// Stable from build to build, unlike std::hash. Not for secrets.
std::uint64_t fingerprint(std::string_view bytes);

}  // namespace warplab
