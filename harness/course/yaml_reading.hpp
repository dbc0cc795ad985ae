// Strict reading of the YAML files that people write. A mistake throws YAML::Exception.
#pragma once

#include <yaml-cpp/yaml.h>

#include <set>
#include <string>
#include <vector>

#include "harness/support/errors.hpp"

namespace warplab::yaml {

YAML::Node parse_yaml(const std::string& text);

[[noreturn]] void reject(const YAML::Node& node, const std::string& problem);

// Names the file and the line.
UsageError located(const YAML::Exception& error, const std::string& file);

// Refuses a key that has been seen.
void note_key(const YAML::Node& key, std::set<std::string>& seen);

// A misspelt key must not fall back to a default in silence.
void require_keys(const YAML::Node& map, const std::vector<std::string>& required,
                  const std::vector<std::string>& optional = {});

YAML::Node list_of(const YAML::Node& node);
std::string text_of(const YAML::Node& node);
long long whole_number(const YAML::Node& node, long long largest);

// With up to two decimals, after a point or a comma.
double decimal_number(const YAML::Node& node, double largest);

}  // namespace warplab::yaml
