// stored/ has two results folders as the releases wrote them, without their HTML pages.
#include "grader/teach/classroom/migration.hpp"

#include <nlohmann/json.hpp>

#include "tests/grader/made_up_results.hpp"
#include "tests/grader/teach/classroom/term.hpp"

namespace warplab {
namespace {

// The score of a judgement as an earlier release stored it: these fields, and no list of sizes.
std::string mark_of_earlier(const nlohmann::json& fields, bool gives_partial_credit = false) {
  Judgement judgement = timed_result({exactly(1)}).judgement;
  judgement.library = "library.so";
  judgement.findings = {{.kind = FindingKind::race}};
  nlohmann::json stored = nlohmann::json::from_cbor(encode_judgement(judgement));
  stored.erase("sizes");
  stored["request"].erase("is_patient");
  stored["request"]["machine"]["card"].erase("limits");
  stored["timings"][0].erase("is_estimate");
  stored.update(fields);
  std::string bytes;
  nlohmann::json::to_cbor(stored, bytes);

  Exercise exercise = made_up_exercise();
  exercise.gives_partial_credit = gives_partial_credit;
  const Result result = score(exercise, migrated_judgement(bytes));
  return fmt::format("{} {}{}", result.score, name_of(result.status),
                     result.is_final ? "" : ", not final");
}

TEST(JudgementMigration, KeepsEveryScore) {
  EXPECT_EQ(mark_of_earlier({{"progress", 1}, {"library", ""}}), "0 not-started");
  EXPECT_EQ(mark_of_earlier({{"progress", 2}, {"library", ""}}), "0 compile-error");
  EXPECT_EQ(mark_of_earlier({{"progress", 4}, {"library", ""}}, true), "0 wrong");
  EXPECT_EQ(mark_of_earlier({{"progress", 4}, {"sizes_passed", 3}}), "0 wrong");
  EXPECT_EQ(mark_of_earlier({{"progress", 4}, {"sizes_tried", 8}, {"sizes_right", 6}}, true),
            "3 wrong");
  EXPECT_EQ(mark_of_earlier({{"progress", 6}, {"fault", "no disk"}}), "4 ungraded, not final");
  EXPECT_EQ(mark_of_earlier({{"progress", 7}, {"skipped_race_check", true}}), "10 passed");
  EXPECT_EQ(mark_of_earlier({{"progress", 7}, {"is_over_budget", true}}), "4 slow");
}

class StoredFolder : public Term {
 protected:
  StoredFolder() { has_fixed_seed = false; }

  // As if today's compilers had made it.
  void open(const std::string& name) const {
    fs::copy(stored / name, folder.path() / "r", fs::copy_options::recursive);
    std::string tools;
    for (const fs::path& tool : {installation().nvcc, installation().host_compiler})
      tools += run({.arguments = {tool, "--version"}}, Seconds{60}).output;
    put("r/.records/tools", tools);
  }

