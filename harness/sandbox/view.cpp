#include "harness/sandbox/view.hpp"

#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

// Compares names only, so that a link counts as itself.
bool starts_with(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool lies_in_any(const fs::path& path, const std::vector<fs::path>& folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&](const fs::path& folder) { return starts_with(path, folder); });
}

void add_without_hidden(View& view, const fs::path& place, const std::vector<fs::path>& hidden) {
  if (lies_in_any(place, hidden) || lies_in_any(place, view.places)) return;
  const bool holds_hidden = std::any_of(
      hidden.begin(), hidden.end(), [&](const fs::path& path) { return starts_with(path, place); });
  if (!holds_hidden) return view.places.push_back(place);
  for (const fs::path& entry : sorted_entries(place)) {
    fs::is_symlink(entry) ? view.links.push_back(entry) : add_without_hidden(view, entry, hidden);
  }
}

int note_library_folder(dl_phdr_info* library, std::size_t /*size*/, void* folders) {
  const fs::path file = library->dlpi_name;
  if (file.is_absolute()) {
    static_cast<std::vector<fs::path>*>(folders)->push_back(file.parent_path());
  }
  return 0;
}

// The folder that holds a compiler's bin/, include/ and lib/.
fs::path prefix_of(const fs::path& program) {
  const fs::path prefix = fs::weakly_canonical(program).parent_path().parent_path();
  const char* home = std::getenv("HOME");
  // A wrapper script in ~/bin must not open the whole home folder.
  const bool is_too_wide = prefix == "/" || (home != nullptr && is_inside(home, prefix));
  return is_too_wide ? program : prefix;
}

}  // namespace

View make_view(const std::vector<fs::path>& shown, const std::vector<fs::path>& hidden,
               const std::vector<fs::path>& own) {
  std::vector<fs::path> resolved_hidden;
  resolved_hidden.reserve(hidden.size());
  for (const fs::path& path : hidden) resolved_hidden.push_back(fs::weakly_canonical(path));

  View view;
  const auto add = [&](const std::vector<fs::path>& paths, const std::vector<fs::path>& except) {
    std::vector<fs::path> places;
    for (const fs::path& path : paths) {
      std::error_code missing;
      const fs::path place = fs::canonical(path, missing);
      if (missing) continue;
      places.push_back(place);
      const fs::path name = (path / "").lexically_normal().parent_path();
      if (name != place) view.links.push_back(name);
    }
    // Sorted, a folder comes before all that it holds.
    std::sort(places.begin(), places.end());
    for (const fs::path& place : places) add_without_hidden(view, place, except);
  };
  add(shown, resolved_hidden);
  add(own, {});

  std::vector<fs::path> links = std::exchange(view.links, {});
  std::sort(links.begin(), links.end());
  for (const fs::path& link : links) {
    std::error_code dangling;
    if (fs::exists(link, dangling) && !lies_in_any(link, view.places) &&
        !lies_in_any(link, view.links)) {
      view.links.push_back(link);
    }
  }
  return view;
}

std::vector<fs::path> system_and_toolkit() {
  const Installation& ours = installation();
  std::vector<fs::path> paths{"/usr",
                              "/bin",
                              "/lib",
                              "/lib64",
                              "/etc/alternatives",
                              "/etc/ld.so.cache",
                              prefix_of(ours.nvcc),
                              prefix_of(ours.host_compiler),
                              ours.nvcc,
                              ours.host_compiler,
                              ours.nm,
                              ours.cuda_runtime,
                              ours.libraries(),
                              ours.worker(),
                              ours.sandbox_launcher()};
  dl_iterate_phdr(note_library_folder, &paths);
  const char* search_path = std::getenv("LD_LIBRARY_PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (folder.starts_with('/')) paths.emplace_back(folder);
  }
  return paths;
}

std::vector<fs::path> gpu_devices() {
  std::vector<fs::path> devices = sorted_entries("/dev");
  std::erase_if(devices, [](const fs::path& device) {
    const std::string name = device.filename();
    return !name.starts_with("nvidia") && name != "dxg";  // the second is WSL's
  });
  return devices;
}

}  // namespace warplab
