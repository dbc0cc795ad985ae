#include "grader/teach/classroom/copies.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/compile/source_code.hpp"
#include "tests/grader/teach/classroom/term.hpp"

namespace warplab {
namespace {

// Without comments, with other spacing, and with each name that the file declares replaced.
std::string disguised(std::string source) {
  source = std::regex_replace(source, std::regex("//[^\n]*"), "");
  const std::regex declaration(
      R"(\b(?:int|float|size_t|unsigned|void|auto)\*? ([a-z]\w*)\s*[=,;()])");
  const std::set<std::string> types{"int", "char", "long", "short"};
  std::set<std::string> names;
  for (std::sregex_iterator one(source.begin(), source.end(), declaration), end; one != end;
       ++one) {
    if (!types.contains(one->str(1))) names.insert(one->str(1));
  }
  for (const std::string& name : names)
    source = std::regex_replace(source, std::regex(fmt::format(R"(\b{}\b)", name)),
                                fmt::format("my_{}", name));
  return replace_all(replace_all(source, "; ", " ;\t"), "{\n", "\n{ // mine\n");
}

std::vector<Exercise> all_exercises() {
  return select_exercises(load_course(installation().course), {.includes_electives = true});
}

TEST(Copies, EveryDisguisedSolutionIsFoundUnlessItIsAPlainAnswer) {
  std::size_t found = 0;
  std::size_t plain = 0;
  for (const Exercise& exercise : all_exercises()) {
    const std::string skeleton = read_file(exercise.skeleton());
    std::vector<fs::path> files = sorted_entries(exercise.ladder());
    files.push_back(exercise.reference());
    for (const fs::path& file : files) {
      if (file.extension() != ".cu") continue;
      const std::string source = read_file(file);
      const std::string key = copy_key(disguised(source), skeleton);
      ++(key.empty() ? plain : found);
      EXPECT_TRUE(key.empty() || key == copy_key(source, skeleton)) << file;
      // Only a short file, or a small change to the skeleton, is plain.
      if (key.empty()) {
        EXPECT_LT(shape_of(source).size(), shape_of(skeleton).size() + 12) << file;
      }
    }
  }
  EXPECT_GT(found, 2 * plain);
  RecordProperty("found", static_cast<int>(found));
  RecordProperty("plain", static_cast<int>(plain));
}

TEST(Copies, APlainAnswerCountsOnlyWithAnothersComments) {
  const Exercise add = load_exercise(installation().course, "lab01/add");
  const std::string skeleton = read_file(add.skeleton());
  EXPECT_EQ(copy_key(disguised(read_file(add.reference())), skeleton), "");
  EXPECT_NE(copy_key(read_file(add.reference()), skeleton), "");
}

TEST_F(Term, CopiesAreListedForAPersonAndCostNoPoints) {
  const std::string own = right_sum + "#error mine\nint unused_function(int a) { return a + 1; }\n";
  put("class/student_a/sum.cu", right_sum);
  for (const char* name : {"b", "c", "d", "e"})
    put(fmt::format("class/student_{}/sum.cu", name), own);
  put("class/student_f/sum.cu", disguised(own));
  put("class/student_g/sum.cu", broken);
  put("class/student_h/sum.cu", broken);
  grade({"class", "--out", "r", "--exercise", "sum", "--export-code", "code"});
  const std::vector<GradesRow> rows = read_grades_csv(folder.path() / "r/grades.csv");
  EXPECT_EQ(rows[0].cell("score"), "9");
  EXPECT_TRUE(has_text(rows[0].cell("needs_a_look"),
                       "the course's own labs/03_reduction/reference/sum.cu"));
  EXPECT_TRUE(
      has_text(rows[5].cell("needs_a_look"), "5 students have the same statements: student_b"));
  EXPECT_FALSE(has_text(rows[6].cell("needs_a_look"), "copy"));
  EXPECT_FALSE(has_text(get("r/students/student_a/sheet.html"), "may be a copy"));

  EXPECT_EQ(get("code/lab03-sum/submissions/student_b/sum.cpp"), own);
  EXPECT_EQ(get("code/lab03-sum/submissions/course~reference-sum/sum.cpp"), right_sum);
  EXPECT_EQ(get("code/lab03-sum/base/sum.cpp"), of_course("labs/03_reduction/skeleton/sum.cu"));
  EXPECT_TRUE(has_text(grade({"--out", "r", "--export-code", "code"}, 2), "is there already"));
}

}  // namespace
}  // namespace warplab
