#include "harness/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cwchar>

#include "harness/support/encoding.hpp"

namespace warplab {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// The length of the printable character that starts the text, or 0 if there is none.
std::size_t printable_prefix(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return (first >= ' ' && first != 0x7f) || first == '\n' ? 1 : 0;
  const Utf8Locale locale;
  std::mbstate_t state{};
  wchar_t character = 0;
  const std::size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
  // Below 0xa0 are more controls, and the C library reads numbers past the end of Unicode.
  return length <= text.size() && character >= 0xa0 && character <= 0x10ffff ? length : 0;
}

}  // namespace

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_prefix(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else {
      result += text[0] == '\t' ? ' ' : '?';
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::vector<std::string> wrap(std::string_view paragraph, std::size_t width) {
  std::vector<std::string> lines;
  while (paragraph.size() > width) {
    std::size_t end = paragraph.rfind(' ', width);
    if (end == std::string_view::npos || end < paragraph.find_first_not_of(' ')) {
      end = width;
      while (end > 1 && is_continuation(paragraph[end])) --end;
    }
    lines.emplace_back(paragraph.substr(0, end));
    paragraph.remove_prefix(std::min(paragraph.find_first_not_of(' ', end), paragraph.size()));
  }
  if (!paragraph.empty() || lines.empty()) lines.emplace_back(paragraph);
  return lines;
}

std::string first_lines(std::string_view text, std::size_t count) {
  constexpr std::size_t kLongestLine = 400;
  const std::vector<std::string> lines = split_lines(text);
  std::string result;
  for (std::size_t i = 0; i < std::min(count, lines.size()); ++i) {
    result += lines[i].substr(0, kLongestLine) + '\n';
  }
  if (lines.size() > count) result += fmt::format("({} more lines)\n", lines.size() - count);
  return result;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return c < 128 && (std::isalnum(c) != 0 || std::string_view("_-./,=").find(
                                                   static_cast<char>(c)) != std::string_view::npos);
  };
  return !text.empty() && std::ranges::all_of(text, is_plain)
             ? text
             : "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string format_duration(double microseconds) {
  const auto three_digits = [](double value, const char* unit) {
    return fmt::format("{:.{}f} {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, unit);
  };
  if (microseconds < 1e3) return three_digits(microseconds, "us");
  if (microseconds < 1e6) return three_digits(microseconds / 1e3, "ms");
  return three_digits(microseconds / 1e6, "s");
}

std::uint64_t fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace warplab
