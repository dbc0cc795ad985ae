// One submission's results as Gradescope's results.json.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/grading/score.hpp"

namespace warplab {

// Gradescope demands a total, and one of 0 must not come of our fault. So there is no file if the
// total is 0 and something is ungraded, which Gradescope shows as a failure of the autograder.
// `shown` has the results that students see until the due date, for the exercises with hidden
// sizes. Only staff see the `flags`.
std::optional<std::string> render_gradescope_results(const Report& report,
                                                     const std::vector<std::string>& notes,
                                                     const std::vector<Result>& shown = {},
                                                     const std::vector<std::string>& flags = {});

}  // namespace warplab
