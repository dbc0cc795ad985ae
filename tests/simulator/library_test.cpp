// What the simulator promises of whole grids, whatever the checks and the number of cores.
#include <gtest/gtest.h>

#include <numeric>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint32_t kBlocks = 600;
constexpr std::uint32_t kThreads = 64;
constexpr std::uint32_t kWords = kBlocks * kThreads;

Ran run_grid_of(const std::string& body, const Settings& settings) {
  return run_ptx(body, blocks_of(kBlocks, kThreads), settings, Words(kWords, 1), kWords);
}

std::vector<Settings> every_way() {
  std::vector<Settings> ways;
  for (const Checks checks : {Checks::all, Checks::some, Checks::none}) {
    for (const unsigned cores : {1U, 2U, 5U})
      ways.push_back(
          {.checks = checks, .counts = true, .cores = cores, .hang_instructions = 1'000'000});
  }
  return ways;
}

// Only the block that `is_chosen` sets %p0 for goes round this loop.
std::string busy_block(const std::string& is_chosen) {
  return is_chosen + R"(
    mov.u32 %r1, 0; mov.u32 %r2, %thread;
    @!%p0 bra done;
  again:
    mad.lo.s32 %r2, %r2, %r2, %r1; add.s32 %r1, %r1, 1;
    setp.lt.u32 %p1, %r1, 50000; @%p1 bra again;
  done:
    st.global.u32 [%my_out], %r2;)";
}

TEST(Simulator, AWritePastTheEndIsFoundOnEveryPath) {
  std::string on_one_core;
  for (const Settings& settings : every_way()) {
    const Outcome outcome = run_grid_of(R"(
      setp.ge.u32 %p0, %block, 333; selp.b64 %rd1, 100000, 0, %p0; add.s64 %rd1, %my_out, %rd1;
      st.global.u32 [%rd1], %index;)",
                                        settings)
                                .outcome;
    ASSERT_EQ(outcome.fault, FindingKind::out_of_bounds);
    if (settings.cores == 1) on_one_core = outcome.findings.back().message;
    EXPECT_EQ(outcome.findings.back().message, on_one_core);
  }
}

TEST(Simulator, ARaceBetweenFarBlocksReadsTheSameOnAnyNumberOfCores) {
  const std::string body = R"(
    setp.eq.u32 %p0, %block, 555; selp.b64 %rd1, 128000, 0, %p0; sub.s64 %rd1, %my_out, %rd1;
    st.global.u32 [%rd1], %index;)";
  const Ran alone = run_grid_of(body, {.cores = 1});
  ASSERT_EQ(alone.outcome.findings.size(), 1U);
  EXPECT_EQ(alone.outcome.findings[0].kind, FindingKind::race);
  for (const unsigned cores : {2U, 3U, 8U}) {
    const Ran shared = run_grid_of(body, {.cores = cores});
    ASSERT_EQ(shared.outcome.findings.size(), 1U);
    EXPECT_EQ(shared.outcome.findings[0].message, alone.outcome.findings[0].message);
    EXPECT_EQ(shared.output, alone.output);
  }
}

TEST(Simulator, BlocksThatWaitForTheOneBeforeEnd) {
  Words expected(kWords);
  std::iota(expected.begin(), expected.begin() + kBlocks, 1);
  for (const Settings& settings : every_way()) {
    const Ran ran = run_grid_of(R"(
      setp.ne.u32 %p0, %thread, 0; @%p0 bra done;
      mul.wide.u32 %rd1, %block, 4; add.s64 %rd1, %out, %rd1; mov.u32 %r1, 0;
      setp.eq.u32 %p0, %block, 0; @%p0 bra publish;
    wait:
      ld.acquire.gpu.global.u32 %r1, [%rd1+-4]; setp.eq.u32 %p0, %r1, 0; @%p0 bra wait;
    publish:
      add.s32 %r1, %r1, 1; st.release.gpu.global.u32 [%rd1], %r1;
    done:)",
                                settings);
    EXPECT_TRUE(ran.outcome.findings.empty()) << ran.outcome.findings[0].message;
    EXPECT_EQ(ran.output, expected);
  }
}

TEST(Simulator, TicketsDoNotDependOnTheCores) {
  const std::string body = R"(
    setp.eq.u32 %p0, %index, 0; @%p0 bra done;
    atom.global.add.u32 %r1, [%out], 1; st.global.u32 [%my_out], %r1;
  done:)";
  for (const Checks checks : {Checks::all, Checks::some}) {
    const Ran alone = run_grid_of(body, {.checks = checks, .counts = true, .cores = 1});
    const Ran shared = run_grid_of(body, {.checks = checks, .counts = true, .cores = 4});
    EXPECT_EQ(alone.output[0], kWords - 1);
    EXPECT_EQ(shared.output, alone.output);
    EXPECT_EQ(shared.outcome.instructions, alone.outcome.instructions);
  }
}

TEST(Simulator, ALaunchBeyondItsBudgetStopsWithNoFinding) {
  for (const unsigned cores : {1U, 3U}) {
    const Outcome outcome =
        run_grid_of(busy_block("setp.ge.u32 %p0, %block, 0;"),
                    {.checks = Checks::some, .cores = cores, .budget = 20'000'000})
            .outcome;
    EXPECT_TRUE(outcome.is_over_budget);
    EXPECT_TRUE(outcome.findings.empty());
  }
}

}  // namespace
}  // namespace warplab::sim
