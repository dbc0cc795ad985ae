// The race screen and the number of cores change no finding and no result.
#include <gtest/gtest.h>

#include <random>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kScreenedWords = 4096;

// Most of its accesses go to a thread's own elements, so that many of the programs have no race.
class RandomAccesses {
 public:
  explicit RandomAccesses(unsigned seed) : random_(seed) {}

  std::string body() {
    std::string text = fmt::format(
        ".shared .align 16 .b8 tile[{}];\n mov.u32 %r1, %index;\n mov.u32 %r2, 7;\n"
        ".reg .b16 %h;\n mov.u16 %h, 3;\n",
        4 * kScreenedWords);
    if (!one_in(8)) text += fill_tile();
    for (unsigned count = 2 + below(8); count > 0; --count) text += one_in(3) ? order() : access();
    return text;
  }

  Shape shape() { return blocks_of(1 + below(3), std::array{24U, 32U, 80U, 288U}[below(4)]); }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  bool one_in(unsigned count) { return below(count) == 0; }
  const char* one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(static_cast<unsigned>(choices.size()))];
  }

  static std::string fill_tile() {
    return R"(
  mov.u32 %r3, tile;
  mad.lo.u32 %r3, %thread, 32, %r3;
  st.shared.v4.u32 [%r3], {%r1, %r1, %r1, %r1};
  st.shared.v4.u32 [%r3+16], {%r1, %r1, %r1, %r1};
  bar.sync 0;
)";
  }

  std::string order() {
    return one_of({"bar.sync 0;\n", "bar.sync 0;\n", "bar.warp.sync -1;\n", "bar.warp.sync -1;\n",
                   "membar.gl;\n", "cp.async.commit_group;\n", "cp.async.wait_group 1;\n",
                   "cp.async.wait_all;\n"});
  }

  // Leaves the number of an element in %r3.
  std::string element(bool is_shared) {
    std::string own = fmt::format("mov.u32 %r3, {};\n", is_shared ? "%thread" : "%index");
    if (!one_in(3)) return own;
    return own +
           one_of({"add.u32 %r3, %r3, 1;\n", "xor.b32 %r3, %r3, 1;\n", "xor.b32 %r3, %r3, 32;\n",
                   "and.b32 %r3, %r3, -16;\n", "mov.u32 %r3, %thread;\n", "mov.u32 %r3, %block;\n",
                   "shr.u32 %r3, %r3, 1;\n", "add.u32 %r3, %r3, 100;\n"});
  }

  std::string access() {
    const bool is_shared = one_in(2);
    const char* const space = is_shared ? "shared" : "global";
    const char* const address = is_shared ? "[%r3]" : "[%rd1]";
    const unsigned bytes = one_in(4) ? std::array{1U, 2U, 8U, 16U}[below(4)] : 4;
    std::string text = element(is_shared) + fmt::format("mul.lo.u32 %r3, %r3, {};\n", bytes);
    text += is_shared ? "mov.u32 %r4, tile;\n add.u32 %r3, %r3, %r4;\n"
                      : "cvt.u64.u32 %rd1, %r3;\n add.u64 %rd1, %rd1, %out;\n";
    text += fmt::format("and.b32 %r4, %thread, {};\n setp.eq.u32 %p1, %r4, 0;\n @%p1 ",
                        one_of({"0", "0", "0", "1", "16", "31", "1023"}));
    if (bytes == 4 && one_in(3)) {
      if (is_shared && one_in(2)) return text + "cp.async.ca.shared.global [%r3], [%my_in], 4;\n";
      return text +
             fmt::format(
                 fmt::runtime(one_of(
                     {"red.{}.add.u32 {}, 1;\n", "atom.{}.cas.b32 %r1, {}, 0, 1;\n",
                      "atom.{}.exch.b32 %r1, {}, 0;\n", "red.cta.{}.add.u32 {}, 1;\n",
                      "ld.volatile.{}.u32 %r1, {};\n", "st.volatile.{}.u32 {}, %r2;\n",
                      "ld.acquire.gpu.{}.u32 %r1, {};\n", "st.release.gpu.{}.u32 {}, 1;\n"})),
                 space, address);
    }
    const auto [type, value] = bytes == 1   ? std::pair("u8", "%h")
                               : bytes == 2 ? std::pair("u16", "%h")
                               : bytes == 4 ? std::pair("u32", one_of({"%r1", "%r2"}))
                               : bytes == 8 ? std::pair("v2.u32", "{%r1, %r2}")
                                            : std::pair("v4.u32", "{%r1, %r2, %r4, %r3}");
    return text + (one_in(2) ? fmt::format("ld.{}.{} {}, {};\n", space, type, value, address)
                             : fmt::format("st.{}.{} {}, {};\n", space, type, address, value));
  }

  std::mt19937 random_;
};

