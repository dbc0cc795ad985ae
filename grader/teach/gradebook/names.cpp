#include "grader/teach/gradebook/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "grader/grading/intake/file_names.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

namespace warplab::gradebook {
namespace {

std::string fold_letter(wchar_t letter) {
  if (letter >= 0x300 && letter < 0x370) return "";  // macOS stores accents apart from letters
  const auto lower = static_cast<wchar_t>(std::towlower(letter));
  if (lower < 0x80) return {static_cast<char>(lower)};
  const std::string_view bytes(reinterpret_cast<const char*>(&lower), sizeof lower);
  std::string latin = recode(bytes, "WCHAR_T", "ASCII//TRANSLIT").value_or("?");
  // GNU libiconv, unlike the C library's, keeps the accent as a sign before the letter.
  if (latin.size() == 2 && std::ispunct(static_cast<unsigned char>(latin[0])) != 0)
    latin.erase(0, 1);
  return latin != "?" ? latin : recode(bytes, "WCHAR_T", "UTF-8").value_or("?");
}

bool is_in_word(unsigned char byte) {
  return byte >= 0x80 || (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9');
}

// Whether the text is all of the words run together in some order, or at least two of them.
bool is_made_of(std::string_view text, const std::vector<std::string>& words, int taken = 0) {
  if (text.empty()) return taken >= 2 || (taken == 1 && words.empty());
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!text.starts_with(words[i])) continue;
    std::vector<std::string> rest = words;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    if (is_made_of(text.substr(words[i].size()), rest, taken + 1)) return true;
  }
  return false;
}

bool is_spelt_from(std::string_view name, std::string_view source) {
  constexpr std::size_t kMostWords = 8;  // every order may be tried
  const std::vector<std::string> words = words_of(source);
  return words.size() <= kMostWords && is_made_of(squash(name), words);
}

// What the name may have become elsewhere, or have been before it was read in the wrong code page.
std::set<std::string> spellings_of(std::string_view name) {
  std::string ascii(name);
  std::erase_if(ascii, [](unsigned char byte) { return byte >= 0x80; });
  if (ascii == name) return {ascii};
  std::string german(name);
  for (const auto& [umlaut, letters] :
       {std::pair{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"Ä", "ae"}, {"Ö", "oe"}, {"Ü", "ue"}}) {
    german = replace_all(german, umlaut, letters);
  }
  std::set<std::string> spellings{std::string(name), ascii, german};
  for (const char* assumed : {"WINDOWS-1252", "CP437"}) {
    const std::optional<std::string> bytes = recode(name, "UTF-8", assumed);
    if (!bytes) continue;
    for (const char* real : {"UTF-8", "CP1250", "CP1251", "CP1253", "CP1254", "CP1255", "CP1256",
                             "CP1257", "CP874", "CP932", "CP936", "CP949", "CP950"}) {
      if (const auto text = recode(*bytes, real, "UTF-8")) spellings.insert(*text);
    }
  }
  return spellings;
}

bool has_spelling_like(std::string_view name, std::string_view other) {
  const std::set<std::string> keys = name_keys(other);
  return std::ranges::any_of(spellings_of(name), [&](const std::string& spelling) {
    return keys.contains(squash(spelling)) || is_spelt_from(spelling, other) ||
           is_spelt_from(other, spelling);
  });
}

}  // namespace

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return ascii_lower(std::string(text));
  const Utf8Locale locale;
  const std::string wide =
      recode(decode_unless_utf8(std::string(text)), "UTF-8", "WCHAR_T").value_or("");
  std::wstring letters(wide.size() / sizeof(wchar_t), L'\0');
  std::ranges::copy(wide, reinterpret_cast<char*>(letters.data()));
  std::string folded;
  for (const wchar_t letter : letters) folded += fold_letter(letter);
  return folded;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char byte : fold(text)) {
    if (is_in_word(byte)) {
      words.back() += byte;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

std::string squash(std::string_view text) {
  return fmt::format("{}", fmt::join(words_of(text), ""));
}

std::set<std::string> name_keys(std::string_view name) {
  constexpr std::size_t kMostTurns = 16;
  std::vector<std::string> words = words_of(name);
  std::set<std::string> keys;
  // Any word may start the family name, and Canvas runs the words together from there.
  for (std::size_t turn = 0; turn < std::min(words.size(), kMostTurns); ++turn) {
    keys.insert(fmt::format("{}", fmt::join(words, "")));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  std::ranges::sort(words);
  if (!words.empty()) keys.insert(fmt::format("{}", fmt::join(words, " ")));
  return keys;
}

bool may_be_one_name(std::string_view first, std::string_view second) {
  return has_spelling_like(first, second) || has_spelling_like(second, first);
}

std::string group_key(std::string_view name) {
  // Moodle escapes "&" as for HTML, and then drops these characters from a file's name.
  constexpr std::string_view kDropped = "&<>\"`|':\\/";
  std::string key;
  for (const char c : replace_all(fold(name), "amp;", "")) {
    if (c == ' ' || c == '_') {
      if (!key.empty() && !key.ends_with(' ')) key += ' ';
    } else if (kDropped.find(c) == std::string_view::npos) {
      key += c;
    }
  }
  if (key.ends_with(' ')) key.pop_back();
  return key;
}

}  // namespace warplab::gradebook
