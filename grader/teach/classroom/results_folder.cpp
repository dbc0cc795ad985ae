#include "grader/teach/classroom/results_folder.hpp"

#include <fmt/format.h>

#include <utility>

#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace warplab {

fs::path ResultsFolder::find(const fs::path& name) const {
  return !waiting_.empty() && fs::exists(waiting_ / name) ? waiting_ / name : root_ / name;
}

void ResultsFolder::write(const fs::path& name, std::string_view bytes) {
  if (const fs::path old = find(name); fs::exists(old) && read_file(old) == bytes) return;
  if (waiting_.empty()) return write_file(root_ / name, bytes, Flush::now);
  write_file(waiting_ / name, bytes);
}

void ResultsFolder::commit(const fs::path& last) {
  const fs::path from = std::exchange(waiting_, {});
  if (!fs::exists(from)) return;
  std::vector<fs::path> names;
  for (const auto& entry : fs::recursive_directory_iterator(from)) {
    if (entry.is_regular_file() && entry != from / last)
      names.push_back(entry.path().lexically_relative(from));
  }
  for_each_in_parallel(names.size(),
                       [&](std::size_t i) { write(names[i], read_file(from / names[i])); });
  if (fs::exists(from / last)) write(last, read_file(from / last));
}

// A fingerprint can be forged, so a name is shared only by texts that are the same.
std::string ResultsFolder::store_text(const std::string& text) {
  for (std::string name = fmt::format("{:016x}", fingerprint(text));; name += '+') {
    if (!fs::exists(text_file(name))) write(kTexts + name, text);
    if (read_file(text_file(name)) == text) return name;
  }
}

}  // namespace warplab
