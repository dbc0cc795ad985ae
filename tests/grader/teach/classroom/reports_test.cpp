#include <random>
#include <set>

#include "grader/grading/progress_line.hpp"
#include "grader/teach/classroom/class_summary.hpp"
#include "grader/teach/classroom/grade_class.hpp"
#include "grader/teach/classroom/grades_csv.hpp"
#include "harness/support/errors.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

Standing standing_with(const std::string& name, const Result& result) {
  return standing_of(name, report_of({result}));
}

TEST(GradesCsv, AFaultOfOursLeavesTheScoreEmpty) {
  Judgement judgement = judgement_with({Outcome::right});
  judgement.fault = "the card fell off\nthe bus";
  EXPECT_EQ(render_grades_csv({standing_with("student_a", timed_result({exactly(1)})),
                               standing_with("b, student", score(made_up_exercise(), judgement))}),
            "student,score,max_score,status,id,late,lab07/scan,needs_a_look\n"
            "student_a,10,10,graded,,,10,\n"
            "\"b, student\",,10,ungraded,,,,lab07/scan: ungraded: the card fell off\n");
}

TEST(GradesCsv, ASizeOverTheBudgetLeavesTheScoreEmptyAndIsListed) {
  Judgement judgement = timed_result({exactly(9)}).judgement;
  judgement.sizes.push_back({.simulator = {Outcome::over_budget, "it went on and on"}});
  EXPECT_EQ(render_grades_csv({standing_with("student_a", score(made_up_exercise(), judgement))}),
            "student,score,max_score,status,id,late,lab07/scan,needs_a_look\n"
            "student_a,,10,ungraded,,,,lab07/scan: it is too slow to check: it "
            "went on and on\n");
}

TEST(GradesCsv, NoCellStartsAFormula) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell("\t@A1"), " '@A1");
  EXPECT_EQ(csv_cell("a;-2\nb"), "\"a;'-2 b\"");
  EXPECT_EQ(csv_cell("student \"é\"-a"), "\"student \"\"é\"\"-a\"");
}

TEST(ClassReports, EveryNameGetsASafeFolderOfItsOwn) {
  std::mt19937 random(5);
  constexpr std::string_view kLetters = "a_./\\:~-\n\x1b";
  std::set<std::string> names{"", std::string(300, 'a'), std::string(301, 'a')};
  while (names.size() < 2000) {
    std::string name(1 + random() % 5, ' ');
    for (char& letter : name) letter = kLetters[random() % kLetters.size()];
    names.insert(name);
  }
  FolderNames namer;
  std::set<std::string> folders;
  for (const std::string& name : names) {
    const std::string folder = namer.take(name);
    EXPECT_EQ(folder.find_first_of("/\\:\n\x1b"), std::string::npos) << folder;
    EXPECT_TRUE(!folder.empty() && folder[0] != '.' && folder.size() < 255) << folder;
    folders.insert(folder);
  }
  EXPECT_EQ(folders.size(), names.size());
  EXPECT_EQ(namer.take("student é"), "student é");
  EXPECT_TRUE(namer.take("Student é").starts_with("Student é~"));
}

TEST(ClassReports, TheSummaryCountsMistakesAndNamesWhoNeedsALook) {
  const std::string summary = render_class_summary(
      {standing_with("student_a", wrong_result({.kind = FindingKind::race})),
       standing_with("student_b\x1b[2J",
                     wrong_result({.kind = FindingKind::exit, .message = "it left."})),
       standing_with("student_c", wrong_result({.kind = FindingKind::race})),
       standing_with("student_d", timed_result({exactly(1)}))});
  EXPECT_TRUE(has_text(summary, "lowest 0, median 0, highest 10"));
  EXPECT_TRUE(has_text(summary, "2  lab07/scan          race\n     1  lab07/scan          exit"));
  EXPECT_TRUE(summary.ends_with("look\n  student_b?[2J\n    lab07/scan: exit: it left.\n"))
      << summary;
}

TEST(ClassOptions, AShardIsOneOfSoMany) {
  EXPECT_EQ(parse_shard("2/8").number, 2U);
  EXPECT_EQ(parse_shard("8/8").count, 8U);
  for (const char* text : {"", "0/2", "3/2", "1", "1/", "/2", "1/2x", "-1/2", "1/0"}) {
    EXPECT_THROW(parse_shard(text), UsageError) << text;
  }
}

TEST(Progress, TheTimeLeftFollowsThePaceSoFar) {
  EXPECT_EQ(describe_progress(0, 40, 5), "0 of 40 graded");
  EXPECT_EQ(describe_progress(10, 40, 20), "10 of 40 graded, about 60 s left");
  EXPECT_EQ(describe_progress(10, 40, 60), "10 of 40 graded, about 3 min left");
}

}  // namespace
}  // namespace warplab
