// The sheet's page: what it draws from real runs, and what a browser makes of it.
#include "grader/grading/runner.hpp"
#include "grader/report/html/pictures.hpp"
#include "grader/report/html/sheet_page.hpp"
#include "grader/teach/classroom/class_page.hpp"
#include "harness/support/errors.hpp"
#include "tests/grader/made_up_results.hpp"
#include "tests/grader/study/workspace_fixture.hpp"

namespace warplab {
namespace {

// The rungs are in the cache after `grader verify`, or else they fill it for that.
Result graded_rung(const std::string& id, const std::string& rung) {
  const Exercise exercise = load_exercise(installation().course, id);
  return run_tasks({{exercise,
                     {id, exercise.ladder() / rung, 7, find_machine(Backend::simulator), true}}})
      .front();
}

std::string page_of(const Result& result) {
  return render_sheet_page({load_course(installation().course), {result}}, "sheet",
                           load_published_run());
}

const sim::Sketch& sketch_of(const Result& result) {
  return result.judgement.profiles.at(telling_case(result)).yours.sketch;
}

TEST(Page, TheLaneMapShowsDivergence) {
  const Result result = graded_rung("lab02/branch", "1_by_lane.cu");
  std::map<std::uint32_t, double> instructions;
  for (const sim::LaneRun& run : sketch_of(result).warps.at(0).runs)
    instructions[run.working] += run.instructions;
  EXPECT_GT(instructions[0x55555555], 700);
  EXPECT_GT(instructions[0xaaaaaaaa], 700);
  const std::string page = page_of(result);
  for (const char* part :
       {"Lanes over time", "50% divergent lanes", "balanced (limit)", "2_two_kernels"})
    EXPECT_TRUE(has_text(page, part));
}

TEST(Page, TheLaneMapShowsATailWarp) {
  const Result result = graded_rung("lab02/tail_warps", "1_block_per_account.cu");
  EXPECT_EQ(sketch_of(result).warps.at(0).lanes, 1U);
}

TEST(Page, TheTimelineShowsWarpsWaitingForASlowOne) {
  const Result result = graded_rung("lab02/slow_warp", "1_block_per_page.cu");
  const sim::Sketch& sketch = sketch_of(result);
  EXPECT_EQ(sketch.block_slots, 2U);
  const auto [start, worked_until, end] = sketch.timelines.at(2).blocks.at(0);
  EXPECT_LT(worked_until - start, (end - start) / 4);
}

TEST(Page, TheAddressesShowWastedSectorsAndBankConflicts) {
  const std::string page = page_of(graded_rung("lab01/add", "2_chunk_per_thread.cu"));
  EXPECT_TRUE(has_text(page, "That takes 32 sectors of 32 bytes, 12% used"));
  EXPECT_FALSE(has_text(page, "Lanes over time"));
  EXPECT_TRUE(
      has_text(page_of(graded_rung("lab03/tree", "2_strided_index.cu")), "in 8 wavefronts"));
}

TEST(Page, AWrongBoardStandsBesideTheExpectedOne) {
  const std::string page = page_of(graded_rung("lab04/life_bits", "wrong/ends_in_scratch.cu"));
  EXPECT_EQ(page.substr(page.find("\nbefore "), 50),
            "\nbefore                expected              yours");
}

constexpr const char* kHostileText =
    "</pre></code>\"'><script>alert(1)</script><img src=x> {text} & \xff";

std::string hostile_sheet() {
  Result result = wrong_result({FindingKind::race, "scan.cu", 1, kHostileText, kHostileText});
  result.judgement.source = result.judgement.output = result.judgement.fault = kHostileText;
  return render_sheet_page(report_of({result, timed_result({exactly(3)})}), kHostileText, {});
}

std::string hostile_index() {
  return render_class_page({{.student = {kHostileText},
                             .folder = kHostileText,
                             .score = 3,
                             .max_score = 10,
                             .concerns = {kHostileText}}},
                           kHostileText);
}

TEST(Page, StudentsTextStaysTextAndNothingIsFetched) {
  for (const std::string& page : {hostile_sheet(), hostile_index()}) {
    for (const char* part : {"<script", "<img", "\xff", "http:", "https:", "@import"})
      EXPECT_FALSE(has_text(page, part));
    EXPECT_TRUE(has_text(page, "{text}"));
  }
}

TEST(Page, ChromiumShowsItInLightAndInDark) {
  const TemporaryFolder folder;
  write_file(folder.path() / "sheet.html", hostile_sheet());
  const auto open_with = [&](const std::vector<std::string>& options) {
    Command command{.arguments = {"chromium", "--headless", "--disable-gpu", "--no-first-run",
                                  "--disable-background-networking", "--disable-component-update",
                                  "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
                                  "--user-data-dir=profile", "sheet.html"},
                    .folder = folder.path()};
    if (geteuid() == 0) command.arguments.emplace_back("--no-sandbox");
    command.arguments.insert(command.arguments.end(), options.begin(), options.end());
    return run(command, Seconds{120}).output;
  };
  std::string document;
  try {
    document = open_with({"--dump-dom"});
  } catch (const MachineFault& missing) {
    GTEST_SKIP() << missing.what();
  }
  EXPECT_TRUE(has_text(document, "<code>&lt;/pre&gt;&lt;/code&gt;\"'&gt;&lt;script&gt;"));
  EXPECT_TRUE(has_text(document, "<tr class=\"yours\">"));
  open_with({"--screenshot=light.png", "--blink-settings=preferredColorScheme=1"});
  open_with({"--screenshot=dark.png", "--blink-settings=preferredColorScheme=0"});
  EXPECT_NE(read_file(folder.path() / "light.png"), read_file(folder.path() / "dark.png"));
}

}  // namespace
}  // namespace warplab
