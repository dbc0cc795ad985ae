// Ordinary commands that must not turn into wrong grades, or wrong uploads.
#include <fcntl.h>

#include "harness/support/file_lock.hpp"
#include "tests/grader/teach/classroom/term.hpp"

namespace warplab {
namespace {

class CanvasTerm : public Term {
 protected:
  CanvasTerm() {
    put("first/studenta_101_9001_add.cu", right_add);
    put("first/studentb_102_9002_add.cu", right_add);
    put("book.csv",
        "Student,ID,SIS Login ID,Section,Lab 1 (501),Essay (502),Final Score\n"
        "    Points Possible,,,,20.00,10.00,(read only)\n"
        "\"Student, A\",101,a,One,,,4\n\"Student, B\",102,b,One,,7.00,7\n");
    grade({"first", "--out", "r", "--lab", "1", "--gradebook", "book.csv", "--gradebook-column",
           "Lab 1"});
  }

  std::string again(Words words, int status = 0) const {
    words.insert(words.end(), {"--out", "r"});
    return grade(words, status);
  }
};

TEST_F(CanvasTerm, OnlyOneOptionChangesTheAssignment) {
  const std::string grades = get("r/grades.csv");
  EXPECT_TRUE(has_text(grades, "studenta,5,20,"));
  EXPECT_TRUE(again({"--student", "studentb", "--exercise", "add"}).starts_with("1 of 1 "));
  again({"first"});
  EXPECT_TRUE(has_text(again({"first", "--lab", "1,2"}), "the assignment stays lab01/add"));
  EXPECT_TRUE(has_text(again({"--lab", "2"}, 2), "--change-assignment"));
  put("term.yaml", "exercises: [add]\n");
  EXPECT_TRUE(
      has_text(again({"--course", "term.yaml"}, 2), "the assignment has lab01/grid_stride"));
  EXPECT_EQ(get("r/grades.csv"), grades);

  EXPECT_TRUE(has_text(again({"--exercise", "add", "--change-assignment"}), "5/20 is now 5/5"));
  again({"--restore", "1"});
  EXPECT_EQ(get("r/grades.csv"), grades);
}

TEST_F(CanvasTerm, TheUploadHasNoOtherAssignment) {
  EXPECT_EQ(get("r/gradebook.csv"),
            "Student,ID,SIS Login ID,Section,Lab 1 (501)\n    Points Possible,,,,20.00\n"
            "\"Student, A\",101,a,One,5\n\"Student, B\",102,b,One,5\n");
}

TEST_F(CanvasTerm, AnEditOfTheGradesMeetsTheChecksOfAnOverride) {
  const std::string grades = get("r/grades.csv");
  for (const std::string score : {"45", "6", "-1", "4,5"}) {
    put("r/grades.csv", replace_all(grades, "102,,5,", "102,," + score + ','));
    EXPECT_TRUE(has_text(again({}, 2), score == "4,5" ? "grades.csv:3: this has more cells"
                                                      : "grades.csv:3: the score is '" + score +
                                                            "', and lab01/add is worth 5"));
  }
  // A total that only follows the exercise's cell is no override, so later work still counts.
  put("r/grades.csv",
      replace_all(grades, "studentb,5,20,graded,102,,5,", "studentb,4.5,20,graded,102,,4.5,"));
  EXPECT_FALSE(has_text(again({}), "The total was set"));
  EXPECT_EQ(scores("r"), "studenta=5 studentb=4.5 ");
}

TEST_F(CanvasTerm, ASpreadsheetThatStayedOpenIsRefusedAndRepeatedEditsAreNot) {
  const auto edit = [&](const std::string& from, const std::string& to) {
    put("r/grades.csv", replace_all(get("r/grades.csv"), from, to));
    return get("r/grades.csv");
  };
  const std::string open = edit("studenta,5,", "studenta,4,");
  put("late/studentb_102_9005_add.cu", slow_add);
  again({"late"});
  put("r/grades.csv", replace_all(open, "studenta,4,", "studenta,2,"));
  EXPECT_TRUE(
      has_text(again({}, 2), "grades.csv:3: this row seems to be saved from an older copy"));
  fs::remove(folder.path() / "r/grades.csv");
  again({});
  for (const auto& [from, to] : {std::pair(4, 2), {2, 4}}) {
    edit(fmt::format("studenta,{},", from), fmt::format("studenta,{},", to));
    again({});
  }
  put("set.csv", "student,exercise,score,reason\nstudenta,,1,Oral exam\n");
  again({"--overrides", "set.csv"});
  edit("studenta,1,", "studenta,4,");
  again({});
  EXPECT_EQ(scores("r"), "studenta=4 studentb=3 ");
}

TEST_F(CanvasTerm, WorkByMailKeepsItsPenaltyAndNeverReachesANamesake) {
  put("term.yaml", "late: {percent_per_day: 10}\n");
  put("late/studentb_LATE_102_9005_add.cu", broken);
  again({"late", "--course", "term.yaml"});
  put("mail/Student B/add.cu", right_add);
  again({"mail"});
  EXPECT_EQ(scores("r"), "studenta=5 studentb=4.5 ");

  put("book.csv", get("book.csv") + "\"Student, A\",103,c,One,,,\n");
  put("more/Student A/add.cu", broken);
  EXPECT_TRUE(has_text(again({"more", "--gradebook", "book.csv", "--gradebook-column", "Lab 1"}),
                       "fit equally"));
  again({"more"});
  EXPECT_EQ(scores("r"), "Student A=0 studenta=5 studentb=4.5 ");
}

TEST_F(CanvasTerm, ARunForOneStudentLeavesNobodyElseWithoutAScore) {
  fs::remove_all(folder.path() / "r/.store/judgements");  // as after a regrade that was killed
  again({"--student", "studentb"});
  EXPECT_EQ(scores("r"), "studenta=5 studentb=5 ");
}

TEST_F(CanvasTerm, ADryRunListsTheChangesAndWritesNothing) {
  put("late/studenta_LATE_101_9005_add.cu", slow_add);
  const auto before = files_in("r");
  const std::string ledger = get("r/class.json");
  EXPECT_TRUE(has_text(again({"late", "--dry-run"}), "Lowered\n    studenta: 5/20 is now 3/20"));
  EXPECT_TRUE(has_text(again({"--dry-run"}), "No score would change"));
  EXPECT_EQ(files_in("r"), before);
  EXPECT_EQ(get("r/class.json"), ledger);
  EXPECT_TRUE(
      has_text(grade({"late", "--out", "new", "--lab", "1", "--dry-run"}), "studenta: 3/20"));
  EXPECT_FALSE(fs::exists(folder.path() / "new"));
}

TEST_F(CanvasTerm, ANewSizeRegradesOnlyWhomTheRunIsAbout) {
  const std::string fails_at_77 =
      replace_all(right_add, "if (n == 0) return;", "if (n == 0 || n == 77) return;");
  put("late/studenta_101_9003_add.cu", fails_at_77);
  put("late/studentb_102_9004_add.cu", fails_at_77);
  const fs::path manifest = copy_course();
  write_file(manifest, replace_all(read_file(manifest),
                                   "      ranges: {n: {from: 0, to: 2147483647}}\n", ""));
  again({"late"});
  EXPECT_EQ(scores("r"), "studenta=5 studentb=5 ");

  write_file(manifest, replace_all(read_file(manifest), "33, 257,", "33, 77, 257,"));
  EXPECT_TRUE(again({"--exercise", "brighten"}).starts_with("0 of"));
  EXPECT_TRUE(has_text(again({"--student", "studentb"}),
                       "studenta\n    lab01/add: its tests, sizes or compilers have changed"));
  EXPECT_EQ(scores("r"), "studenta=5 studentb=0 ");
  again({});
  EXPECT_EQ(scores("r"), "studenta=0 studentb=0 ");
  again({"--restore", "1"});
  EXPECT_EQ(scores("r"), "studenta=5 studentb=5 ");
}

TEST_F(CanvasTerm, ChangedTestsRegradeButChangedCommentsDoNot) {
  const fs::path test = copy_course().parent_path() / "tests/add_test.cpp";
  write_file(test, read_file(test) + "// a remark\n");
  EXPECT_TRUE(again({}).starts_with("0 of 1 "));
  write_file(test, read_file(test) + "int more;\n");
  EXPECT_TRUE(again({}).starts_with("1 of 1 "));
}

TEST_F(CanvasTerm, AnExtensionWaitsForItsStudent) {
  put("term.yaml",
      "late:\n  percent_per_day: 10\n  extensions:\n    - {student: Student C, days: 1}\n");
  EXPECT_TRUE(has_text(again({"--course", "term.yaml"}),
                       "term.yaml:4: no student is called 'Student C' yet"));
  put("late/studentc_LATE_103_9005_add.cu", right_add);
  EXPECT_FALSE(has_text(again({"late"}), "no student is called"));
  EXPECT_EQ(scores("r"), "studenta=5 studentb=5 studentc=5 ");
}

TEST_F(CanvasTerm, DamageIsRefusedOrMended) {
  const std::string grades = get("r/grades.csv");
  for (const auto& entry :
       fs::recursive_directory_iterator(folder.path() / "r/.store/judgements")) {
    if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() - 1);
  }
  EXPECT_TRUE(again({}).starts_with("1 of 1 "));
  put("r/students/studenta/sheet.html", "");  // as after a power cut
  again({});
  EXPECT_TRUE(has_text(get("r/students/studenta/sheet.html"), "studenta"));

