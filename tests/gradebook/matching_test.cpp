#include "tests/gradebook/exports.hpp"

namespace warplab {
namespace {

const std::string kRoster =
    "Student,ID,SIS Login ID,Section,Lab (1)\n"
    "\"Ä-Ł, Stüdent Één\",11,first@example.org,One,\n"
    "\"Twin, Student\",12,twin1,One,\n"
    "\"Twin, Student\",13,twin2,One,\n"
    "\"Б, Студент\",14,fourth,One,\n"
    "\"Г, Студент\",15,fifth,One,\n";

// The ids of the rows that got a grade.
std::string ids_filled(const std::vector<Grade>& grades) {
  std::string ids;
  for (const std::string& line : split_lines(filled(kRoster, grades).bytes)) {
    if (line.ends_with(",77")) ids += line.substr(line.find("\",") + 2, 2);
  }
  return ids;
}

TEST(GradebookMatching, SeesThroughAccentsCaseAndOrder) {
  for (const char* name :
       {"Stüdent Één Ä-Ł", "student_een_a_l", "alstudenteen", "EEN STUDENT A L",
        "Stu\u0308dent E\u0301e\u0301n A\u0308-Ł", "First@Example.org", "first"}) {
    EXPECT_EQ(ids_filled({scored(name, 77)}), "11") << name;
  }
  EXPECT_EQ(ids_filled({scored("студент г", 77)}), "15");
  EXPECT_EQ(ids_filled({scored("x", 77, Platform::blackboard, "twin2")}), "13");
}

TEST(GradebookMatching, TakesNoPartOfANameForTheWhole) {
  for (const char* name : {"Student", "Студент Д", "first@example.com", "11", "", "-", "One"}) {
    EXPECT_EQ(ids_filled({scored(name, 77)}), "") << name;
  }
}

TEST(GradebookMatching, TellsNamesakesApartByIdOnly) {
  EXPECT_EQ(ids_filled({scored("twinstudent", 77, Platform::canvas, "13")}), "13");
  const std::vector<Grade> grades{scored("Student Twin", 77, Platform::moodle, "13")};
  EXPECT_EQ(ids_filled(grades), "");
  EXPECT_TRUE(has_text(remarks_of(filled(kRoster, grades)), "lines 3 and 4 fit equally"));
}

TEST(GradebookMatching, DistrustsANameWhoseIdDiffers) {
  const FilledGradebook result =
      filled(kRoster, {scored("alstudenteen", 77, Platform::canvas, "99")});
  EXPECT_EQ(result.bytes, kRoster);
  EXPECT_TRUE(has_text(remarks_of(result), "line 2 has that name, but the id 11 and not 99"));
}

TEST(GradebookMatching, GivesARowToNeitherOfTwoSubmissionsUnlessOneHasItsId) {
  const std::vector<Grade> grades{scored("first", 77), scored("alstudenteen", 77)};
  EXPECT_EQ(ids_filled(grades), "");
  EXPECT_TRUE(
      has_text(remarks_of(filled(kRoster, grades)), "first (line 2 also fits alstudenteen)"));
  EXPECT_EQ(ids_filled({scored("first", 5), scored("x", 77, Platform::canvas, "11")}), "11");
}

}  // namespace
}  // namespace warplab
