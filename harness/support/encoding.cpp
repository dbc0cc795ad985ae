#include "harness/support/encoding.hpp"

#include <iconv.h>

#include <cstdint>
#include <memory>

namespace warplab {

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

Utf8Locale::Utf8Locale() {
  static const auto shared = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  before_ = uselocale(shared);
}

}  // namespace warplab