  const fs::path stored = installation().course / "tests/grader/teach/classroom/stored";
};

TEST_F(StoredFolder, OfTheFirstReleaseKeepsItsGradesAndAPersonsEdit) {
  open("first_release");
  put("r/grades.csv", replace_all(get("r/grades.csv"), "studentb,0,", "studentb,2,"));
  const std::string sheet = get("r/students/studenta/sheet.txt");
  EXPECT_TRUE(grade({"--out", "r"}).starts_with("0 of"));
  EXPECT_EQ(scores("r"), "studenta=5 studentb=2 ");
  EXPECT_EQ(get("r/students/studenta/sheet.txt"), sheet);
  put("term.yaml", "points: {add: 10}\n");
  grade({"--out", "r", "--course", "term.yaml"});
  EXPECT_EQ(scores("r"), "studenta=10 studentb=2 ");

  EXPECT_TRUE(grade({stored / "download", "--out", "r"}).starts_with("0 of 2 "));
  EXPECT_EQ(scores("r"), "studenta=10 studentb=2 ");
  EXPECT_TRUE(has_text(get("r/students/studentb/sheet.html"), "not finished"));
}

TEST_F(StoredFolder, ThatShardsLeftUnfinishedMerges) {
  open("first_release");
  for (const char* report : {"grades.csv", "summary.txt", "students"})
    fs::remove_all(folder.path() / "r" / report);
  grade({stored / "download", "--out", "r", "--exercise", "add", "--merge"});
  EXPECT_EQ(scores("r"), "studenta=5 studentb=0 ");
}

TEST_F(StoredFolder, OfTheSecondReleaseKeepsItsGradesOverridesAndHistory) {
  open("second_release");
  const auto files = files_in("r");
  EXPECT_TRUE(has_text(grade({"--out", "r", "--dry-run"}), "No score would change"));
  EXPECT_EQ(files_in("r"), files);

  EXPECT_TRUE(grade({"--out", "r"}).starts_with("0 of 3 "));
  EXPECT_EQ(scores("r"), "studenta=9.5 studentb=5.4 studentc=4 ");
  EXPECT_EQ(files_in("r/before-migration"), files);
  EXPECT_FALSE(fs::exists(folder.path() / "r/.class"));
  EXPECT_EQ(sorted_entries(folder.path() / "r/history").size(), 2U);
  EXPECT_TRUE(has_text(get("r/students/studentc/sheet.txt"), "Only a semicolon was missing"));

  // The 0 is a grade that the earlier release had entered, so it is ours to replace.
  put("book.csv", "Student,ID,Section,Lab (1)\nStudent B,102,One,0\n");
  grade({"--out", "r", "--gradebook", "book.csv"});
  EXPECT_TRUE(get("r/gradebook.csv").ends_with("One,5.4\n"));
  EXPECT_TRUE(grade({"--out", "r", "--restore", "1"}).starts_with("0 of"));
  EXPECT_EQ(scores("r"), "studenta=5 studentb=0 ");
  grade({"--out", "r", "--restore", "2"});
  EXPECT_EQ(scores("r"), "studenta=10 studentb=5.4 studentc=4 ");
}

TEST_F(StoredFolder, IsGradedAgainForANewSizePassMarkOrCompiler) {
  open("second_release");
  const std::string tools = get("r/.records/tools");
  put("r/.records/tools", "Cuda compilation tools, release 11.0, V11.0.1\n");
  EXPECT_TRUE(grade({"--out", "r", "--dry-run"}).starts_with("3 of 3 "));
  put("r/.records/tools", tools);
  const fs::path manifest = copy_course();
  const std::string shipped = read_file(manifest);
  write_file(manifest, replace_all(shipped, "pass: 1.5, zero: 3.5", "pass: 1.6, zero: 3.5"));
  EXPECT_TRUE(grade({"--out", "r", "--dry-run"}).starts_with("3 of 3 "));
  write_file(manifest, replace_all(shipped, "33, 257,", "33, 77, 257,"));
  EXPECT_TRUE(grade({"--out", "r"}).starts_with("3 of 3 "));
}

TEST_F(StoredFolder, TakesTheJudgementThatGaveTheScoreEvenIfAnotherIsNewer) {
  open("second_release");
  for (const fs::path& file : sorted_entries(folder.path() / "r/.records")) {
    if (!file.filename().string().starts_with("lab01") || !file.string().ends_with("+1")) continue;
    nlohmann::json other = nlohmann::json::from_cbor(read_file(file));
    other["timings"][0]["ratio"] = {{"median", 1}, {"low", 1}, {"high", 1}};
    std::string bytes;
    nlohmann::json::to_cbor(other, bytes);
    write_file(file.parent_path() / "lab01-add-0+1", bytes);
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }
  ASSERT_TRUE(fs::exists(folder.path() / "r/.records/lab01-add-0+1"));
  grade({"--out", "r"});
  EXPECT_EQ(scores("r"), "studenta=9.5 studentb=5.4 studentc=4 ");
}

TEST_F(StoredFolder, SurvivesAKillAtAnyPointOfItsMigration) {
  open("second_release");
  const auto files = files_in("r");
  for (double seconds = 0.005; run(command({"--out", "r"}), Seconds{seconds}).ending.timed_out;)
    seconds *= 1.15;
  EXPECT_EQ(scores("r"), "studenta=9.5 studentb=5.4 studentc=4 ");
  auto kept = files_in("r/before-migration");
  // A write that is killed leaves its draft beside the file.
  std::erase_if(kept, [](const auto& file) { return fs::path(file.first).extension() == ".part"; });
  EXPECT_EQ(kept, files);
}

}  // namespace
}  // namespace warplab
