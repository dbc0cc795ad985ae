// No folder depends on one above it. ARCHITECTURE.md draws the same layers.
#include <gtest/gtest.h>

#include <optional>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// From the bottom up. Folders in one row know nothing of each other.
const std::vector<std::vector<std::string>> kLayers{
    {"simulator/ptx", "simulator/card", "cards/measure"},
    {"simulator/isa"},
    {"simulator/engine"},
    {"simulator/checks", "simulator/model"},
    {"simulator"},
    {"simulator/runtime"},
    {"harness/support", "harness/finding"},
    {"harness/course"},
    {"harness/job", "harness/sandbox"},
    {"harness/compile", "harness/worker"},
    {"harness/judge"},
    {"labs"},
    {"grader/grading"},
    {"grader/report"},
    {"grader/study", "grader/author", "grader/teach"},
    {"grader/cli"},
};

struct Layer {
  std::string folder;
  std::size_t height;
};

// A folder inside a listed one belongs to it, but a new one beside them must be listed.
std::optional<Layer> layer_of(const fs::path& file) {
  for (std::size_t height = 0; height < kLayers.size(); ++height) {
    for (const std::string& folder : kLayers[height]) {
      if (folder == "simulator" ? file.parent_path() == folder
                                : file.string().starts_with(folder + '/'))
        return Layer{folder, height};
    }
  }
  return std::nullopt;
}

bool may_include(const fs::path& file, const fs::path& header) {
  const std::optional<Layer> user = layer_of(file);
  const std::optional<Layer> used = layer_of(header);
  return user && used && (user->folder == used->folder || user->height > used->height);
}

// A header beside the file, or in a lab's supplied/, is of the file's own folder.
std::vector<fs::path> headers_from_elsewhere(const std::string& source) {
  constexpr std::string_view kInclude = "#include \"";
  std::vector<fs::path> headers;
  for (const std::string& line : split_lines(source)) {
    if (!line.starts_with(kInclude)) continue;
    const fs::path header =
        line.substr(kInclude.size(), line.find('"', kInclude.size()) - kInclude.size());
    if (header.has_parent_path() && header.parent_path().filename() != "supplied")
      headers.push_back(header);
  }
  return headers;
}

TEST(Layers, OnlyALowerFolderMayBeIncluded) {
  EXPECT_TRUE(may_include("grader/report/html/a.cpp", "simulator/model/b.hpp"));
  EXPECT_FALSE(may_include("simulator/model/a.cpp", "harness/support/b.hpp"));
  EXPECT_FALSE(may_include("grader/study/a.cpp", "grader/teach/classroom/b.hpp"));
  EXPECT_FALSE(may_include("simulator/engine/a.cpp", "simulator/simulator.hpp"));
  EXPECT_FALSE(may_include("simulator/unlisted/a.cpp", "simulator/ptx/b.hpp"));
  EXPECT_FALSE(may_include("harness/job/a.cpp", "../judge/b.hpp"));
}

TEST(Layers, NoFolderDependsOnOneAboveIt) {
  const fs::path& root = installation().course;
  int includes = 0;
  for (const char* top : {"simulator", "harness", "labs", "grader"}) {
    for (const auto& entry : fs::recursive_directory_iterator(root / top)) {
      const fs::path file = entry.path().lexically_relative(root);
      const bool is_kernel =
          file.string().starts_with("labs/") && file.parent_path().filename() != "tests";
      if (entry.is_directory() || is_kernel) continue;
      for (const fs::path& header : headers_from_elsewhere(read_file(entry))) {
        EXPECT_TRUE(may_include(file, header)) << file << " includes " << header;
        ++includes;
      }
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace warplab
