#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "harness/support/files.hpp"
#include "tests/grader/made_up_results.hpp"

namespace warplab {
namespace {

// The score of a judgement as an earlier release stored it: these fields, and no list of sizes.
std::string mark_of_earlier(const nlohmann::json& fields, bool gives_partial_credit = false) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "judgement";
  Judgement judgement = timed_result({exactly(1)}).judgement;
  judgement.library = "library.so";
  judgement.findings = {{.kind = FindingKind::race}};
  save_judgement(file, judgement);
  nlohmann::json stored = nlohmann::json::from_cbor(read_file(file));
  stored.erase("sizes");
  stored["request"].erase("is_patient");
  stored["request"]["machine"]["card"].erase("limits");
  stored["timings"][0].erase("is_estimate");
  stored.update(fields);
  std::string bytes;
  nlohmann::json::to_cbor(stored, bytes);
  write_file(file, bytes);

  Exercise exercise = made_up_exercise();
  exercise.gives_partial_credit = gives_partial_credit;
  const Result result = score(exercise, load_judgement(file));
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

}  // namespace
}  // namespace warplab
