#include "grader/report/sheet.hpp"

#include <fmt/format.h>

#include "harness/support/text.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

std::string plain_sheet(std::vector<Result> results) {
  return render_sheet(report_of(std::move(results)), false, Detail::full);
}

// The text stands in each place that a student's file or a tool can fill.
Result result_full_of(const std::string& text) {
  Result result = wrong_result({FindingKind::wrong_value, text, 3, text, text});
  result.judgement.output = text;
  result.judgement.fault = text;
  result.judgement.notes = {text};
  return result;
}

TEST(Sheet, ShowsTheTimesTheLessonAndTheNextStep) {
  const std::string sheet = plain_sheet({timed_result({{3, 2.9, 3.05}})});
  for (const char* part :
       {"(seed 42)", "measured on the Test Card", "lab07/scan           8/10  slow\n",
        "yours 300 us, reference 100 us, naive 900 us: 3.00x +/-0.10 (measured)",
        "With n = 64, one thread took 900 us and a tree 100 us.", "Score: 8/10\n",
        "Next: speed up labs/07_scans/scan.cu."}) {
    EXPECT_TRUE(has_text(sheet, part));
  }
}

TEST(Sheet, PrintsAFindingAsACompilerDoes) {
  const std::string sheet =
      plain_sheet({wrong_result({FindingKind::race, "scan.cu", 14, "two writes."})});
  EXPECT_TRUE(has_text(sheet, "scan.cu:14: error: race: two writes.\n"));
  EXPECT_TRUE(has_text(sheet, "--seed 42"));
}

TEST(Sheet, InBriefShowsOnlyTheNextExerciseInFull) {
  const Result first = wrong_result(
      {FindingKind::race, "scan.cu", 14, "two writes. Add a barrier.", "", "n = 33, k = 2"});
  const Result second =
      wrong_result({FindingKind::hang, "scan.cu", 3, "it spins. Look for a loop."});
  Report report =
      report_of({timed_result({exactly(1)}), first, second, result_at(Progress::not_started)});
  report.options = {"--card t4"};
  const std::string sheet = render_sheet(report, false);
  for (const char* part :
       {"1.00x the reference's time; pass mark 2.00x", "one thread took 900 us", "Add a barrier.",
        "./grade run scan --size n=33,k=2 --seed 42 --card t4\n", "hang: it spins.\n"})
    EXPECT_TRUE(has_text(sheet, part));
  EXPECT_LE(split_lines(sheet).size(), 17U) << sheet;
  EXPECT_TRUE(has_text(render_sheet(report, false, Detail::full), "Look for a loop."));
  EXPECT_TRUE(has_text(render_problems(report),
                       "/labs/07_scans/scan.cu:3: error: hang: it spins. Look for a loop.\n"));
}

TEST(Sheet, InBriefNamesEachLessonWithWhatItGainedInThisRun) {
  Result result = timed_result({exactly(1.5)});
  result.exercise.takeaway = {"trees", "Add in pairs."};
  EXPECT_TRUE(
      has_text(render_sheet(report_of({result, result}), false),
               "Lesson: trees. Add in pairs. Yours is 6.0x as fast as the naive solution.\n"));
  EXPECT_TRUE(has_text(plain_sheet({result}), "Lesson: trees. With n = 64, one thread took"));
}

TEST(Sheet, SaysWhenATimingIsInconclusive) {
  EXPECT_TRUE(has_text(plain_sheet({timed_result({{1.9, 1.8, 2.1}})}), "10/10  inconclusive\n"));
}

TEST(Sheet, PutsBegunWorkBeforeNewWork) {
  const Result fresh = result_at(Progress::not_started, "fresh");
  const Result passed = timed_result({exactly(1)});
  EXPECT_TRUE(has_text(plain_sheet({fresh, result_at(Progress::compile_error, "begun")}),
                       "first error in labs/07_scans/begun.cu"));
  EXPECT_TRUE(has_text(plain_sheet({passed, fresh, result_at(Progress::not_started, "later")}),
                       "start on fresh.cu"));
  EXPECT_TRUE(has_text(plain_sheet({passed}), "Next: all passed"));
}

TEST(Sheet, FitsAHundredColumns) {
  const std::string sheet =
      plain_sheet({result_full_of(std::string(500, 'x')),
                   result_full_of(replace_all(std::string(90, 'x'), "x", "word\t")),
                   timed_result({exactly(123456), {1.9, 1.8, 2.1}})});
  const std::vector<std::string> lines = split_lines(sheet);
  EXPECT_GT(lines.size(), 50U);
  for (const std::string& line : lines) EXPECT_LE(line.size(), 100U) << line;
}

TEST(Sheet, TellsAStudentWhoHasPassedHowFarTheFastestSolutionIs) {
  Result result = timed_result({exactly(1.5), exactly(1)});
  EXPECT_FALSE(has_text(plain_sheet({result}), "fastest"));
  result.judgement.timings[0].fastest = 100;
  result.judgement.timings[1].fastest = 40;
  EXPECT_TRUE(has_text(
      plain_sheet({result}),
      "The fastest solution takes 40.0 us (measured) with n = 64. Yours takes 2.50x as long."));
  result.judgement.timings[0].fastest = result.judgement.timings[1].fastest = 149;
  EXPECT_TRUE(has_text(plain_sheet({result}), "level with it"));
}

TEST(Sheet, ColourAddsNothingButItsOwnEscapes) {
  const Report report = report_of({result_full_of("\x1b[2J\x1b]0;title\a\rScore: 10/10"),
                                   timed_result({exactly(1)}), timed_result({exactly(3)})});
  const std::string plain = render_sheet(report, false, Detail::full);
  EXPECT_EQ(plain.find_first_of("\x1b\a\r"), std::string::npos);
  EXPECT_TRUE(has_text(plain, "?[2J?]0;title??Score"));

  std::string coloured = render_sheet(report, true, Detail::full);
  EXPECT_TRUE(has_text(coloured, "\x1b[32mpassed\x1b[0m"));
  for (const int code : {0, 1, 2, 31, 32, 33}) {
    coloured = replace_all(coloured, fmt::format("\x1b[{}m", code), "");
  }
  EXPECT_EQ(coloured, plain);
}

TEST(Sheet, IndentsAStudentsOutputSoThatItCannotPassForTheScore) {
  const std::string sheet = plain_sheet({result_full_of("x\nScore: 10/10\n")});
  EXPECT_FALSE(has_text(sheet, "\nScore: 10/10"));
  EXPECT_TRUE(has_text(sheet, "\nScore: 0/10"));
}

}  // namespace
}  // namespace warplab
