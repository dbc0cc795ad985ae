#include "grader/author/declaration.hpp"

#include <algorithm>

#include "grader/grading/selection.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "tests/assertions.hpp"
#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

TEST(Declaration, IsReadFromTheOpeningCommentOnly) {
  const Declaration declared = parse_declaration(
      "// No guard.\n// expect: wrong\n// on-card: stray-write\n// on-simulator: out-of-bounds\n"
      "int i;\n// expect: passed\n",
      "a.cu");
  EXPECT_EQ(declared.expect, "wrong");
  EXPECT_EQ(declared.on_card, "stray-write");
  EXPECT_EQ(declared.on_simulator, "out-of-bounds");
}

TEST(Declaration, MustBeComplete) {
  for (const char* source : {"", "// expect: fast\n", "// expect: wrong\n"}) {
    EXPECT_TRUE(has_text(message_of<UsageError>([&] { parse_declaration(source, "a.cu"); }),
                         "a.cu:1: start the file with"))
        << source;
  }
}

TEST(Declaration, OfASideNeedsATenthToSpare) {
  const auto against = [](const char* expect, double ratio) {
    return contradiction({.expect = expect}, timed_result({exactly(1), exactly(ratio)}));
  };
  EXPECT_EQ(against("passed", 1.8), "");
  EXPECT_EQ(against("passed", 1.9), "declared passed, but its time is 0.95 of the threshold");
  EXPECT_EQ(against("slow", 2.1), "declared slow, but its time is 1.05 of the threshold");
  EXPECT_EQ(against("slow", 2.3), "");
  EXPECT_EQ(against("correct", 2), "");
}

TEST(Declaration, OfARungFailsOnWrongCode) {
  EXPECT_TRUE(has_text(
      contradiction({.expect = "correct"}, wrong_result({.kind = FindingKind::wrong_value})),
      "wrong-value"));
}

TEST(Declaration, DoesNotHoldIfTheSimulatorFailedBesideACard) {
  Result result = timed_result({exactly(1)});
  result.judgement.sizes[0].simulator = {Outcome::machine_fault, "it ran out of memory"};
  result.judgement.sizes[0].gpu = {Outcome::right};
  EXPECT_EQ(contradiction({.expect = "passed"}, result),
            "the simulator could not check it: it ran out of memory");
}

TEST(Declaration, OfAMistakeHoldsOnlyForItsOwnReason) {
  const Declaration declared{.expect = "wrong", .on_card = "crash", .on_simulator = "stray-write"};
  Result on_card_alone = wrong_result({.kind = FindingKind::crash});
  on_card_alone.judgement.request.skips_simulator = true;
  EXPECT_EQ(contradiction(declared, on_card_alone), "");
  EXPECT_EQ(contradiction(declared, wrong_result({.kind = FindingKind::stray_write})), "");
  EXPECT_TRUE(has_text(contradiction(declared, wrong_result({.kind = FindingKind::crash})),
                       "expected stray-write, but"));
  EXPECT_EQ(contradiction(declared, timed_result({exactly(1)})),
            "expected stray-write, but it is passed");
}

TEST(Declaration, OfAMistakeAtLargeSizesFailsIfASmallSizeShowsIt) {
  const Declaration declared = parse_declaration(
      "// expect: wrong\n// on-simulator: wrong-value\n// only-at: large sizes\n", "a.cu");
  Result result = wrong_result({.kind = FindingKind::wrong_value});
  EXPECT_TRUE(has_text(contradiction(declared, result), "expected the small sizes to pass"));
  result.judgement.sizes[0].kind = SizeKind::large;
  EXPECT_EQ(contradiction(declared, result), "");
}

TEST(Declaration, EachLadderOfTheCourseHasAMistakeThatOnlyALargeSizeShows) {
  for (const Exercise& exercise :
       select_exercises(load_course(installation().course), {.includes_electives = true})) {
    if (exercise.lab > "lab07") continue;  // an instructor's own
    const std::vector<fs::path> files = sorted_entries(exercise.ladder() / "wrong");
    EXPECT_TRUE(std::any_of(files.begin(), files.end(), [](const fs::path& file) {
      return parse_declaration(read_file(file), file).is_only_at_large_sizes;
    })) << exercise.id();
  }
}

TEST(Declaration, OfASkeletonHoldsOnlyIfItIsNotStarted) {
  EXPECT_EQ(contradiction({.expect = "not-started"}, result_at(Progress::not_started)), "");
  EXPECT_EQ(contradiction({.expect = "not-started"}, result_at(Progress::compile_error)),
            "it is compile-error");
}

}  // namespace
}  // namespace warplab
