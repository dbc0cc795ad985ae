#include "harness/support/user_text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

// Null for text of single bytes. Without a mark, UTF-16 shows by the zero half of each ASCII
// character.
const char* wide_encoding_of(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return "UTF-16";
  std::size_t little = 0;
  std::size_t big = 0;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    little += bytes[i] != 0 && bytes[i + 1] == 0 ? 1 : 0;
    big += bytes[i] == 0 && bytes[i + 1] != 0 ? 1 : 0;
  }
  if (std::max(little, big) <= bytes.size() / 4) return nullptr;
  return little > big ? "UTF-16LE" : "UTF-16BE";
}

using Mend = std::pair<std::string_view, std::string_view>;
constexpr std::array kMends{Mend{"\r\n", "\n"},  Mend{"\r", "\n"},    Mend{"\ufeff", ""},
                            Mend{"\u200b", ""},  Mend{"\u2060", ""},  Mend{"\u00a0", " "},
                            Mend{"\u202f", " "}, Mend{"\u2002", " "}, Mend{"\u2003", " "},
                            Mend{"\u2007", " "}, Mend{"\u2009", " "}, Mend{"\u3000", " "}};

bool is_plain_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80 && byte != '\r'; }

}  // namespace

std::string decode_unless_utf8(std::string bytes, const char* encoding) {
  if (std::all_of(bytes.begin(), bytes.end(), is_plain_ascii) || recode(bytes, "UTF-8", "UTF-8")) {
    return bytes;
  }
  // Latin-1 has a character for every byte.
  std::optional<std::string> text = recode(bytes, encoding, "UTF-8");
  return text ? *std::move(text) : recode(bytes, "ISO-8859-1", "UTF-8").value_or(bytes);
}

std::string clean_text(std::string bytes) {
  if (const char* wide = wide_encoding_of(bytes))
    bytes = recode(bytes, wide, "UTF-8").value_or(bytes);
  // Line by line, since a line pasted from elsewhere can be in another encoding than the rest.
  std::string text;
  for (std::size_t start = 0; start < bytes.size();) {
    const std::size_t end = std::min(bytes.find('\n', start), bytes.size() - 1) + 1;
    if (start == 0 && bytes.starts_with("\ufeff")) start = 3;
    const std::string line = decode_unless_utf8(bytes.substr(start, end - start), "CP1252");
    for (std::string_view rest = line; !rest.empty();) {
      const auto is_next = [&](const Mend& mend) { return rest.starts_with(mend.first); };
      const auto mend = is_plain_ascii(rest[0])
                            ? kMends.end()
                            : std::find_if(kMends.begin(), kMends.end(), is_next);
      text += mend == kMends.end() ? rest.substr(0, 1) : mend->second;
      rest.remove_prefix(mend == kMends.end() ? 1 : mend->first.size());
    }
    start = end;
  }
  return text;
}

std::string read_user_text(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || access(path.c_str(), R_OK) != 0) {
    throw UsageError(fmt::format("cannot read {}: {}. Check its name and permissions.",
                                 path.string(), error ? error.message() : "permission denied"));
  }
  if (size > kLargestUserFile) {
    throw UsageError(fmt::format("{} has more than the limit of {} bytes. Is it the right file?",
                                 path.filename().string(), kLargestUserFile));
  }
  std::string text = clean_text(read_file(path));
  if (text.find('\0') != std::string::npos) {
    throw UsageError(
        fmt::format("{} is not plain text. Save it as UTF-8 text.", path.filename().string()));
  }
  return text;
}

}  // namespace warplab
