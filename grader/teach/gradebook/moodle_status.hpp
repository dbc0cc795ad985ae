// How late the status in Moodle's grading worksheet says that a submission is.
#pragma once

#include <optional>
#include <string>

namespace warplab::gradebook {

struct WorksheetStatus {
  std::string text{};
  std::string uploaded{};  // when the submission last changed, as the worksheet writes it
  std::optional<double> hours_late{};

  bool operator==(const WorksheetStatus&) const = default;
};

// 0 if it was on time. None if the status has a number that we cannot read.
std::optional<double> hours_late_in(const std::string& status);

}  // namespace warplab::gradebook
