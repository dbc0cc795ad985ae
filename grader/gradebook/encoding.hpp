#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab::gradebook {

// None if the bytes are not in the first encoding, or the second cannot hold them.
std::optional<std::string> recode(std::string_view bytes, const char* from, const char* to);

// "UTF-16LE" or "UTF-16BE", or null where separators and digits are single bytes.
const char* wide_encoding(std::string_view bytes);

// Takes what is not UTF-8 for Windows-1252.
std::string as_utf8(std::string_view bytes);

}  // namespace warplab::gradebook
