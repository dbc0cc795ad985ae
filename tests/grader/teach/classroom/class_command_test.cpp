// `grader class` as an instructor runs it, on the example class's tree.cu.
#include <nlohmann/json.hpp>
#include <random>

#include "harness/course/installation.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/grading/intake/platform_zips.hpp"

namespace warplab {
namespace {

class ClassCommand : public testing::Test {
 protected:
  ClassCommand() { fs::copy(example, students, fs::copy_options::recursive); }

  Command command(const fs::path& input, const std::vector<std::string>& more = {}) const {
    Command command{.arguments = {installation().programs() / "grader", "class", input, "--out",
                                  out, "--exercise", "tree", "--backend", "sim"},
                    .environment = environment};
    command.arguments.insert(command.arguments.end(), more.begin(), more.end());
    if (!has_sandbox) command.arguments.emplace_back("--no-sandbox");
    return command;
  }

  std::string grade(const fs::path& input, const std::vector<std::string>& more = {},
                    int status = 0) const {
    const Completed completed = run(command(input, more), Seconds{600});
    EXPECT_EQ(completed.ending.exit_status, status) << completed.output;
    return completed.output;
  }

  // The first four columns, since the id differs from platform to platform.
  std::string scores() const {
    std::string text;
    for (const std::string& row : split_lines(read_file(out / "grades.csv"))) {
      if (!row.starts_with("student,")) text += row.substr(0, row.find("graded,") + 6) + ' ';
    }
    return text;
  }

  static constexpr const char* kExampleScores =
      "student_a,8,8,graded student_b,8,8,graded student_c,0,8,graded student_d,0,8,graded "
      "student_e,4,8,graded ";