std::vector<std::string> messages_of(const Outcome& outcome) {
  std::vector<std::string> messages;
  messages.reserve(outcome.findings.size());
  for (const Finding& finding : outcome.findings) messages.push_back(finding.message);
  return messages;
}

Ran run_screened(const std::string& body, const Shape& shape, const Settings& settings) {
  return run_ptx(body, shape, settings, Words(kScreenedWords, 5), kScreenedWords);
}

TEST(RaceScreen, ChangesNoFindingOfARandomProgram) {
  constexpr unsigned kPrograms = 1500;
  unsigned silent = 0;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    RandomAccesses random(seed);
    const std::string body = random.body();
    const Shape shape = random.shape();
    const bool is_opposite = seed % 4 == 0;
    const Ran expected =
        run_screened(body, shape, {.screens_races = false, .is_in_opposite_order = is_opposite});
    ASSERT_FALSE(expected.outcome.fault) << messages_of(expected.outcome).back() << body;
    const Ran screened =
        run_screened(body, shape, {.cores = 1 + seed % 3, .is_in_opposite_order = is_opposite});
    ASSERT_EQ(messages_of(screened.outcome), messages_of(expected.outcome)) << seed << body;
    ASSERT_EQ(screened.output, expected.output) << seed << body;
    silent += expected.outcome.findings.empty() ? 1 : 0;
  }
  EXPECT_GT(silent, kPrograms / 5);
  EXPECT_LT(silent, kPrograms * 4 / 5);
}

// A tag has room for 16,383 times.
TEST(RaceScreen, RemembersAnAccessAcrossManySynchronisationsOfItsWarp) {
  const auto findings_with = [](const char* barrier) {
    return run_screened(fmt::format(R"(
  st.global.u32 [%my_out], %thread;
  {}
  mov.u32 %r1, 0;
again:
  bar.warp.sync -1;
  add.u32 %r1, %r1, 1;
  setp.lt.u32 %p1, %r1, 20000;
  @%p1 bra again;
  ld.global.u32 %r2, [%my_out+128];
  st.global.u32 [%my_out+1024], %r2;
)",
                                    barrier),
                        blocks_of(1, 64), {})
        .outcome.findings.size();
  };
  EXPECT_EQ(findings_with(""), 1U);
  EXPECT_EQ(findings_with("bar.sync 0;"), 0U);
}

// Each thread adds 1 to its own element, and the last two of 127 blocks store to one more.
constexpr const char* kRaceOfTheLastBlocks = R"(
  ld.global.u32 %r1, [%my_out];
  add.u32 %r1, %r1, 1;
  st.global.u32 [%my_out], %r1;
  setp.ge.u32 %p1, %block, 125;
  @%p1 st.global.u32 [%out+16380], %index;
)";

TEST(RaceScreen, ALaunchThatIsRunAgainTakesEffectOnce) {
  const Ran ran = run_screened(kRaceOfTheLastBlocks, blocks_of(127, 1), {.cores = 2});
  ASSERT_EQ(ran.outcome.findings.size(), 1U);
  EXPECT_EQ(ran.outcome.findings[0].kind, FindingKind::race);
  EXPECT_TRUE(ran.outcome.has_checked_every_block);
  EXPECT_EQ(std::ranges::count(ran.output, 1U), 127);
}

TEST(RaceScreen, ALaunchSaysWhenALimitHasLeftBlocksOut) {
  const Ran sampled =
      run_screened(kRaceOfTheLastBlocks, blocks_of(127, 1), {.most_checked_instructions = 100});
  EXPECT_FALSE(sampled.outcome.has_checked_every_block);
  EXPECT_TRUE(sampled.outcome.findings.empty());
  EXPECT_EQ(std::ranges::count(sampled.output, 1U), 127);

  const char* const equal_stores =
      "mul.wide.u32 %rd1, %thread, 4;\n add.u64 %rd1, %rd1, %out;\n"
      "st.global.u32 [%rd1], 1;";
  for (const std::uint64_t limit : {1024, 4096}) {
    EXPECT_EQ(run_screened(equal_stores, blocks_of(2, 1024), {.most_suspected_bytes = limit})
                  .outcome.has_checked_every_block,
              limit == 4096);
  }
  // The memory fits the limit, but the third block's stores of the same values do not.
  EXPECT_FALSE(run_screened(equal_stores, blocks_of(3, 1024), {.most_suspected_bytes = 4096})
                   .outcome.has_checked_every_block);
}

}  // namespace
}  // namespace warplab::sim
