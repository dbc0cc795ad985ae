// examples/new_lab is a course of two folders, with tests in C++.
#include "harness/support/text.hpp"
#include "tests/grader/teach/distribution/small_course.hpp"

namespace warplab {
namespace {

class NewLab : public SmallCourse {
 protected:
  NewLab() {
    fs::copy(installation().course / "examples/new_lab", course(), fs::copy_options::recursive);
  }

  Completed with_lab(std::vector<std::string> words) const {
    words.insert(words.end(), {"--lab", "99", "--backend", "sim"});
    return grader(words, course());
  }
};

TEST_F(NewLab, TheGraderVerifiesAndScoresItWithNoBuild) {
  expect_exit(0, "5 passed, 0 failed", with_lab({"verify"}));
  expect_exit(0, "Score: 5/5", with_lab({"--solutions"}));
}

TEST_F(NewLab, AnEditOfItsTestsCountsAtOnce) {
  const fs::path tests = course() / "labs/99_scaling/tests/scale_test.cpp";
  const std::string source = read_file(tests);
  write_file(tests, replace_all(source, "3 * in[i]", "4 * in[i]"));
  expect_exit(0, "wrong-value", with_lab({"--solutions"}));
  write_file(tests, replace_all(source, "3 * in[i]", "3 * inn[i]"));
  const Completed broken = with_lab({"--solutions"});
  expect_exit(3, "Not your fault", broken);
  EXPECT_TRUE(has_text(broken.output, "scale_test.cpp:"));
}

}  // namespace
}  // namespace warplab
