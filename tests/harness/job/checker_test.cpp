#include "harness/job/checker.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "tests/assertions.hpp"
#include "tests/harness/job/fake_memory.hpp"

namespace warplab {
namespace {

// out[i] = 10 * i, beside an input and some scratch.
Job tens_job(std::size_t n) {
  Job job({}, 1);
  job.input<int>("in", n, kRandomOddInts);
  job.scratch<int>("scratch", 4);
  job.output<int>("out", n, each_element([](std::size_t i) { return static_cast<int>(10 * i); }));
  return job;
}

Job one_float_job(Expected expected) {
  Job job({}, 1);
  job.output<float>("out", 1, each_element([=](std::size_t) { return expected; }));
  return job;
}

// "kind: message", or "right".
std::string verdict(const Job& job, FakeMemory& memory, Compared compared = Compared::whole,
                    std::uint64_t seed = 1) {
  const auto finding = Checker(job, compared, seed).check(memory.reader(), 0);
  return finding ? std::string(name_of(finding->kind)) + ": " + finding->message : "right";
}

TEST(Checker, AcceptsRightOutputAndUsedScratch) {
  for (const std::size_t n : {0, 1, 33, 5000}) {
    const Job job = tens_job(n);
    FakeMemory memory(job);
    memory.solve<int>("out", n);
    memory.store("scratch", 3, 7);
    EXPECT_EQ(verdict(job, memory), "right") << n;
    EXPECT_EQ(verdict(job, memory, Compared::spots), "right") << n;
  }
}

TEST(Checker, NamesATailThatWasNeverWritten) {
  const Job job = tens_job(1025);
  FakeMemory memory(job);
  memory.solve<int>("out", 1024);
  EXPECT_EQ(verdict(job, memory), "never-written: in `out`, element 1024 was never written.");
}

TEST(Checker, ShowsThePatternOfScatteredGaps) {
  const Job job = tens_job(16);
  FakeMemory memory(job);
  for (int i = 0; i < 16; i += 2) memory.store("out", i, 10 * i);
  EXPECT_EQ(verdict(job, memory),
            "never-written: in `out`, 8 elements (1, 3, 5, 7, ..., 15) were never written.");
}

TEST(Checker, ShowsTheFirstWrongValue) {
  const Job job = tens_job(8);
  FakeMemory memory(job);
  memory.solve<int>("out", 8);
  memory.store("out", 2, -1);
  memory.store("out", 6, -1);
  EXPECT_EQ(verdict(job, memory),
            "wrong-value: in `out`, 2 elements (2, 6) are wrong. out[2] is -1 and should be 20.");
}

TEST(Checker, RecognisesASumThatWasNotZeroed) {
  const Job job = tens_job(2);
  FakeMemory memory(job);
  memory.store("out", 0, 0);
  memory.store("out", 1, 0xa5a5a5a5 + 10);
  EXPECT_TRUE(has_text(verdict(job, memory), "set it to zero first"));
}

TEST(Checker, HoldsFloatsToTheirTolerance) {
  const Job job = one_float_job({1, 0.25});
  FakeMemory memory(job);
  memory.store("out", 0, 1.25F);
  EXPECT_EQ(verdict(job, memory), "right");
  memory.store("out", 0, std::nextafter(1.25F, 2.0F));
  EXPECT_TRUE(has_text(verdict(job, memory), "out[0] is 1.25000012 and should be 1."));
}

TEST(Checker, NeverPassesNaN) {
  const Job job = one_float_job({1, std::numeric_limits<double>::infinity()});
  FakeMemory memory(job);
  EXPECT_TRUE(has_text(verdict(job, memory), "never-written"));  // the poison is a NaN too
  memory.store("out", 0, std::numeric_limits<float>::quiet_NaN());
  EXPECT_TRUE(has_text(verdict(job, memory), "NaN usually comes from reading outside an input"));
}

TEST(Checker, FindsAStrayWriteOnEitherSideOfAnyBuffer) {
  const Job job = tens_job(4);
  for (const std::string name : {"in", "scratch", "out"}) {
    for (const int index : {-16384, -1, 4, 16387}) {
      FakeMemory memory(job);
      memory.solve<int>("out", 4);
      memory.store(name, index, 0);
      EXPECT_TRUE(has_text(verdict(job, memory),
                           fmt::format("stray-write: elements {0} to {0} of `{1}` were written, "
                                       "but it has only 4.",
                                       index, name)));
    }
  }
}

TEST(Checker, BlamesAChangedInputBeforeTheOutput) {
  const Job job = tens_job(8);
  FakeMemory memory(job);
  memory.store("in", 5, 0);
  EXPECT_EQ(verdict(job, memory),
            "input-changed: element 5 of the input `in` was changed. Only read it.");
}

TEST(Checker, ChecksTheReturnedValue) {
  Job job = tens_job(0);
  job.returns = 3;
  FakeMemory memory(job);
  EXPECT_EQ(verdict(job, memory), "wrong-return: it returned 0, not 3.");
  EXPECT_FALSE(Checker(job, Compared::whole, 1).check(memory.reader(), 3));
}

TEST(Checker, SpotChecksSeeBothEndsAndAnyLongStretch) {
  constexpr int kCount = 20000;
  const Job job = tens_job(kCount);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const int somewhere = static_cast<int>(scramble(seed) % (kCount - 700));
    // Two of the 64 stretches are shorter than 700 elements.
    for (const auto& [first, count] : {std::pair{0, 1}, {kCount - 1, 1}, {somewhere, 700}}) {
      FakeMemory memory(job);
      memory.solve<int>("out", kCount);
      for (int i = first; i < first + count; ++i) memory.store("out", i, -1);
      EXPECT_TRUE(has_text(verdict(job, memory, Compared::spots, seed), "wrong-value"))
          << "seed " << seed << ", from " << first;
    }
  }
}

TEST(Checker, FindsOneWrongElementAnywhereInALargeOutput) {
  constexpr int kCount = 400'000;
  const Job job = tens_job(kCount);
  FakeMemory memory(job);
  memory.solve<int>("out", kCount);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const int wrong = static_cast<int>(scramble(seed) % kCount);
    memory.store("out", wrong, -1);
    EXPECT_TRUE(has_text(verdict(job, memory), fmt::format("out[{}] is -1", wrong)));
    memory.store("out", wrong, 10 * wrong);
  }
}

TEST(Checker, SpotChecksMoveWithTheSeed) {
  const Job job = tens_job(20000);
  FakeMemory memory(job);
  memory.solve<int>("out", 20000);
  memory.store("out", 10100, -1);
  EXPECT_TRUE(has_text(verdict(job, memory), "out[10100] is -1"));
  int caught = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    if (verdict(job, memory, Compared::spots, seed) != "right") ++caught;
  }
  // The windows cover a tenth of the output.
  EXPECT_GT(caught, 2);
  EXPECT_LT(caught, 25);
}

}  // namespace
}  // namespace warplab
