// Reads the parts of an exercise that both lab.yaml and a course file have, and the declared kinds.
// A mistake throws YAML::Exception.
#pragma once

#include "harness/course/manifest.hpp"
#include "harness/course/yaml_reading.hpp"

namespace warplab::yaml {

std::vector<Size> sizes_of(const YAML::Node& list);

// From the map's keys `pass` and `zero`.
TimedCase pass_marks_of(const YAML::Node& map, Size size);

// Each fills in its part of the exercise. A function needs the sizes first.
void read_sizes(const YAML::Node& map, Exercise& exercise);
void read_timed(const YAML::Node& list, Exercise& exercise);
void read_function(const YAML::Node& map, Exercise& exercise);
void read_program(const YAML::Node& map, Exercise& exercise);

}  // namespace warplab::yaml
