#include "harness/course/manifest.hpp"

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

constexpr const char* kManifest = R"(format: 1
title: Scans
exercises:
  - name: scan
    task: Add up.
    points: {correct: 3, fast: 4}
    sizes:
      simulator: [{width: [1, 2], height: [3, 4]}]
      card: [{width: 50, height: 60}]
    timed:
      - {size: {n: 1024}, pass: 1.25, zero: 3}
    naive: 1_serial.cu
    lesson: With {size}, {yours} is {yours_ratio} of {reference}; {naive} is {naive_ratio}.
    hints: [Think.]
)";

Lab load_text(const std::string& manifest) {
  const TemporaryFolder course;
  const fs::path folder = course.path() / "labs" / "07_scans";
  write_file(folder / "lab.yaml", manifest);
  write_file(folder / "skeleton" / "scan.cu", "");
  write_file(course.path() / "solutions/07_scans/scan/1_serial.cu", "");
  return load_lab(folder);
}

std::string complaint_about(const std::string& manifest) {
  return message_of<UsageError>([&] { load_text(manifest); });
}

TEST(Manifest, IsReadInFull) {
  const Lab lab = load_text(kManifest);
  EXPECT_EQ(lab.number, 7);
  EXPECT_EQ(lab.title, "Scans");
  const Exercise& scan = lab.exercises.at(0);
  EXPECT_EQ(scan.id(), "lab07/scan");
  EXPECT_EQ(scan.correctness_points, 3);
  EXPECT_EQ(scan.speed_points, 4);
  ASSERT_EQ(scan.simulator_sizes.size(), 4U);
  EXPECT_EQ(scan.simulator_sizes[2].describe(), "width = 2, height = 3");
  EXPECT_EQ(scan.card_sizes.at(0)["height"], 60U);
  EXPECT_EQ(scan.timed.at(0).pass, 1.25);
  EXPECT_EQ(scan.timed.at(0).zero, 3);
  EXPECT_TRUE(scan.naive().string().ends_with("/solutions/07_scans/scan/1_serial.cu"));
  EXPECT_EQ(fill_lesson(scan.lesson, 150, 100, 2500, "n = 8"),
            "With n = 8, 150 us is 1.50x of 100 us; 2.50 ms is 25.0x.");
}

TEST(Manifest, TakesLargeSizesFromItsRanges) {
  const auto with_ranges = [](const std::string& ranges) {
    return replace_all(kManifest, "card: [{width: 50, height: 60}]", "ranges: " + ranges);
  };
  const Lab lab = load_text(with_ranges("{width: {from: 0, to: 99999}, height: [3, 5]}"));
  ASSERT_EQ(lab.exercises.at(0).card_sizes.size(), 2U);
  EXPECT_EQ(lab.exercises[0].card_sizes[1].describe(), "width = 66241, height = 5");
  EXPECT_TRUE(has_text(complaint_about(with_ranges("{width: {from: 2, to: 9}, height: 3}")),
                       "lab.yaml:9: the size 'width = 1, height = 3' is not within"));
  EXPECT_TRUE(has_text(complaint_about(with_ranges("{width: {from: 9, to: 2}}")),
                       "lab.yaml:9: no value is in this range"));
}

TEST(Manifest, NamesTheLineOfEachMistake) {
  const struct {
    const char* right;
    const char* wrong;
    const char* complaint;
  } mistakes[] = {
      {"format: 1", "format: 2", "lab.yaml:1: this warplab reads format 1"},
      {"title: Scans", "title:", "lab.yaml:2: 'title' needs a value"},
      {"title: Scans", "title: A\ntitle: B", "lab.yaml:3: 'title' is given twice"},
      {"name: scan", "name: ../scan", "lab.yaml:4: a name is made of"},
      {"name: scan", "name: other", "lab.yaml:4: there is no skeleton/other.cu"},
      {"    task: Add up.\n", "", "lab.yaml:4: the key 'task' is missing"},
      {"Add up.", "Add: up.", "lab.yaml:5: "},
      {"    points:", "\tpoints:", "lab.yaml:6: this line is indented with a tab"},
      {"fast: 4", "fats: 4", "lab.yaml:6: unknown key 'fats'; the keys here are correct, fast"},
      {"fast: 4", "fast: -4", "lab.yaml:6: expected a number from 0"},
      {"fast: 4", "fast: 4.555", "lab.yaml:6: expected a number from 0"},
      {"[1, 2]", "[]", "lab.yaml:8: expected a list"},
      {"height: 60", "width: 60", "lab.yaml:9: 'width' is given twice"},
      {"n: 1024", "n: [1, 2]", "lab.yaml:11: a timed case has one size"},
      {"pass: 1.25", "pass: .nan", "lab.yaml:11: expected a ratio"},
      {"zero: 3", "zero: 1.25", "lab.yaml:11: 'zero' must be larger than 'pass'"},
      {"{naive} ", "{naif} ", "lab.yaml:13: a lesson's placeholders are"},
      {"1_serial.cu", "1_cereal.cu", "lab.yaml:12: there is no "},
      {"1_serial.cu", "1_serial.cu\n    record: 2.cu", "lab.yaml:13: there is no "},
      {"[Think.]", "[Think.]\n    advice: {rase: Wait.}", "lab.yaml:15: unknown key 'rase'"},
      {"[Think.]", "Think.", "lab.yaml:14: expected a list"},
  };
  for (const auto& [right, wrong, complaint] : mistakes) {
    EXPECT_TRUE(has_text(complaint_about(replace_all(kManifest, right, wrong)), complaint));
  }
  EXPECT_TRUE(has_text(complaint_about(""), "lab.yaml:1: expected the keys format, title"));
}

TEST(Manifest, AdviceReplacesOnlyWhatItNames) {
  const Lab lab =
      load_text(std::string(kManifest) + "    advice: {race: Wait., divergence: Sort.}\n");
  const Exercise& scan = lab.exercises.at(0);
  EXPECT_EQ(scan.advice_on("race", "General."), "Wait.");
  EXPECT_EQ(scan.advice_on("divergence", "General."), "Sort.");
  EXPECT_EQ(scan.advice_on("hang", "General."), "General.");
}

TEST(Manifest, RefusesTwoExercisesOfOneName) {
  const std::string once = kManifest;
  EXPECT_TRUE(has_text(complaint_about(once + once.substr(once.find("  - name"))),
                       "lab.yaml:15: another exercise has this name"));
}

TEST(Manifest, ReadsALeadingZeroAsDecimal) {
  const Lab lab = load_text(replace_all(kManifest, "width: 50", "width: 050"));
  EXPECT_EQ(lab.exercises.at(0).card_sizes.at(0)["width"], 50U);
}

TEST(Course, TotalsAHundredPointsAndHasTheFilesItNames) {
  double total = 0;
  for (const Lab& lab : load_course(installation().course)) {
    for (const Exercise& exercise : lab.exercises) {
      if (!lab.is_elective) total += exercise.points();
      EXPECT_TRUE(fs::exists(exercise.reference())) << exercise.reference();
      EXPECT_TRUE(fs::exists(exercise.naive())) << exercise.naive();
    }
  }
  EXPECT_EQ(total, 100);
}

TEST(Course, FindsAnExerciseByItsId) {
  EXPECT_EQ(load_exercise(installation().course, "lab03/sum").file_name(), "sum.cu");
  EXPECT_THROW(load_exercise(installation().course, "lab01/sum"), UsageError);
}

}  // namespace
}  // namespace warplab
