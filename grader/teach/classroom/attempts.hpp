// Adds a download to the ledger, as new attempts of its students.
#pragma once

#include "grader/grading/intake/submissions.hpp"
#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

// What has been added before adds nothing. `exported` has the students of the gradebook, if any.
void add_download(Ledger& ledger, ResultsFolder& folder, const std::filesystem::path& download,
                  const std::vector<Submission>& submissions,
                  const std::vector<Exercise>& exercises, const gradebook::Matcher& exported,
                  bool changes_assignment);

}  // namespace warplab
