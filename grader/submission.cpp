#include "grader/submission.hpp"

#include <fmt/format.h>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {

std::optional<fs::path> find_in_submission(const fs::path& folder, const Exercise& exercise) {
  const fs::path lab = exercise.lab_folder.filename();
  std::optional<fs::path> found;
  for (const fs::path& place : {folder / "labs" / lab, folder / lab, folder}) {
    const fs::path file = place / exercise.file_name();
    if (!fs::exists(file)) continue;
    if (found && read_user_text(*found) != read_user_text(file)) {
      throw UsageError(fmt::format("{} and {} differ. Remove the one that is not to be graded.",
                                   found->string(), file.string()));
    }
    found = file;
  }
  return found;
}

}  // namespace warplab
