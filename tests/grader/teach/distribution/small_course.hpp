// A copy of the course that is cut to its first exercise, and so is quick to distribute.
#pragma once

#include <gtest/gtest.h>

#include "grader/teach/distribution/course_files.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "tests/assertions.hpp"

namespace warplab {

class SmallCourse : public testing::Test {
 protected:
  SmallCourse() {
    const fs::path& whole = installation().course;
    const Lab lab = load_course(whole).front();
    FileSet files = tool_files(whole);
    files.merge(student_docs(whole));
    files.merge(lab_files(lab));
    files.merge(solution_files(lab.exercises.front()));
    std::string& manifest = files.at("labs/01_indexing/lab.yaml").contents;
    manifest.resize(manifest.find("  - name:", manifest.find("  - name:") + 1));
    write_new_folder(course(), files);
  }

  Completed grader(std::vector<std::string> arguments, const fs::path& of_course) const {
    arguments.insert(arguments.begin(), installation().grader());
    return run(
        {.arguments = arguments, .folder = here(), .environment = {{"WARPLAB_COURSE", of_course}}},
        Seconds{600});
  }

  static void expect_exit(int status, const std::string& text, const Completed& done) {
    EXPECT_EQ(done.ending.describe(), "exited with status " + std::to_string(status))
        << done.output;
    EXPECT_TRUE(has_text(done.output, text));
  }

  const fs::path& here() const { return folder_.path(); }
  fs::path course() const { return here() / "full course"; }
  Exercise exercise() const { return load_course(course()).front().exercises.front(); }

 private:
  TemporaryFolder folder_;
};

}  // namespace warplab
