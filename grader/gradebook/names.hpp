// Names as one system or another spells them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::gradebook {

// In lower case and without accents. Scripts other than Latin keep their letters.
std::string fold(std::string_view text);

// Folded, and split at spaces and punctuation.
std::vector<std::string> words_of(std::string_view text);

// The words run together: "SIS Login ID" gives "sisloginid".
std::string squash(std::string_view text);

// Two names that share a key are the same but for accents, case, order and punctuation.
std::set<std::string> name_keys(std::string_view name);

}  // namespace warplab::gradebook
