#include "harness/sandbox/file_modes.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

bool grants(const fs::path& path, fs::perms rights) {
  return (fs::status(path).permissions() & rights) != fs::perms::none;
}

void grant(const fs::path& path, fs::perms rights) {
  if (!grants(path, rights)) fs::permissions(path, rights, fs::perm_options::add);
}

}  // namespace

std::optional<std::string> why_modes_do_not_serve() {
  const Installation& ours = installation();
  if (ours.is_installed) return "it would close an installation's labs to the users who share them";
  for (const fs::path& program :
       {ours.worker(), ours.nvcc, ours.host_compiler, fs::temp_directory_path()}) {
    for (fs::path place = fs::canonical(program); place.has_relative_path();
         place = place.parent_path()) {
      if (!grants(place, fs::perms::others_exec))
        return fmt::format("its user may not enter {0}. If others may, run: chmod o+x {0}",
                           shell_word(place));
    }
  }
  return std::nullopt;
}

std::size_t close_to_others(const std::vector<std::string>& paths) {
  umask(umask(S_IRWXO) | S_IRWXO);
  std::size_t changed = 0;
  for (const std::string& path : paths) {
    if (!fs::exists(path) || !grants(path, fs::perms::others_all)) continue;
    fs::permissions(path, fs::perms::others_all, fs::perm_options::remove);
    ++changed;
  }
  return changed;
}

void open_to_others(const fs::path& path) {
  grant(path.parent_path(), fs::perms::others_exec);
  grant(path, fs::perms::others_read);
  if (!fs::is_directory(path)) return;
  for (const fs::path& entry : sorted_entries(path)) open_to_others(entry);
}

}  // namespace warplab
