// Which of one student's files is graded.
#include <sys/stat.h>

#include "harness/support/process.hpp"
#include "harness/support/user_text.hpp"
#include "tests/grader/grading/intake/intake_fixture.hpp"

namespace warplab {
namespace {

using IntakeChoice = IntakeTest;

TEST_F(IntakeChoice, FindsAFileHoweverItWasSaved) {
  for (const char* path :
       {"sum.cu", "03_reduction/sum.cu", "labs/03_reduction/sum.cu", "my l\u00e0b/$(x) 3/sum.cu",
        "Sum.CU", "sum (1).cu", "sum(2).cu", "sum.cu.txt", "sum.cu.cu", "sum.cu (1).txt",
        "sum - Copy (2).cu", "sum copy 2.cu", "sum-7.cu", " sum .cu",
        "sum-0f8fad5b-d9cb-469f-a165-70867728950e.cu", "studenta_LATE_12_345_sum-1.cu"}) {
    const Submission one = one_of({{path, kMine}});
    ASSERT_EQ(texts_of(one), (Texts{{"lab03/sum", kMine}})) << path;
    EXPECT_EQ(one.files.at("lab03/sum"), intake_.staging / "lab03/sum.cu");
    EXPECT_EQ(flags_of(one), "") << path;
  }
}

TEST_F(IntakeChoice, NeverTakesTheCoursesCopiesOrLitter) {
  for (const char* path :
       {"labs/03_reduction/reference/sum.cu", "solutions/03_reduction/sum.cu", "Reference/sum.cu",
        "reference (1)/sum.cu", "skeleton/sum.cu", "examples/class/student_a/sum.cu",
        "tests/sum.cu", "build/sum.cu", "build-debug/sum.cu", ".git/sum.cu", "__MACOSX/sum.cu",
        "._sum.cu", "sum.cu~", "sum.txt", "sum_reference.cu"}) {
    const Submission alone = one_of({{path, kOther}});
    EXPECT_EQ(texts_of(alone), Texts{}) << path;
    EXPECT_TRUE(has_text(flags_of(alone), "No exercise file was found."));
    EXPECT_FALSE(alone.is_unreadable);
    const Submission beside =
        one_of({{path, kOther}, {"a/b/sum.cu", kMine}, {"tree.cu", kMine}, {"unroll.cu", kMine}});
    EXPECT_EQ(sum_of(beside), kMine) << path;
    EXPECT_EQ(flags_of(beside), "") << path;
  }
}

TEST_F(IntakeChoice, TakesOnlyTheLabFilesOfAWholeCheckout) {
  std::vector<Packed> files;
  for (const char* top : {"benchmarks/", "examples/", "labs/", "solutions/", "tests/"}) {
    for (Packed& file : packed_files_under(installation().course / top, top)) files.push_back(file);
  }
  files.push_back({"labs/03_reduction/sum.cu", skeleton()});
  files.push_back({"labs/03_reduction/tree.cu", kMine});
  const Submission one = one_of(files);
  EXPECT_EQ(sum_of(one), skeleton());
  EXPECT_EQ(texts_of(one).at("lab03/tree"), kMine);
  EXPECT_EQ(flags_of(one), "");
}

TEST_F(IntakeChoice, SeesNoRivalInASkeletonOrAnIdenticalCopy) {
  const Submission one = one_of({{"03_reduction/sum.cu", "// mine\n" + skeleton()},
                                 {"sum.cu", ""},
                                 {"a/sum (1).cu", "\xef\xbb\xbfint\u00a0mine;\r\n"},
                                 {"b/c/sum.cu", kMine}});
  EXPECT_EQ(sum_of(one), kMine);
  EXPECT_EQ(flags_of(one), "");
}

TEST_F(IntakeChoice, SaysWhichRuleChoseBetweenTwoFiles) {
  for (const auto& [winner, loser, why] : std::vector<std::array<std::string, 3>>{
           {"a/sum.cu", "sum_old.cu", "has the exercise's name"},
           {"labs/03_reduction/sum.cu", "sum.cu", "is in the lab's folder"},
           {"sum.cu", "old/sum (1).cu", "is nearer the top"},
           {"sum (10).cu", "sum (9).cu", "has the higher copy number"},
           {"a/sum.cu", "b/sum.cu", "comes first by name"}}) {
    const Submission one = one_of({{winner, kMine}, {loser, kOther}});
    EXPECT_EQ(sum_of(one), kMine);
    EXPECT_EQ(flags_of(one), fmt::format("{} and {} differ. The first was graded, because it {}.",
                                         winner, loser, why));
  }
}

TEST_F(IntakeChoice, FlagsNamesThatItHadToGuessOrCouldNot) {
  const Submission one = one_of({{"sum.cu", skeleton()},
                                 {"lab3-sum_final.cu", kMine},
                                 {"tree_sum.cu", kOther},
                                 {"checksum\x1b.cu", kOther}});
  EXPECT_EQ(texts_of(one), (Texts{{"lab03/sum", kMine}}));
  EXPECT_EQ(one.flags, (Names{"lab3-sum_final.cu was graded as sum.cu.",
                              "checksum?.cu has no exercise's name, and was not graded.",
                              "tree_sum.cu has no exercise's name, and was not graded."}));
  EXPECT_TRUE(has_text(flags_of(one_of({{"tree.cu", kMine}, {"solutions/sum.cu", kMine}})),
                       "none is ever taken from solutions/."));
}

TEST_F(IntakeChoice, LeavesOtherExercisesFilesAlone) {
  EXPECT_EQ(flags_of(one_of({{"sum.cu", kMine}, {"add.cu", kMine}, {"a/add.cu", kOther}})), "");
  intake_.exercises = {load_exercise(installation().course, "lab04/life")};
  EXPECT_EQ(texts_of(one_of({{"life_bits.cu", kMine}, {"life-bits-v2.cu", kMine}})), Texts{});
}

TEST_F(IntakeChoice, KeepsApartTwoLabsExercisesOfOneName) {
  const fs::path labs = folder_of({{"03_a/skeleton/sum.cu", ""}, {"05_b/skeleton/sum.cu", ""}});
  intake_.exercises = {load_exercise(installation().course, "lab03/sum")};
  intake_.exercises[0].lab_folder = labs / "03_a";
  EXPECT_EQ(texts_of(one_of({{"05_b/sum.cu", kOther}})), Texts{});
}

TEST_F(IntakeChoice, TakesOneFile) {
  EXPECT_EQ(sum_of(read_submission(file_of("Sum (1).cu", kMine), intake())), kMine);
  EXPECT_EQ(texts_of(read_submission(file_of("mine.cu", kMine), intake())), Texts{});
  intake_.exercises = {load_exercise(installation().course, "lab03/sum")};
  EXPECT_EQ(sum_of(read_submission(file_of("mine.cu", kMine), intake())), kMine);
  EXPECT_EQ(texts_of(read_submission(file_of("tree.cu", kMine), intake())), Texts{});
}

TEST_F(IntakeChoice, StagesEnoughOfAFileThatIsNoSourceToSayWhy) {
  const Submission one = one_of({{"sum.cu", std::string(4 * kLargestUserFile, '\r')},
                                 {"tree.cu", std::string("\177ELF\0\0\0", 7)}});
  EXPECT_EQ(one.flags, (Names{"tree.cu is not plain text.", "sum.cu has more than 262144 bytes."}));
  EXPECT_EQ(sum_of(one).size(), kLargestUserFile + 1);
  EXPECT_THROW(read_user_text(one.files.at("lab03/tree")), UsageError);
}

TEST_F(IntakeChoice, FollowsNoLinkAndOpensNoPipe) {
  const fs::path folder = folder_of({{"unroll.cu", kMine}});
  fs::create_symlink(lab() / "reference/sum.cu", folder / "sum.cu");
  fs::create_symlink(lab() / "reference", folder / "work");
  fs::create_symlink("build/compile_commands.json", folder / "compile_commands.json");
  ASSERT_EQ(mkfifo((folder / "tree.cu").c_str(), 0600), 0);
  const Submission one = read_submission(folder, intake());
  EXPECT_EQ(texts_of(one), (Texts{{"lab03/unroll", kMine}}));
  EXPECT_EQ(one.flags,
            (Names{"sum.cu is a link, and links are not followed.", "tree.cu is not a plain file.",
                   "work is a link, and links are not followed."}));
  EXPECT_TRUE(one.is_unreadable);
  EXPECT_TRUE(has_text(refusal_of(folder / "tree.cu"), "neither a folder nor a file"));
}

TEST_F(IntakeChoice, AStrayLinkDoesNotHoldUpTheScore) {
  const fs::path folder =
      folder_of({{"sum.cu", skeleton()}, {"tree.cu", kMine}, {"unroll.cu", kMine}});
  fs::create_symlink("lib", folder / "lib64");
  fs::create_symlink("sum.cu", folder / "add.cu");
  const Submission one = read_submission(folder, intake());
  EXPECT_EQ(flags_of(one), "lib64 is a link, and links are not followed.");
  EXPECT_FALSE(one.is_unreadable);
}

TEST_F(IntakeChoice, TheCommandRefusesTwoPlainCopiesAndShowsFlags) {
  const auto grade = [&](const fs::path& path) {
    return run({.arguments = {installation().programs() / "grader", "--exercise", "sum",
                              "--backend", "sim", "--submission", path}},
               Seconds{300});
  };
  const fs::path folder = folder_of({{"sum.cu", kMine}, {"03_reduction/sum.cu", kOther}});
  const Completed refused = grade(folder);
  EXPECT_EQ(refused.ending.exit_status, 2);
  EXPECT_TRUE(has_text(refused.output, fmt::format("{0}/03_reduction/sum.cu and {0}/sum.cu differ",
                                                   folder.string())));
  const Completed flagged = grade(file_of("sum.cu", std::string(kLargestUserFile + 9, 'x')));
  EXPECT_EQ(flagged.ending.exit_status, 0);
  EXPECT_TRUE(has_text(flagged.output, "grader: note: sum.cu has more than 262144 bytes."));
}

}  // namespace
}  // namespace warplab
