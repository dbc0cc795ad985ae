#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "grader/grading/score.hpp"

namespace warplab {

// Indented, and with any bytes that are not UTF-8 replaced.
std::string as_text(const nlohmann::json& document);

// Whole points have no decimal point.
nlohmann::json points_as_json(double points);

// docs/students/grading.md documents the fields.
std::string render_json(const Report& report);

// Of one run of `grader sim`.
std::string render_json(const std::vector<Finding>& findings, const std::vector<Finding>& warnings,
                        const std::vector<sim::LaunchProfile>& launches,
                        std::uint64_t uncounted_launches, std::uint64_t unchecked_launches);

nlohmann::json explanation_as_json(const Explanation& why);

}  // namespace warplab
