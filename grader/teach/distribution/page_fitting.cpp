#include "grader/teach/distribution/page_fitting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::string_view kOpening = "<!-- only with ";
constexpr std::string_view kEndOfOpening = " -->";
constexpr std::string_view kClosing = "<!-- end only -->";

bool holds_path(const FileSet& files, const fs::path& path) {
  const std::string folder = (path / "").string();
  return std::any_of(files.begin(), files.end(), [&](const auto& file) {
    return file.first == path || file.first.string().starts_with(folder);
  });
}

std::string fitted_page(const FileSet& files, const fs::path& page, const std::string& text) {
  std::string fitted;
  enum class Part { unmarked, kept, dropped } part = Part::unmarked;
  int number = 0;
  const auto require = [&](bool is_paired) {
    if (is_paired) return;
    throw UsageError(fmt::format("{}:{}: each line `{}PATH{}` needs one line `{}` before the next",
                                 page.string(), number, kOpening, kEndOfOpening, kClosing));
  };
  for (const std::string& line : split_lines(text)) {
    ++number;
    const std::string_view mark(line.data(), line.find_last_not_of(" \t") + 1);
    if (mark.starts_with(kOpening)) {
      require(part == Part::unmarked && mark.substr(kOpening.size()).ends_with(kEndOfOpening));
      const fs::path needed =
          mark.substr(kOpening.size(), mark.size() - kOpening.size() - kEndOfOpening.size());
      part = holds_path(files, (page.parent_path() / needed).lexically_normal()) ? Part::kept
                                                                                 : Part::dropped;
    } else if (mark == kClosing) {
      require(part != Part::unmarked);
      part = Part::unmarked;
    } else if (part != Part::dropped) {
      fitted += line + '\n';
    }
  }
  require(part == Part::unmarked);
  return fitted;
}

}  // namespace

void fit_pages(FileSet& files) {
  for (auto& [path, file] : files) {
    if (path.extension() == ".md" && std::ranges::count(path, "project") == 0)
      file.contents = fitted_page(files, path, clean_text(file.contents));
  }
}

std::vector<std::string> dead_links(const FileSet& files) {
  std::vector<std::string> dead;
  for (const auto& [path, file] : files) {
    if (path.extension() != ".md" || std::ranges::count(path, "project") > 0) continue;
    const std::string& page = file.contents;
    for (std::size_t at = page.find("]("); at != std::string::npos; at = page.find("](", at)) {
      at += 2;
      const std::string target = page.substr(at, page.find_first_of("#) \n", at) - at);
      const bool is_local = !target.empty() && target.find(':') == std::string::npos;
      if (is_local && !holds_path(files, (path.parent_path() / target).lexically_normal()))
        dead.push_back(fmt::format("{} links to {}", path.string(), target));
    }
  }
  return dead;
}

std::string front_page(std::string page, const std::vector<Lab>& labs) {
  std::string list;
  for (const Lab& lab : labs) {
    list += fmt::format("- [Lab {:02}: {}](labs/{}/README.md){}\n", lab.number, lab.title,
                        lab.exercises.front().lab_folder.filename().string(),
                        lab.is_elective ? ", an elective" : "");
  }
  const Exercise& first = labs.front().exercises.front();
  page = replace_all(std::move(page), "@FIRST_LAB@", first.lab);
  page = replace_all(std::move(page), "@FIRST_EXERCISE@", first.name);
  return replace_all(std::move(page), "@LABS@\n", list);
}

}  // namespace warplab
