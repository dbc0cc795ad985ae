#include "harness/support/user_text.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>

#include <memory>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Returns the bytes unchanged if they are not in that encoding.
std::string to_utf8(std::string bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return bytes;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  std::string converted(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = converted.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = converted.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left != 0) return bytes;
  converted.resize(converted.size() - out_left);
  return converted;
}

}  // namespace

std::string clean_text(std::string bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    bytes = to_utf8(std::move(bytes), "UTF-16");
  }
  bytes = replace_all(std::move(bytes), "\r\n", "\n");
  bytes = replace_all(std::move(bytes), "\r", "\n");
  for (const char* invisible : {"\ufeff", "\u200b"}) {
    bytes = replace_all(std::move(bytes), invisible, "");
  }
  for (const char* space : {"\u00a0", "\u202f"}) bytes = replace_all(std::move(bytes), space, " ");
  return bytes;
}

std::string read_user_text(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || access(path.c_str(), R_OK) != 0) {
    throw UsageError(fmt::format("cannot read {}: {}. Check its name and permissions.",
                                 path.string(), error ? error.message() : "permission denied"));
  }
  if (size > kLargestUserFile) {
    throw UsageError(fmt::format("{} has {} bytes, and the limit is {}. Is it the right file?",
                                 path.filename().string(), size, kLargestUserFile));
  }
  std::string text = clean_text(read_file(path));
  if (text.find('\0') != std::string::npos) {
    throw UsageError(
        fmt::format("{} is not plain text. Save it as UTF-8 text.", path.filename().string()));
  }
  return text;
}

}  // namespace warplab
