#include "grader/teach/distribution/course_example.hpp"

#include <fmt/format.h>

#include "grader/grading/exit_status.hpp"
#include "grader/report/output_file.hpp"
#include "grader/teach/distribution/course_files.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {

int write_course_example(const fs::path& file) {
  if (fs::exists(fs::symlink_status(file)))
    throw UsageError(fmt::format("{} is there already. Name a new file.", file.string()));
  check_writable(file);
  write_file(file, template_text(installation().source, "course.yaml"));
  fmt::print("Wrote {0}. Edit it, and pass it on as --course {0}\n", printable(shell_word(file)));
  return kExitGraded;
}

}  // namespace warplab
