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

// Stands for a thread of the host that acts while the kernel runs.
class AfterEachBlock final : public Observer {
 public:
  explicit AfterEachBlock(std::function<void(const Block&)> act) : act_(std::move(act)) {}

  bool on_block_start(Block& /*block*/) override { return true; }
  void on_block_end(const Block& block) override { act_(block); }

 private:
  std::function<void(const Block&)> act_;
};

// The kernel's `in` is pinned memory of the host. Two blocks store the same value to `out`, which
// is no race but makes the screen run the launch again.
void run_beside_host(const std::string& body, Words& pinned, const std::function<void()>& host) {
  Simulator simulator;
  AfterEachBlock observer([&](const Block&) { host(); });
  const Outcome outcome =
      launch_ptx(simulator, body + "\nst.global.u32 [%out], 1;", blocks_of(2, 1),
                 simulator.memory.map_host("in", 4 * pinned.size(), pinned.data()),
                 simulator.memory.allocate("out", Space::global, 4), &observer);
  EXPECT_EQ(messages_of(outcome), std::vector<std::string>());
}

TEST(RaceScreen, UndoingARunKeepsWhatTheHostWroteBesideTheKernelsBytes) {
  Words pinned{10, 20, 0};
  std::uint32_t increments = 0;
  run_beside_host(
      "ld.global.u32 %r1, [%my_in];\n add.u32 %r1, %r1, 1;\n st.global.u32 [%my_in], %r1;", pinned,
      [&] { ++pinned[2], ++increments; });
  EXPECT_GT(increments, 2U) << "no run was undone";
  EXPECT_EQ(pinned, (Words{11, 21, increments}));
}

TEST(RaceScreen, TheHostGetsEachSignalOfAKernelOnce) {
  for (const char* const signal :
       {"st.volatile.global.u32 [%my_in], 1;", "st.release.sys.global.u32 [%my_in], 1;",
        "red.global.add.u32 [%my_in], 1;\n membar.sys;"}) {
    Words pinned(2);
    std::uint32_t received = 0;
    run_beside_host(signal, pinned, [&] {
      for (std::uint32_t& request : pinned) received += std::exchange(request, 0);
    });
    EXPECT_EQ(received, 2U) << signal;
  }
}

TEST(RaceScreen, SeesARaceWhereTwoRegisteredArraysMeet) {
  alignas(128) std::array<std::uint32_t, 4> both{};
  Simulator simulator;
  const Outcome outcome =
      launch_ptx(simulator, R"(
  setp.eq.u32 %p1, %block, 0;
  @%p1 st.global.u32 [%in], 1;
  st.global.u32 [%out], %block;
)",
                 blocks_of(2, 1), simulator.memory.map_host("in", 8, both.data()),
                 simulator.memory.map_host("out", 8, &both[2]));
  ASSERT_EQ(outcome.findings.size(), 1U);
  EXPECT_EQ(outcome.findings[0].kind, FindingKind::race);
}

TEST(RaceScreen, RunsALaunchOnlyAFewTimesHoweverManyBuffersItUpdates) {
  constexpr unsigned kBuffers = 200;
  Simulator simulator;
  std::vector<Region*> buffers;
  std::vector<std::uint64_t> pointers;
  for (unsigned i = 0; i < kBuffers; ++i) {
    Region& buffer = *buffers.emplace_back(&simulator.memory.allocate("row", Space::global, 4));
    std::memset(buffer.data, 0, buffer.bytes);
    simulator.note_host_write(buffer, 0, buffer.bytes);
    pointers.push_back(buffer.address);
  }
  const Region& table = simulator.memory.map_host("in", 8 * pointers.size(), pointers.data());
  unsigned runs = 0;
  AfterEachBlock counter([&](const Block& block) { runs += block.index == 0 ? 1 : 0; });
  const Outcome outcome = launch_ptx(simulator, R"(
  mad.wide.u32 %rd1, %block, 8, %in;
  ld.global.u64 %rd1, [%rd1];
  ld.global.u32 %r1, [%rd1];
  add.u32 %r1, %r1, 1;
  st.global.u32 [%rd1], %r1;
)",
                                     blocks_of(kBuffers, 1), table, table, &counter);
  EXPECT_EQ(messages_of(outcome), std::vector<std::string>());
  EXPECT_LT(runs, 10U);
  for (const Region* buffer : buffers) EXPECT_EQ(buffer->data[0], 1);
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