  const fs::path example = installation().course / "examples/class";
  const bool has_sandbox =
      !why_unusable(SandboxKind::bubblewrap) || !why_unusable(SandboxKind::landlock);
  const TemporaryFolder folder;
  const fs::path students = folder.path() / "the class";
  const fs::path out = folder.path() / "the results";
  std::map<std::string, std::string> environment{{"TMPDIR", folder.path()}};
};

TEST_F(ClassCommand, GradesOnceAndThenOnlyWhatChanged) {
  EXPECT_TRUE(has_text(grade(students, {"--seed", "7"}), "2  lab03/tree          race"));
  EXPECT_EQ(scores(), kExampleScores);
  EXPECT_TRUE(has_text(read_file(out / "students/student_c/sheet.txt"), "error: race"));
  const auto result = nlohmann::json::parse(read_file(out / "students/student_e/result.json"));
  EXPECT_EQ(result.at("exercises").at(0).at("status"), "slow");
  EXPECT_EQ(result.at("sandbox") != "none", has_sandbox);
  EXPECT_TRUE(has_text(grade(students, {"--seed", "8"}, 2), "with seed 7"));

#ifdef WARPLAB_HAS_LIBARCHIVE
  for (const Download form : kDownloads) {
    write_archive(folder.path() / "download.zip", as_download(example, form));
    EXPECT_TRUE(grade(folder.path() / "download.zip").starts_with("0 of"));
    EXPECT_EQ(scores(), kExampleScores);
  }
#endif

  write_file(students / "student_c/tree.cu", "no longer C++");
  write_file(students / "student_f.zip", "PK\x03\x04 and no more");
  const std::string summary = grade(students);
  EXPECT_TRUE(has_text(summary, "1  lab03/tree          compile-error"));
  EXPECT_TRUE(has_text(summary, "\n  student_f\n    student_f.zip"));
  EXPECT_EQ(scores(), std::string(kExampleScores) + "student_f,,8,ungraded ");

  // New points need no regrading, and a new threshold does.
  const fs::path course = folder.path() / "course";
  for (const char* part : {"labs", "solutions"}) {
    fs::create_directories(course / part);
    fs::copy(installation().course / part, course / part, fs::copy_options::recursive);
  }
  environment["WARPLAB_COURSE"] = course;
  const fs::path manifest = course / "labs/03_reduction/lab.yaml";
  write_file(manifest, replace_all(read_file(manifest), "{correct: ", "{correct: 1"));
  EXPECT_TRUE(grade(students).starts_with("0 of"));
  EXPECT_TRUE(scores().starts_with("student_a,18,18,graded")) << scores();
  write_file(manifest, replace_all(read_file(manifest), "zero: ", "zero: 1"));
  grade(students, {"--merge"});
  EXPECT_TRUE(scores().starts_with("student_a,18,18,graded")) << scores();
  EXPECT_TRUE(grade(students, {"--shard", "1/9"}).starts_with("1 of "));
  EXPECT_TRUE(has_text(grade(students, {"--merge"}, 3), "no run has reached it yet"));
}

TEST_F(ClassCommand, ShardsThatAreKilledAtRandomMomentsResumeToTheSameGrades) {
  std::mt19937 random(3);
  for (const char* shard : {"1/2", "2/2", "1/2", "2/2"}) {
    run(command(students, {"--shard", shard}),
        Seconds{std::uniform_real_distribution(0., 5.)(random)});
  }
  grade(students, {"--shard", "1/2"});
  grade(students, {"--shard", "2/2"});
  EXPECT_EQ(scores(), kExampleScores);
}

TEST_F(ClassCommand, AMoodleGroupsGradeReachesItsMembers) {
  const fs::path download = folder.path() / "download";
  write_file(download / "Group 1_5_assignsubmission_file/tree.cu",
             read_file(example / "student_a/tree.cu"));
  write_file(download / "Group 2_6_assignsubmission_file/notes.txt", "We ran out of time.");
  const std::string worksheet =
      "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
      "Participant 5,Student A,Submitted,Group 2,,10\n"
      "Participant 6,Student B,Submitted,Group 1,,10\n"
      "Participant 7,Student C,Submitted,Group 1,,10\n";
  write_file(folder.path() / "worksheet.csv", worksheet);
  grade(download, {"--gradebook", folder.path() / "worksheet.csv"});
  EXPECT_EQ(read_file(out / "gradebook.csv"),
            replace_all(replace_all(worksheet, "Group 1,", "Group 1,10"), "Group 2,", "Group 2,0"));
}

TEST_F(ClassCommand, AnInstructorsOwnGradesAreNeverReplaced) {
  write_file(out / "grades.csv", "mine");
  EXPECT_TRUE(has_text(grade(students, {}, 2), "not from an earlier run"));
  EXPECT_EQ(read_file(out / "grades.csv"), "mine");
}

TEST_F(ClassCommand, ABrokenReferenceLeavesEveryoneUngraded) {
  const fs::path lab = folder.path() / "course/labs/03_reduction";
  fs::create_directories(lab);
  fs::copy(installation().course / "labs/03_reduction", lab, fs::copy_options::recursive);
  fs::create_directory_symlink(installation().course / "solutions",
                               folder.path() / "course/solutions");
  write_file(lab / "reference/tree.cu", "#error damaged\n");
  environment["WARPLAB_COURSE"] = folder.path() / "course";
  EXPECT_TRUE(has_text(grade(students, {}, 3), "0 graded, 5 ungraded"));
}

TEST_F(ClassCommand, WithoutASandboxItRefuses) {
  environment["PATH"] = "/nowhere";
  const Completed completed = run({.arguments = {installation().programs() / "grader", "class",
                                                 students, "--out", out, "--sandbox", "bubblewrap"},
                                   .environment = environment},
                                  Seconds{60});
  EXPECT_EQ(completed.ending.exit_status, 3);
  EXPECT_TRUE(has_text(completed.output, "--no-sandbox"));
  EXPECT_FALSE(fs::exists(out));
}

}  // namespace
}  // namespace warplab
