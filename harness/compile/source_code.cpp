#include "harness/compile/source_code.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The length of the string literal that starts the text.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::string bare_code(std::string_view source) {
  std::string code;
  const auto skip_past = [&](std::string_view end) {
    const std::size_t at = source.find(end, 2);
    source.remove_prefix(at == std::string_view::npos ? source.size() : at + end.size());
  };
  while (!source.empty()) {
    if (source.starts_with("//")) {
      skip_past("\n");
    } else if (source.starts_with("/*")) {
      skip_past("*/");
    } else {
      const std::size_t length = source[0] == '"' ? literal_length(source) : 1;
      if (std::isspace(static_cast<unsigned char>(source[0])) == 0) {
        code += source.substr(0, length);
      }
      source.remove_prefix(length);
    }
  }
  return code;
}

}  // namespace

bool is_same_code(std::string_view a, std::string_view b) { return bare_code(a) == bare_code(b); }

int launch_line(std::string_view source, std::string_view kernel) {
  std::vector<int> launches;
  int number = 0;
  for (const std::string& line : split_lines(source)) {
    ++number;
    const std::string code = bare_code(line);
    if (code.find("<<<") == std::string::npos) continue;
    if (code.find(std::string(kernel) + '<') != std::string::npos) return number;
    launches.push_back(number);
  }
  return launches.size() == 1 ? launches[0] : 0;
}

}  // namespace warplab
