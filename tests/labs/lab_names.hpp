// For tests that run once for each lab, so that CI can choose among them by name.
#pragma once

#include <algorithm>

#include "harness/course/installation.hpp"
#include "harness/course/manifest.hpp"

namespace warplab {

inline std::vector<std::string> lab_names() {
  std::vector<std::string> names;
  for (const Lab& lab : load_course(installation().course))
    names.push_back(lab.exercises.at(0).lab);
  return names;
}

inline Lab lab_named(const std::string& name) {
  const std::vector<Lab> labs = load_course(installation().course);
  return *std::ranges::find(labs, name, [](const Lab& lab) { return lab.exercises.at(0).lab; });
}

}  // namespace warplab