  const std::string ledger = get("r/class.json");
  for (const std::string& damaged :
       {ledger.substr(0, ledger.size() / 2), replace_all(ledger, "\"canvas\"", "\"kanvas\"")}) {
    put("r/class.json", damaged);
    EXPECT_TRUE(has_text(again({}, 2), "class.json is damaged"));
  }
  put("r/class.json", replace_all(ledger, "\"format\": 2", "\"format\": 3"));
  EXPECT_TRUE(has_text(again({}, 2), "from a newer warplab"));
  put("r/class.json", ledger);
  fs::remove(folder.path() / "r/.class-lock");
  fs::create_directory(folder.path() / "r/.class-lock");
  EXPECT_TRUE(has_text(again({}, 3), "cannot lock"));
  EXPECT_EQ(get("r/grades.csv"), grades);
}

TEST(FileLocks, TheFileIsOpenForWritingAsNfsRequires) {
  const TemporaryFolder folder;
  const FileLock lock(folder.path() / "lock", FileLock::Need::required);
  int access = -1;
  for (const fs::path& descriptor : sorted_entries("/proc/self/fd")) {
    std::error_code closed;
    if (fs::equivalent(descriptor, folder.path() / "lock", closed))
      access = fcntl(std::stoi(descriptor.filename()), F_GETFL) & O_ACCMODE;
  }
  EXPECT_EQ(access, O_RDWR);
}

class MoodleTerm : public Term {
 protected:
  MoodleTerm() {
    put("term.yaml", "late: {percent_per_day: 10}\n");
    put("first/Student A_11_assignsubmission_file/add.cu", right_add);
  }

