#include "grader/report/sheet.hpp"
#include "tests/grader/made_up_results.hpp"
#include "tests/grader/teach/gradebook/exports.hpp"

namespace warplab {
namespace {

const std::string kCanvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (71),Current Score (2026)\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,,20.00,(read only)\n"
    "\"A, Student\",11,s001,login_a,One,,0.00\n"
    "\"B, Student\",12,s002,login_b,One,7.00,35.00\n"
    "\"C, Student\",13,s003,login_c,One,EX,\n"
    "\"D, Student\",14,s004,login_d,One,3.00,15.00\n";

// An upload holds no other column that Canvas could import.
std::string without_last_column(const std::string& text) {
  std::string shorter;
  for (const std::string& line : split_lines(text))
    shorter += line.substr(0, line.rfind(',')) + '\n';
  return shorter;
}

const std::string kWorksheet =
    "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Feedback "
    "comments\"\n"
    "\"Participant 5\",\"Student A\",a@example.org,Submitted,,50.00,\"one,\n\"\"two\"\"\"\n"
    "\"Participant 6\",\"Student B\",b@example.org,Submitted,,50.00,\n";

TEST(Gradebook, ScalesCanvasScoresAndSaysWhatItDid) {
  const FilledGradebook result = filled(
      kCanvas, {scored("astudent", 87, Platform::canvas, "11"), scored("login_b", 100),
                scored("login_c", 50), scored("login_d", std::nullopt), scored("student_z", 1)});
  EXPECT_EQ(result.bytes, without_last_column(replace_all(
                              replace_all(kCanvas, "One,,", "One,17.4,"), "7.00", "20")));
  EXPECT_EQ(remarks_of(result),
            "Canvas gradebook: filled in \"Lab 3 (71)\" for 2 of 4 students.\n"
            "Scores out of 100 are scaled to the column's maximum of 20.\n"
            "Replaced an existing grade: login_b (7.00 is now 20).\n"
            "Ungraded, so left alone: login_d.\n"
            "Excused, so left alone: login_c.\n"
            "Submissions that match no single row, to enter by hand: student_z (no row fits).\n");
}

TEST(Gradebook, LeavesAGradeThatIsAlreadyRight) {
  const FilledGradebook result = filled(kCanvas, {scored("login_b", 35)});
  EXPECT_EQ(result.bytes, without_last_column(kCanvas));
  EXPECT_FALSE(has_text(remarks_of(result), "Replaced"));
  EXPECT_TRUE(has_text(remarks_of(result), "left alone: A, Student (line 4); C, Student (line 6)"));
}

TEST(Gradebook, ReadsCanvasWithSplitNamesAndShortRows) {
  const std::string text =
      "LastName;FirstName;ID;Section;Lab (1)\nPoints Possible;;;;1.000,00\nA;Student;11";
  EXPECT_EQ(filled(text, {scored("astudent", 50)}).bytes, text + ";;500");
}

TEST(Gradebook, FillsAWorksheetByParticipant) {
  EXPECT_EQ(filled(kWorksheet, {scored("Student B", 75, Platform::moodle, "6")}).bytes,
            replace_all(kWorksheet, "b@example.org,Submitted,", "b@example.org,Submitted,37.5"));
}

TEST(Gradebook, FillsATranslatedWorksheetWithDecimalCommas) {
  const std::string text =
      "ID,\"Vollständiger Name\",Status,Gruppe,Bewertung,Bestwertung,\"Zuletzt geändert "
      "(Abgabe)\"\n"
      "Teilnehmer/in5,\"Student A\",Abgegeben,,,\"10,00\",-\n";
  EXPECT_EQ(filled(text, {scored("Student A", 75, Platform::moodle, "5")}).bytes,
            replace_all(text, ",,,", ",,\"7,5\","));
}

TEST(Gradebook, FillsAGradeExportWithoutScaling) {
  const std::string text =
      "\"First name\",\"Last name\",\"ID number\",\"Email address\",\"Assignment: Lab 3 (Real)\","
      "\"Assignment: Lab 3 (Percentage)\",\"Assignment: Lab 3 (Feedback)\",\"Course total (Real)\","
      "\"Last downloaded from this course\"\n"
      "Student,A,900,a@example.org,-,-,,-,1798000000\n";
  for (const Grade& grade : {scored("Student A", 75, Platform::moodle, "5"), scored("900", 75)}) {
    const FilledGradebook result = filled(text, {grade});
    EXPECT_EQ(
        result.bytes,
        "\"First name\",\"Last name\",\"ID number\",\"Email address\",\"Assignment: Lab 3 (Real)\","
        "\"Last downloaded from this course\"\nStudent,A,900,a@example.org,75,1798000000\n");
    EXPECT_TRUE(has_text(remarks_of(result), "no maximum, so scores are out of 100"));
  }
}

TEST(Gradebook, FillsATranslatedGradeExport) {
  const std::string text =
      "Prénom:Nom:Courriel:\"Devoir : TP 3 (Brut)\":\"Total du cours (Brut)\":Dernier\n"
      "Student:A:a@example.org:-:-:1798000000\n";
  EXPECT_TRUE(has_text(refusal(text), "\n  Devoir : TP 3 (Brut)\n  Total du cours (Brut)"));
  EXPECT_EQ(filled(text, {scored("a", 75)}, "tp 3").bytes,
            "Prénom:Nom:Courriel:\"Devoir : TP 3 "
            "(Brut)\":Dernier\nStudent:A:a@example.org:75:1798000000\n");
}

TEST(Gradebook, TakesNoDamagedWorksheetForAGradeExport) {
  EXPECT_TRUE(has_text(refusal("ID,Name,E-Mail,Bewertung,Bestwertung,Geändert (Bewertung)\n"
                               "Teilnehmer/in5,Student A,a@example.org,,#REF!,-\n"),
                       "it is not a Canvas gradebook"));
}

TEST(Gradebook, ReadsCanvasAsASpreadsheetLeavesIt) {
  const std::string text =
      "Student,ID,Section,Lab（1）\nOut "
      "of,,,2.0E+01\nstudent_a,\"1,234\",One,\nstudent_b,56.0,One,\nTotal,,,0\n";
  const FilledGradebook result = filled(text, {scored("student_a", 50, Platform::canvas, "1234"),
                                               scored("student_b", 50, Platform::canvas, "56")});
  EXPECT_EQ(result.bytes, replace_all(text, "One,", "One,10"));
  EXPECT_TRUE(has_text(remarks_of(result), "for 2 of 2 students"));
}

TEST(Gradebook, ChoosesAColumnOnlyWhenOneIsMeant) {
  const std::string text =
      "Student,ID,Section,Lab 1 (7),Lab 1 report (8),Lab 10 (9),New\nstudent_a,11,One,,,,\n";
  const auto row_for = [&](const std::string& column) {
    return filled(text, {scored("student_a", 5)}, column).bytes;
  };
  EXPECT_EQ(row_for("lab 1"), "Student,ID,Section,Lab 1 (7)\nstudent_a,11,One,5\n");
  EXPECT_EQ(row_for("report"), "Student,ID,Section,Lab 1 report (8)\nstudent_a,11,One,5\n");
  EXPECT_EQ(row_for("Lab 10 (9)"), "Student,ID,Section,Lab 10 (9)\nstudent_a,11,One,5\n");
  EXPECT_EQ(row_for("New"), "Student,ID,Section,New\nstudent_a,11,One,5\n");
  for (const char* column : {"", "Lab", "Lab 2", "ID", "?"}) {
    EXPECT_TRUE(
        has_text(refusal(text, column), ":\n  Lab 1 (7)\n  Lab 1 report (8)\n  Lab 10 (9)"));
  }
}

TEST(Gradebook, KeepsOnlyItsOwnColumnsOfBlackboard) {
  const std::string text =
      "Username,Availability,Essay [Total Pts: 5 Score] |1,Feedback to Learner,Lab [Total Pts: 10 "
      "Score] |2,"
      "Grading Notes,Feedback to Learner\nstudent_a,Yes,3,Good,,Asked twice,\n";
  EXPECT_EQ(filled(text, {scored("student_a", 50)}, "Lab").bytes,
            "Username,Availability,Lab [Total Pts: 10 Score] |2,Grading Notes,Feedback to Learner\n"
            "student_a,Yes,5,Asked twice,\n");
}

TEST(Gradebook, KnowsItsOwnCommentWithOrWithoutTagsButNotWithAPersonsWords) {
  const auto is_renewed = [](const std::string& comment) {
    Grade grade = scored("Student B", 75, Platform::moodle, "6");
    grade.feedback = "the new sheet";
    const std::string text = replace_all(kWorksheet, "50.00,\n",
                                         "50.00,\"" + replace_all(comment, "\"", "\"\"") + "\"\n");
    return has_text(filled(text, {grade}).bytes, grade.feedback);
  };
  for (Result result : {timed_result({exactly(1)}), timed_result({exactly(9)}), wrong_result({}),
                        result_at(Progress::not_started), result_at(Progress::compile_error),
                        result_at(Progress::requested)}) {
    result.judgement.request.source = "stored/file";
    const std::string sheet = render_sheet(report_of({result}), false);
    EXPECT_TRUE(is_renewed("<pre>" + replace_all(sheet, "\n", "<br>") + "</pre>")) << sheet;
    EXPECT_TRUE(is_renewed(replace_all(sheet, "\n", ""))) << sheet;
    EXPECT_FALSE(is_renewed(replace_all(sheet, "\n", "") + "See me on Monday."));
    EXPECT_FALSE(is_renewed("See me on Monday. " + sheet));
  }
}

TEST(MoodleStatus, GivesTheHoursOrNothing) {
  using gradebook::hours_late_in;
  EXPECT_EQ(hours_late_in("Submitted for grading - Graded"), 0);
  EXPECT_EQ(hours_late_in("Submitted for grading - 1 day 30 mins late - Graded"), 24.5);
  EXPECT_EQ(hours_late_in(
                "Submitted for grading - Extension granted until: Friday, 5 March 2027, 2:00 AM"),
            0);
  EXPECT_EQ(hours_late_in("Remis pour évaluation - 2 jours 1 heure en retard"), 49);
  EXPECT_EQ(hours_late_in("Enviado para calificar - 1 día 2 horas después"), 26);
  EXPECT_EQ(hours_late_in("Inlämnad - 3 dagar 2 minuter sent"), std::nullopt);
  EXPECT_EQ(hours_late_in("評定のために提出済み - 3 日 2 時間遅れ"), std::nullopt);
}

TEST(Gradebook, RefusesWhatItCannotFillSafely) {
  using namespace std::string_literals;
  EXPECT_TRUE(has_text(refusal(""), "export.csv: it is not a Canvas gradebook"));
  EXPECT_TRUE(has_text(refusal("a,b\n1,2\n"), "not a Canvas gradebook"));
  EXPECT_TRUE(has_text(refusal("PK\3\4\0\0"s), "save it as CSV"));
  EXPECT_TRUE(has_text(refusal("Student,ID,Lab (1)\n"), "lists no students"));
  EXPECT_TRUE(has_text(refusal(kCanvas, "Current Score (2026)"), "no column called"));
  EXPECT_TRUE(has_text(refusal(kCanvas + "\"E, Stu"), "quote in line 8"));
  EXPECT_TRUE(has_text(refusal(replace_all(kCanvas, "\"", "")), "line 4 has more cells"));
  EXPECT_TRUE(has_text(refusal(replace_all(kCanvas, "20.00", "1.000")), "no clear number"));
  EXPECT_TRUE(has_text(refusal(replace_all(kWorksheet, "Maximum grade", "Scale")), "on a scale"));
  EXPECT_TRUE(has_text(refusal(replace_all(kWorksheet, "50.00,\n", "5,\n")), "not the same"));
  EXPECT_TRUE(has_text(refusal(std::string((16 << 20) + 1, 'x')), "the limit is"));
  EXPECT_TRUE(
      has_text(message_of<UsageError>([] { const gradebook::Export missing({"missing.csv"}); }),
               "missing.csv: cannot read"));
}

TEST(Gradebook, TellsAPersonsGradeFromOursEvenIfItWasOursOnce) {
  const TemporaryFolder folder;
  gradebook::CellHistories histories;
  int exports = 0;
  const auto cell_after = [&](const std::string& exported, int score, bool is_new_export = true) {
    exports += is_new_export ? 1 : 0;
    const std::string start =
        "Student,ID,Section,Lab (1)\nStudent A,1," + std::to_string(exports) + ',';
    write_file(folder.path() / "export.csv", start + exported);
    const FilledGradebook result = gradebook::Export({folder.path() / "export.csv"})
                                       .fill({scored("Student A", score)}, histories);
    histories = result.histories;
    return result.bytes.starts_with(start) ? result.bytes.substr(start.size()) : "no row";
  };
  EXPECT_EQ(cell_after("", 90), "90");
  EXPECT_EQ(cell_after("90", 50), "50");
  EXPECT_EQ(cell_after("90", 50, false), "50");
  EXPECT_EQ(cell_after("90", 50), "90");    // put back by hand
  EXPECT_EQ(cell_after("", 60), "no row");  // an older export
  EXPECT_EQ(cell_after("50", 50), "50");
  EXPECT_EQ(cell_after("50", 60), "60");
  EXPECT_EQ(cell_after("50", 70), "70");  // the 60 was never uploaded
  EXPECT_EQ(cell_after("0", 70), "0");
  EXPECT_EQ(cell_after("B+", 70), "B+");
}

}  // namespace
}  // namespace warplab
