#include "grader/gradebook/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "grader/gradebook/encoding.hpp"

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

}  // namespace

std::string fold(std::string_view text) {
  const Utf8Locale locale;
  const std::string wide = recode(as_utf8(text), "UTF-8", "WCHAR_T").value_or("");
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

}  // namespace warplab::gradebook
