// Gives the entries of a timeline the lines of the user's calls.
#pragma once

#include <fmt/format.h>

#include "grader/report/timeline.hpp"
#include "harness/compile/host_lines.hpp"

namespace warplab {

class CallPlaces {
 public:
  explicit CallPlaces(std::filesystem::path binary, Sandbox sandbox = {})
      : binary_(std::move(binary)), sandbox_(std::move(sandbox)) {}

  Timeline::Entry with_place(const sim::TimelineEntry& entry) {
    const auto [known, is_new] = places_.try_emplace(entry.call);
    if (is_new) {
      Finding place{.call = entry.call};
      find_host_lines(place, binary_, sandbox_);
      if (place.line != 0)
        known->second =
            fmt::format("{}:{}", std::filesystem::path(place.file).filename().string(), place.line);
    }
    return {entry, known->second};
  }

 private:
  std::filesystem::path binary_;
  Sandbox sandbox_;
  std::map<std::vector<std::uint64_t>, std::string> places_;
};

}  // namespace warplab