  static std::string worksheet(const std::string& status,
                               const std::string& rest = ",8.00,Yes,1 March,-,") {
    return "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified "
           "(submission),"
           "Last modified (grade),Feedback comments\nParticipant 11,Student A," +
           status + ',' + rest + '\n';
  }

  static std::string translated(const std::string& status) {
    return "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar\n"
           "Teilnehmer/in11,Student A," +
           status + ",,\"8,00\",Ja,5. März 2027,-,\n";
  }

  std::string grade_with(const std::string& sheet, Words words = {"first"}, int status = 0) const {
    put("sheet.csv", sheet);
    words.insert(words.end(), {"--out", "r", "--exercise", "add", "--course", "term.yaml",
                               "--gradebook", "sheet.csv"});
    return grade(words, status);
  }
};

TEST_F(MoodleTerm, ALateDraftIsLateAndListed) {
  EXPECT_TRUE(has_text(grade_with(worksheet("Draft (not submitted) - 3 days 2 hours late")),
                       "Student A\n    Moodle has this as a draft"));
  EXPECT_EQ(scores("r"), "Student A=3 ");
}

TEST_F(MoodleTerm, ATranslatedStatusIsReadOrRefused) {
  EXPECT_TRUE(
      has_text(grade_with(translated("Palautettu - 3 päivää 2 tuntia myöhässä"), {"first"}, 2),
               "Switch Moodle to English"));
  grade_with(translated("Zur Bewertung abgegeben - 3 Tage 2 Stunden später"));
  EXPECT_EQ(scores("r"), "Student A=3 ");
}

TEST_F(MoodleTerm, LatenessThatNothingTellsIsNotOnTime) {
  const std::string flag = "Nothing says whether this is late";
  EXPECT_TRUE(
      has_text(grade({"first", "--out", "r", "--exercise", "add", "--course", "term.yaml"}), flag));
  EXPECT_TRUE(has_text(get("r/grades.csv"), ",11,unknown,"));
  EXPECT_TRUE(
      has_text(grade_with(worksheet("No submission - Assignment is overdue by: 2 days")), flag));
  EXPECT_FALSE(has_text(grade_with(worksheet("Submitted for grading")), flag));
  put("late/Student A_11_assignsubmission_file/add.cu", slow_add);
  EXPECT_TRUE(has_text(grade_with(worksheet("Submitted for grading"), {"late"}), flag));
  EXPECT_FALSE(has_text(
      grade_with(worksheet("Submitted for grading - 1 day late", ",8.00,Yes,3 March,-,"), {}),
      flag));
  EXPECT_EQ(scores("r"), "Student A=2.7 ");
}

TEST_F(MoodleTerm, TheNextDownloadDoesNotUndoWorkThatCameByMail) {
  put("mail/Student A/add.cu", slow_add);
  put("second/Student A_11_assignsubmission_file/add.cu", right_add);
  put("second/Student B_12_assignsubmission_file/add.cu", right_add);
  grade({"first", "mail", "second", "--out", "r", "--exercise", "add"});
  EXPECT_EQ(scores("r"), "Student A=3 Student B=5 ");
}

TEST_F(MoodleTerm, DownloadsKeepTheirOrderWhenTheAssignmentGrows) {
  put("second/Student A_11_assignsubmission_file/add.cu", right_add);
  put("second/Student A_11_assignsubmission_file/brighten.cu", broken);
  put("third/Student A_11_assignsubmission_file/add.cu", slow_add);
  grade({"first", "second", "third", "--out", "r", "--exercise", "add"});
  grade({"first", "second", "third", "--out", "r", "--lab", "1", "--change-assignment"});
  EXPECT_EQ(scores("r"), "Student A=3 ");
}

TEST_F(MoodleTerm, ANameThatALaterNamesakeSharesIsRefused) {
  put("term.yaml", "late: {percent_per_day: 10, extensions: [{student: Student A, days: 1}]}\n");
  grade_with(worksheet("Submitted for grading"));
  put("second/Student A_16_assignsubmission_file/add.cu", right_add);
  EXPECT_TRUE(has_text(grade({"second", "--out", "r"}, 2),
                       "could be Student A (id 11) or Student A (id 16)"));
}

TEST_F(MoodleTerm, ARegradeRenewsTheCommentAndTheGradesGoUpFirst) {
  const std::string summary = grade_with(worksheet("Submitted for grading"));
  EXPECT_LT(summary.find("Upload gradebook.csv"), summary.find("upload feedback/moodle.zip"));
  EXPECT_TRUE(has_text(summary, "upload feedback/moodle.zip"));
  put("set.csv", "student,exercise,score,reason\nStudent A,add,2.5,Copied a line\n");
  const std::string stripped =
      "warplab score sheet (seed 7)Times are modelled.  lab01/add 5/5  passedScore: 5/5";
  grade_with(worksheet("Submitted for grading", "8,8.00,Yes,1 March,-," + stripped),
             {"--overrides", "set.csv"});
  EXPECT_TRUE(has_text(get("r/gradebook.csv"), "grading,4,8.00,"));
  EXPECT_TRUE(has_text(get("r/gradebook.csv"), "Copied a line<br>Score: 2.5/5"));
}

TEST_F(MoodleTerm, AMemberKeepsTheGroupsLongerExtensionAndNoSheetReachesAnotherGroup) {
  put("term.yaml",
      "late:\n  percent_per_day: 10\n  extensions: [{student: Red, days: 5}, {student: Student A, "
      "days: 1}]\n");
  put("groups/Red_5_assignsubmission_file/add.cu", right_add);
  put("groups/Blue_6_assignsubmission_file/add.cu", right_add);
  grade_with(
      "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
      "Participant 6,Student A,Submitted for grading - 2 days 3 hours late,Red,,8\n"
      "Participant 22,Student C,Submitted for grading,Blue,,8\n",
      {"groups"});
  EXPECT_TRUE(has_text(get("r/gradebook.csv"), "late,Red,8,8\n"));
  EXPECT_TRUE(sorted_entries(folder.path() / "r/feedback").empty());
  grade_with(
      "First name,Last name,Email address,Assignment: Lab (Real)\nStudent,A,a@example.org,-\n", {});
  EXPECT_EQ(scores("r"), "Blue=5 Red=5 Student A=5 ");
}

TEST_F(Term, SlowCodeThatIsWrongAtALargeSizeEarnsNoMoreThanFastCode) {
  const std::string kernel =
      "#include <cstddef>\n#include <cstdint>\n"
      "__global__ void add_to(uint8_t* pixels, size_t n, uint8_t amount) {\n"
      "  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i >= 0 && i < n; i += gridDim.x * "
      "blockDim.x)\n"
      "    pixels[i] = min(pixels[i] + amount, 255);\n}\n"
      "void brighten(uint8_t* pixels, size_t n, uint8_t amount) { add_to<<<BLOCKS, 256>>>(pixels, "
      "n, amount); }\n";
  put("class/student_a/brighten.cu", replace_all(kernel, "BLOCKS", "1024"));
  put("class/student_b/brighten.cu", replace_all(kernel, "BLOCKS", "1"));
  grade({"class", "--out", "r", "--exercise", "brighten"});
  EXPECT_EQ(scores("r"), "student_a=0 student_b=0 ");
}

}  // namespace
}  // namespace warplab
