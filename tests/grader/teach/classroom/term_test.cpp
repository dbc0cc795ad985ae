// `grader class` over a term: several downloads, a course file, overrides and gradebooks.
#include "tests/grader/teach/classroom/term.hpp"

#include <random>
#include <span>

#include "grader/teach/gradebook/table.hpp"
#include "harness/support/encoding.hpp"

namespace warplab {
namespace {

constexpr const char* kTermFile = R"(exercises: [add, branch, sum]
points:
  add: {correct: 6.5, fast: 3.5}
  sum: 7.5
partial_credit: true
late:
  percent_per_day: 10
  extensions:
    - {student: Student C, days: 3, lab: 2}
)";

TEST_F(Term, OnCanvasEndsWithTheExpectedGradebook) {
  put("term.yaml", kTermFile);
  // Canvas's own gradebook: for each lab, the column as it was last uploaded.
  std::map<std::string, std::string> columns;
  for (const auto& [lab, points] : {std::pair("1", 10), {"2", 7}, {"3", 20}})
    columns[lab] = fmt::format(
        "Student,ID,Section,Lab {0} ({0})\n    Points Possible,,,{1}\n"
        "\"A, Student\",101,One,\n\"B, Student\",102,One,\n\"C, Student\",103,One,\n",
        lab, points);
  const auto assignment = [&](const std::string& lab, Words words) {
    put("book.csv", columns[lab]);
    words.insert(words.end(), {"--out", "lab" + lab, "--lab", lab, "--course", "term.yaml",
                               "--gradebook", "book.csv", "--gradebook-column", "Lab " + lab});
    const std::string summary = grade(words);
    columns[lab] = get("lab" + lab + "/gradebook.csv");
    return summary;
  };

  put("1/first/studenta_101_9001_add.cu", add_but_for_zero);
  put("1/first/studentb_102_9002_add.cu", broken);
  assignment("1", {"1/first"});
  EXPECT_EQ(scores("lab1"), "studenta=6.06 studentb=0 ");  // right at 14 of 15 sizes
  put("1/late/studentb_LATE_102_9010_add-1.cu", right_add);
  put("1/late/studentc_LATE_103_9011_lab1.cu", right_add);
  EXPECT_TRUE(has_text(assignment("1", {"1/late"}), "studentb: 0/10 is now 9/10"));

  put("2/studenta_101_9101_branch.cu", right_branch);
  put("2/studentb_102_9102_branch.cu", broken);
  put("2/studentc_LATE_103_9103_branch.cu", right_branch);
  put("regrades.csv",
      "student,exercise,score,reason\n102,branch,4.5,Only a semicolon was missing\n");
  EXPECT_TRUE(has_text(assignment("2", {"2", "--overrides", "regrades.csv"}),
                       "studentc: Late, with an extension of 3 days: no points off"));
  assignment("2", {"2"});
  EXPECT_TRUE(has_text(get("lab2/students/studentb/sheet.txt"),
                       "Only a semicolon was missing\nScore: 4.5/7"));

  put("3/studenta_101_9201_sum.cu", right_sum);
  put("3/studentb_102_9202_sum.cu", broken);
  assignment("3", {"3"});
  columns["3"] = replace_all(columns["3"], "One,0\n", "One,11\n");  // by hand, in Canvas
  put("term.yaml",
      replace_all(kTermFile, "{correct: 6.5, fast: 3.5}", "{correct: 2.6, fast: 2.4}"));
  EXPECT_TRUE(has_text(assignment("1", {}), "Lowered\n    studenta: 6.06/10 is now 2.42/5"));
  EXPECT_TRUE(has_text(assignment("3", {"3"}),
                       "left alone unless you add --replace-grades: studentb (11; ours is 0)"));
  std::string uploaded;
  for (const auto& [lab, column] : columns) {
    for (const std::string& row : split_lines(column.substr(column.find('"'))))
      uploaded += row.substr(row.rfind(','));
  }
  EXPECT_EQ(uploaded, ",4.84,9,9,7,4.5,7,20,11,");
#ifdef WARPLAB_HAS_LIBARCHIVE
  EXPECT_TRUE(has_text(get("lab1/feedback/canvas.zip"), "studentb_102_9010_sheet.txt"));
  EXPECT_FALSE(has_text(get("lab3/feedback/canvas.zip"), "studentb_"));
#endif
}

TEST_F(Term, OnMoodleEndsWithTheExpectedWorksheets) {
  put("term.yaml", kTermFile);
  // Each row's status, group, grade, "can be changed" and comment.
  const auto assignment = [&](const std::string& lab, const Words& rows, Words words) {
    std::string sheet =
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be "
        "changed,Feedback comments\n";
    for (std::size_t i = 0; i < rows.size(); ++i)
      sheet += fmt::format("Participant {},Student {:c},{:c}@example.org,{}\n", i + 5, 'A' + i,
                           'a' + i, rows[i]);
    put("sheet.csv", sheet);
    words.insert(words.end(), {"--out", "lab" + lab, "--lab", lab, "--course", "term.yaml",
                               "--gradebook", "sheet.csv"});
    grade(words);
    std::string result;
    const gradebook::Table table = gradebook::parse_table(get("lab" + lab + "/gradebook.csv"), ',');
    for (const gradebook::Row& row : std::span(table.rows).subspan(1))
      result += fmt::format("{}:{} ", row[5], has_text(row[8], "<br>Score: ") ? "sheet" : row[8]);
    return result;
  };

  put("1/first/Student A_5_assignsubmission_file/add.cu", slow_add);
  put("1/first/Student B_6_assignsubmission_file/add.cu", right_add);
  EXPECT_EQ(
      assignment("1", {"Submitted,,,100,Yes,", "Submitted,,55,100,No,", "No submission,,,100,Yes,"},
                 {"1/first"}),
      "65:sheet 55: : ");
  put("1/late/Student A_5_assignsubmission_file/add.cu", right_add);
  put("1/late/Student C_7_assignsubmission_file/add.cu", right_add);
  EXPECT_EQ(assignment("1",
                       {"Submitted for grading - 5 mins 2 secs late,,65.00,100,Yes,",
                        "Submitted,,55,100,No,",
                        "Submitted for grading - 2 days 3 hours late,,,100,Yes,Well done"},
                       {"1/late"}),
            "90:sheet 55: 70:Well done ");

  put("2/Group 1_5_assignsubmission_file/branch.cu", right_branch);
  put("2/Group 2_6_assignsubmission_file/branch.cu", broken);
  const std::string late = "Submitted for grading - 1 day 1 hour late,Group 1,,7,Yes,";
  EXPECT_EQ(assignment("2", {"Submitted,Group 2,,7,Yes,", late, late}, {"2"}),
            "0:sheet 5.6:sheet 7:sheet ");
#ifdef WARPLAB_HAS_LIBARCHIVE
  EXPECT_TRUE(
      has_text(get("lab1/feedback/moodle.zip"), "StudentC_7_assignsubmission_file_/sheet.txt"));
#endif

  put("3/Student A_5_assignsubmission_file/sum.cu", right_sum);
  put("3/Student B_6_assignsubmission_file/sum.cu", broken);
  put("set.csv",
      "student,exercise,score,reason\nb@example.org,,3,Oral exam\nStudent C,sum,7.5,Sent by "
      "mail\n");
  const Words rows(3, "Submitted,,,15,Yes,");
  EXPECT_EQ(assignment("3", rows, {"3", "--overrides", "set.csv"}), "15:sheet 6:sheet 15:sheet ");
  put("term.yaml", replace_all(kTermFile, "sum: 7.5", "sum: 10"));
  EXPECT_EQ(assignment("3", rows, {}), "15:sheet 4.5:sheet 11.25:sheet ");
}

TEST_F(Term, KilledAtAnyPointItResumesToTheSameFiles) {
  put_first_batch();
  put("late/studentb_LATE_102_9005_add.cu", slow_add);
  put("term.yaml", "late: {percent_per_day: 10}\n");
  put("set.csv", "student,exercise,score,reason\nstudenta,,4,Copied a line\n");
  put("book.csv", "Student,ID,Section,Lab (1)\nStudent A,101,One,\nStudent B,102,One,\n");
  const auto step = [](int number, const std::string& out) {
    Words words{"--out",       out,        "--exercise", "add",
                "--gradebook", "book.csv", "--course",   "term.yaml"};
    if (number == 0) words.emplace_back("first");
    if (number == 1) words.insert(words.end(), {"late", "--overrides", "set.csv"});
    return words;
  };
  for (const int number : {0, 1}) grade(step(number, "calm"));
  std::mt19937 random(9);
  for (const int number : {0, 1}) {
    // Each try gets a little further, until one ends by itself.
    for (double seconds = 0.005;
         run(command(step(number, "killed")), Seconds{seconds}).ending.timed_out;)
      seconds *= std::uniform_real_distribution(1.05, 1.4)(random);
    grade(step(number, "killed"));
  }
  EXPECT_EQ(scores("killed"), "studenta=4 studentb=2.7 ");
  EXPECT_EQ(files_in("killed"), files_in("calm"));
}

TEST_F(Term, DownloadsAddUpInAnyOrderAndAnEarlierStateComesBack) {
  put_first_batch();
  put("late/studenta_LATE_101_9005_add.cu", slow_add);
  put("late/studentc_LATE_103_9006_add.cu", right_add);
  const std::string all = "studenta=3 studentb=0 studentc=5 ";
  grade({"late", "first", "--out", "reversed", "--exercise", "add"});
  EXPECT_EQ(scores("reversed"), all);
  for (const char* name : {"first", "late"}) {
    fs::create_directories(folder.path() / "both");
    fs::copy(folder.path() / name, folder.path() / "both" / name);
  }
  grade({"both", "--out", "together", "--exercise", "add"});
  EXPECT_EQ(scores("together"), all);

  grade({"first", "--out", "r", "--exercise", "add"});
  EXPECT_TRUE(has_text(grade({"late", "--out", "r", "--exercise", "add"}),
                       "Lowered\n    studenta: 5/5 is now 3/5"));
  const auto written = fs::last_write_time(folder.path() / "r/students/studentc/sheet.html");
  EXPECT_TRUE(grade({"first", "--out", "r", "--exercise", "add"}).starts_with("0 of"));
  EXPECT_EQ(scores("r"), all);
  EXPECT_EQ(fs::last_write_time(folder.path() / "r/students/studentc/sheet.html"), written);
  EXPECT_TRUE(grade({"--out", "r", "--student", "Student C"}).starts_with("1 of 1 "));

  for (const auto& [rule, score] : {std::pair("first", 5), {"best", 5}, {"last", 3}}) {
    put("term.yaml", fmt::format("attempt: {}\n", rule));
    grade({"--out", "reversed", "--course", "term.yaml"});
    EXPECT_TRUE(scores("reversed").starts_with(fmt::format("studenta={} ", score))) << rule;
  }
  EXPECT_TRUE(has_text(grade({"--out", "r", "--restore", "1"}), "Dropped\n    studentc: was 5/5"));
  EXPECT_EQ(scores("r"), "studenta=5 studentb=0 ");
  EXPECT_FALSE(fs::exists(folder.path() / "r/students/studentc"));
  grade({"--out", "r", "--restore", "2"});
  EXPECT_EQ(scores("r"), all);
  EXPECT_TRUE(has_text(grade({"--out", "r", "--restore", "9"}, 2), "no state to restore"));
}

TEST_F(Term, AGradeChangedByHandInTheResultsStays) {
  put_first_batch();
  const Words words{"first", "--out", "r", "--exercise", "add"};
  grade(words);
  const std::string edited = replace_all(get("r/grades.csv"), "studentb,0,", "studentb,2.5,");
  put("r/grades.csv", replace_all(edited, "2.5", "two"));
  EXPECT_TRUE(has_text(grade(words, 2), "grades.csv:3: the score is 'two'"));
  put("r/grades.csv",
      "\xef\xbb\xbf" +
          replace_all(replace_all(replace_all(edited, ",", ";"), "2.5", "2,5"), "\n", "\r\n"));
  for (int run = 0; run < 2; ++run) {
    grade(words);
    EXPECT_EQ(scores("r"), "studenta=5 studentb=2.5 ");
  }
  const std::string open_in_spreadsheet = get("r/grades.csv");
  put("first/studenta_101_9007_add.cu", slow_add);
  grade(words);
  put("r/grades.csv", replace_all(open_in_spreadsheet, "studentb,2.5,", "studentb,1,"));
  EXPECT_TRUE(has_text(grade(words, 2), "saved from an older copy"));
  fs::remove(folder.path() / "r/grades.csv");
  grade(words);
  put("r/grades.csv", replace_all(get("r/grades.csv"), "studentb,2.5,", "studentb,,"));
  grade(words);
  EXPECT_EQ(scores("r"), "studenta=3 studentb=0 ");
}

TEST_F(Term, AMoodleStudentIsFollowedThroughOldTextsNewNamesAndOtherGroups) {
  const auto give = [&](const std::string& download, const std::string& name,
                        const std::string& text) {
    put(download + '/' + name + "_assignsubmission_file/add.cu", text);
    grade({download, "--out", "r", "--exercise", "add"});
    return scores("r");
  };
  give("1", "Student A_5", right_add);
  EXPECT_EQ(give("2", "Student A_5", slow_add), "Student A=3 ");
  EXPECT_EQ(give("3", "Student A_5", right_add), "Student A=5 ");
  EXPECT_EQ(give("2", "Student A_5", slow_add), "Student A=5 ");
  EXPECT_EQ(give("4", "Student X_5", right_add), "Student A=5 ");
  const std::string heading = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n";
  put("sheet.csv",
      heading + "Participant 5,Student X,Submitted,,,5\nParticipant 6,\"A, Student\",,,,5\n");
  put("set.csv", "student,exercise,score,reason\nstudent a,,1,Oral\n");
  EXPECT_TRUE(has_text(
      grade({"--out", "r", "--gradebook", "sheet.csv", "--overrides", "set.csv"}, 2), "could be"));
  grade({"--out", "r", "--gradebook", "sheet.csv"});
  EXPECT_TRUE(has_text(get("r/gradebook.csv"), "Student X,Submitted,,5,5"));

  put("g/Group 1_1_assignsubmission_file/add.cu", right_add);
  put("g/Group 2_2_assignsubmission_file/add.cu", slow_add);
  put("term.yaml", "late: {extensions: [{student: Student B, days: 1}]}\n");
  for (const auto& [group, score] : {std::pair(1, 5), {2, 3}}) {
    put("sheet.csv",
        heading + fmt::format("Participant 6,Student B,Submitted,Group {},,5\n", group));
    grade({"g", "--out", "groups", "--exercise", "add", "--gradebook", "sheet.csv", "--course",
           "term.yaml"});
    EXPECT_TRUE(get("groups/gradebook.csv").ends_with(fmt::format(",{},5\n", score)));
  }
}

TEST_F(Term, DaysLateStaysWithTheAttemptForWhichItWasGiven) {
  const auto give = [&](const std::string& rule, int days, const Words& downloads = {}) {
    put("term.yaml", fmt::format("attempt: {}\nlate:\n  percent_per_day: 10\n  unknown_days: 2\n  "
                                 "days_late:\n    - {{student: studenta, days: {}}}\n",
                                 rule, days));
    Words words{"--out", "r", "--exercise", "add", "--course", "term.yaml"};
    words.insert(words.end(), downloads.begin(), downloads.end());
    grade(words);
    return scores("r");
  };
  put("1/studenta_LATE_101_9001_add.cu", right_add);
  put("2/studenta_LATE_101_9002_add.cu", slow_add);
  EXPECT_EQ(give("last", 0, {"1"}), "studenta=5 ");
  EXPECT_EQ(give("last", 0, {"2"}), "studenta=2.4 ");
  EXPECT_TRUE(has_text(get("r/grades.csv"), "before this attempt came in"));
  EXPECT_EQ(give("last", 5), "studenta=1.5 ");
  EXPECT_FALSE(has_text(get("r/grades.csv"), "before this attempt came in"));
  EXPECT_EQ(give("best", 5), "studenta=4 ");
  EXPECT_EQ(give("best", 1), "studenta=4.5 ");
}

TEST_F(Term, AnUploadWithNoFileOfTheAssignmentChangesNoPenalty) {
  put("term.yaml", "late: {percent_per_day: 10}\n");
  put("1/studenta_101_9001_add.cu", right_add);
  put("1/studentb_LATE_102_9002_add.cu", right_add);
  put("2/studenta_LATE_101_9003_report.pdf", "%PDF");
  put("2/studentb_102_9004_sum.cu", right_sum);
  for (const char* download : {"1", "2"}) {
    grade({download, "--out", "r", "--exercise", "add", "--course", "term.yaml"});
    EXPECT_EQ(scores("r"), "studenta=5 studentb=4.5 ");
  }
  EXPECT_TRUE(has_text(get("r/grades.csv"), "does not count"));
}

TEST_F(Term, AMoodleDownloadThatIsRenamedOrCollectedIsNoNewAttempt) {
  put("1/Student A_5_assignsubmission_file/add.cu", slow_add);
  put("2/Student A_5_assignsubmission_file/add.cu", right_add);
  grade({"1", "2", "--out", "r", "--exercise", "add"});
  fs::rename(folder.path() / "1", folder.path() / "renamed");
  grade({"renamed", "--out", "r"});
  EXPECT_EQ(scores("r"), "Student A=5 ");
  put("both/1/Student A_5_assignsubmission_file/add.cu", slow_add);
  put("both/2/Student A_5_assignsubmission_file/add.cu", right_add);
  grade({"both", "--out", "r"});
  EXPECT_TRUE(has_text(get("r/grades.csv"), "Attempt 2 of 2 counts"));
}

TEST_F(Term, AnOverrideCanBeWithdrawnAfterTheTermsFolderHasMoved) {
  put_first_batch();
  const std::string heading = "student,exercise,score,reason\n";
  put("old/set.csv", heading + "studenta,,4,Oral\nstudentb,,2,Oral\n");
  grade({"first", "--out", "old/r", "--exercise", "add", "--overrides", "old/set.csv"});
  fs::rename(folder.path() / "old", folder.path() / "new");
  put("new/set.csv", heading + "studenta,,4,Oral\n");
  grade({"--out", "new/r", "--overrides", "new/set.csv"});
  EXPECT_EQ(scores("new/r"), "studenta=4 studentb=0 ");
  fs::remove_all(folder.path() / "new/r/.store");
  EXPECT_TRUE(has_text(grade({"--out", "new/r"}, 2), "lacks its hidden folder"));
}

TEST_F(Term, AnOldSpreadsheetWithFewerColumnsBecomesNoOverride) {
  put_first_batch();
  grade({"first", "--out", "r", "--exercise", "add"});
  put("late/studentb_102_9005_add.cu", right_add);
  grade({"late", "--out", "r"});
  put("r/grades.csv", "student,score\nstudenta,5\nstudentb,0\n");
  EXPECT_TRUE(has_text(grade({"--out", "r"}, 2), "saved from an older copy"));
}

TEST_F(Term, FilesAsPeopleSaveThemGiveTheSameGrades) {
  put_first_batch();
  const std::string course = "points:\n  add: 7.5\nspeed_percent: 20\n";
  const std::string overrides = "student,exercise,score,reason\nstudentb,add,2.5,Très bien\n";
  const auto on_windows = [](const std::string& text) { return replace_all(text, "\n", "\r\n"); };
  const std::string from_excel =
      "Reason;Student;Exercise;Score;Date, time;\n\"Très bien\"; Student B ;ADD;2,5;3 "
      "March;\n;;;;\n";
  int number = 0;
  for (const auto& [yaml, csv] :
       {std::pair(course, overrides),
        {"\xef\xbb\xbf" + on_windows(course),
         recode(on_windows("sep=;\n" + from_excel), "UTF-8", "CP1252").value()},
        {recode("points:\n\u00a0\u00a0add: 7,5\nspeed_percent: 20 %\nlate:\n", "UTF-8", "UTF-16")
             .value(),
         recode(replace_all(overrides, ",", "\t"), "UTF-8", "UTF-16").value()}}) {
    put("term.yaml", yaml);
    put("set.csv", csv);
    const std::string out = std::to_string(number++);
    grade({"first", "--out", out, "--exercise", "add", "--course", "term.yaml", "--overrides",
           "set.csv"});
    EXPECT_EQ(scores(out), "studenta=7.5 studentb=2.5 ");
    EXPECT_EQ(get(out + "/grades.csv"), get("0/grades.csv"));
  }
}

TEST_F(Term, AMistakeIsNamedWithItsLineAndNothingIsWritten) {
  put_first_batch();
  const std::string heading = "student,exercise,score,reason\n";
  for (const auto& [file, text, message] : std::vector<std::array<std::string, 3>>{
           {"t.yaml", "format: 1\npionts: {}\n", "t.yaml:2: unknown key 'pionts'"},
           {"t.yaml", "points:\n  add: 1\n  ad: 2\n", "t.yaml:3: there is no exercise 'ad'"},
           {"t.yaml", "points: {add: 7,5}\n", "t.yaml:1: this needs its points"},
           {"t.yaml", "labs: [1,\n 98]\n", "t.yaml:2: there is no lab '98'"},
           {"t.yaml", "\nspeed_percent: 140%\n", "t.yaml:2: expected a number from 0 to 100"},
           {"t.yaml", "\ncard: t5\n", "t.yaml:2: "},
           {"t.yaml", "late:\n  due: 1 March\n", "t.yaml:2: expected a date"},
           {"o.csv", "student,exercise,points,reason\n", "o.csv:1: the column 'score' is missing"},
           {"o.csv", heading + "studenta,,1,a\nstudentx,,1,a\n", "o.csv:3: no student"},
           {"o.csv", heading + "studenta,sum,1,a\n", "o.csv:2: no exercise 'sum'"},
           {"o.csv", heading + "studenta,add,45,a\n", "o.csv:2: the score is '45'"},
           {"o.csv", heading + "studenta,add,4,5,a\n", "o.csv:2: this has a cell under no heading"},
           {"o.csv", "student,exercise,score,marker,reason,notes\nstudenta,add,4,5,x,a,\n",
            "o.csv:2: this has a cell under no heading"},
           {"o.csv", "student,exercise,score,reason,notes\nstudenta,add,4,5,a\n",
            "o.csv:2: the reason is missing"},
           {"o.csv", heading + "studenta,add,4,\n", "o.csv:2: the reason is missing"},
           {"o.csv", heading + "studenta,add,4,a\n101,add,3,b\n", "o.csv:3: an earlier line"}}) {
    put(file, text);
    EXPECT_TRUE(has_text(grade({"first", "--out", "r", "--exercise", "add",
                                file == "t.yaml" ? "--course" : "--overrides", file},
                               2),
                         message));
    EXPECT_FALSE(fs::exists(folder.path() / "r"));
  }
}

TEST_F(Term, TheExampleCourseFileWorksAsItIsAndWithEveryLineSwitchedOn) {
  const Command write{.arguments = {installation().programs() / "grader", "course", "term.yaml"},
                      .folder = folder.path()};
  ASSERT_TRUE(run(write, Seconds{60}).ending.succeeded());
  EXPECT_EQ(run(write, Seconds{60}).ending.exit_status, 2);
  const std::string receipt = "Lab 1_student_{}_attempt_2027-02-0{}-12-00-00_add.cu";
  put("bb/" + fmt::format(fmt::runtime(receipt), 'a', 1), slow_add);
  for (const char letter : {'a', 'b', 'c'})
    put("bb/" + fmt::format(fmt::runtime(receipt), letter, 4), right_add);
  put("book.csv",
      "Last Name,First Name,Username,Lab 1 [Total Pts: 10 Score] |77,Feedback to Learner,Feedback "
      "Format\nA,Student,student_a,Needs Grading\n");
  const Words words{"bb",       "--out",     "r",           "--exercise", "add",
                    "--course", "term.yaml", "--gradebook", "book.csv"};
  grade(words);
  EXPECT_EQ(scores("r"), "student_a=5 student_b=5 student_c=5 ");
  std::string text = get("term.yaml");
  for (const char* key : {"labs", "exercises", "points", "speed_percent", "partial_credit",
                          "attempt", "card", "hidden", "late"})
    text = replace_all(text, fmt::format("\n# {}:", key), fmt::format("\n{}:", key));
  put("term.yaml", replace_all(text, "\n#   ", "\n  "));
  grade(words);
  EXPECT_EQ(scores("r"), "student_a=5.25 student_b=6.75 student_c=5.25 ");
  EXPECT_TRUE(has_text(get("r/gradebook.csv"), "student_a,7,\"<pre>warplab score sheet"));
  EXPECT_TRUE(get("r/gradebook.csv").ends_with(",HTML\n"));
  put("term.yaml", replace_all(replace_all(get("term.yaml"), "attempt: last", "attempt: best"),
                               "day: 10", "day: 20"));
  grade(words);
  EXPECT_TRUE(scores("r").starts_with("student_a=4.5 ")) << scores("r");
}

TEST_F(Term, CodeTooSlowToCheckLeavesTheCellEmptyUnlessAnotherAttemptIsAsGoodAsItCouldBe) {
  put("term.yaml", "exercises: [add]\nattempt: best\n");
  put("first/student_a/add.cu",
      replace_all(right_add, "if (n == 0) return;",
                  "if (n == 0) return; while (n > 20000000) cudaMemsetAsync(sum, 0, 4);"));
  EXPECT_TRUE(
      has_text(grade({"first", "--out", "r", "--course", "term.yaml"}), "too slow to check"));
  EXPECT_EQ(scores("r"), "student_a= ");
  put("second/student_a/add.cu", slow_add);
  grade({"second", "--out", "r"});
  EXPECT_EQ(scores("r"), "student_a= ");
  put("third/student_a/add.cu", right_add);
  grade({"third", "--out", "r"});
  EXPECT_EQ(scores("r"), "student_a=5 ");
}

TEST_F(Term, DoubtLeavesTheCellEmptyAndTheLecturePageNamesNobody) {
  put("class/student_a/lab1.cu", right_add);
  put("class/student_b/one.cu", right_add);
  put("class/student_b/two.cu", slow_add);
  put("class/student_c/work.cu", "__global__ void mine() {}\n");
  put("class/student_d/add.cu", "int x = <b>;  // by student_d\n");
  const std::string summary = grade({"class", "--out", "r", "--exercise", "add"});
  EXPECT_EQ(scores("r"), "student_a=5 student_b= student_c= student_d=0 ");
  EXPECT_TRUE(has_text(summary, "one.cu and two.cu could both be add.cu."));
  EXPECT_TRUE(has_text(summary, "work.cu may be meant for it"));
  EXPECT_TRUE(has_text(get("r/lecture.html"), "int x = &#60;b&#62;;"));
  EXPECT_FALSE(has_text(get("r/lecture.html"), "student_"));
}

}  // namespace
}  // namespace warplab
