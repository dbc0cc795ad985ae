#include "grader/gradebook/encoding.hpp"

#include <iconv.h>

#include <cstdint>
#include <memory>

#include "harness/support/text.hpp"

namespace warplab::gradebook {

std::optional<std::string> recode(std::string_view bytes, const char* from, const char* to) {
  iconv_t opened = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  std::string source(bytes);
  std::string converted(4 * source.size(), '\0');
  char* in = source.data();
  char* out = converted.data();
  std::size_t in_left = source.size();
  std::size_t out_left = converted.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left != 0) return std::nullopt;
  converted.resize(converted.size() - out_left);
  return converted;
}

const char* wide_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xff\xfe") || bytes[1] == '\0') return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || bytes[0] == '\0') return "UTF-16BE";
  return nullptr;
}

std::string as_utf8(std::string_view bytes) {
  if (printable(bytes) == bytes || recode(bytes, "UTF-8", "UTF-8")) return std::string(bytes);
  return recode(bytes, "WINDOWS-1252", "UTF-8").value_or(printable(bytes));
}

}  // namespace warplab::gradebook
