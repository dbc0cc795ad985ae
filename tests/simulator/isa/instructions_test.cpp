// Single instructions on chosen operands. The expected values are worked out from the PTX manual.
#include <gtest/gtest.h>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim {
namespace {

// Runs PTX in one thread for each operand. It finds the operand in %r1, and leaves its result in
// %r0.
Ran apply_ptx(const std::string& ptx, const Words& operands) {
  return run_ptx("ld.global.u32 %r1, [%my_in];\n" + ptx + "\nst.global.u32 [%my_out], %r0;",
                 blocks_of(1, static_cast<std::uint32_t>(operands.size())), {}, operands,
                 operands.size());
}

TEST(Instructions, PopcCountsTheOnes) {
  EXPECT_EQ(apply_ptx("popc.b32 %r0, %r1;", {0, 0x81, ~0U}).output, (Words{0, 2, 32}));
  EXPECT_EQ(apply_ptx("cvt.s64.s32 %rd1, %r1; popc.b64 %r0, %rd1;", {1, ~0U}).output,
            (Words{1, 64}));
}

TEST(Instructions, BrevMirrorsTheBits) {
  EXPECT_EQ(apply_ptx("brev.b32 %r0, %r1;", {1, 0xf0}).output, (Words{0x80000000, 0x0f000000}));
}

TEST(Instructions, BmskClampsItsWidthAndItsPosition) {
  EXPECT_EQ(apply_ptx("bmsk.clamp.b32 %r0, 4, %r1;", {0, 3, 32, 99}).output,
            (Words{0, 0x70, 0xfffffff0, 0xfffffff0}));
  EXPECT_EQ(apply_ptx("bmsk.clamp.b32 %r0, %r1, 2;", {31, 32}).output, (Words{0x80000000, 0}));
}

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

constexpr std::uint32_t kInfinity = 0x7f800000;
constexpr std::uint32_t kNan = 0x7fffffff;

// The results of PTX that takes floats.
Words on_floats(const std::string& ptx, const std::vector<float>& operands) {
  Words words;
  for (const float operand : operands) words.push_back(bits_of(operand));
  const Ran ran = apply_ptx(ptx, words);
  EXPECT_FALSE(ran.outcome.fault) << ptx;
  return ran.output;
}

TEST(Instructions, Fp8RoundsToEvenAndStopsAtItsLargestValue) {
  EXPECT_EQ(
      on_floats("cvt.rn.satfinite.e4m3x2.f32 %r0, 0f00000000, %r1;",
                {1.1F, 1.0625F, 1.1875F, 256, 448, 1e9F, -INFINITY, NAN, 0x1p-9F, 0x1p-10F, -0.0F}),
      (Words{0x39, 0x38, 0x3a, 0x78, 0x7e, 0x7e, 0xfe, 0x7f, 1, 0, 0x80}));
  EXPECT_EQ(on_floats("cvt.rn.satfinite.relu.e5m2x2.f32 %r0, %r1, 0f3f800000;",
                      {1.25F, INFINITY, -3, NAN, 0x1p-16F}),
            (Words{0x3d3c, 0x7b3c, 0x003c, 0x7f3c, 0x013c}));
  EXPECT_EQ(apply_ptx("cvt.rn.satfinite.e4m3x2.f16x2 %r0, %r1;", {0xc0003c00, 0x7c000001}).output,
            (Words{0xc038, 0x7e00}));
}

TEST(Instructions, Fp8WidensExactly) {
  EXPECT_EQ(apply_ptx("cvt.rn.f16x2.e4m3x2 %r0, %r1;", {0x7e01, 0xff78, 0x80b8}).output,
            (Words{0x5f001800, 0x7fff5c00, 0x8000bc00}));
  EXPECT_EQ(apply_ptx("cvt.rn.relu.f16x2.e5m2x2 %r0, %r1;", {0x7c01, 0x7dbc}).output,
            (Words{0x7c000100, 0x7fff0000}));
}

TEST(Instructions, FormatsOfFourAndSixBitsHaveNoNan) {
  EXPECT_EQ(on_floats("cvt.rn.satfinite.e2m1x2.f32 %r0, %r1, 0f3f000000;", {1.5F, -100, NAN}),
            (Words{0x31, 0xf1, 0x71}));
  EXPECT_EQ(apply_ptx("cvt.rn.f16x2.e2m1x2 %r0, %r1;", {0xf1}).output, (Words{0xc6003800}));
  EXPECT_EQ(apply_ptx("cvt.rn.f16x2.e2m3x2 %r0, %r1;", {0x1f01}).output, (Words{0x47803000}));
  EXPECT_EQ(apply_ptx("cvt.rn.f16x2.e3m2x2 %r0, %r1;", {0x3f01}).output, (Words{0xcf002c00}));
}

TEST(Instructions, ConversionsOfHalvesSaturate) {
  EXPECT_EQ(apply_ptx("cvt.sat.f32.f16 %r0, %r1;", {0x4400, 0x3800, 0xbc00, 0x7e00}).output,
            (Words{bits_of(1), bits_of(0.5F), 0, 0}));
  EXPECT_EQ(on_floats("cvt.rn.satfinite.f16.f32 %r0, %r1;", {1e9F, -INFINITY, NAN}),
            (Words{0x7bff, 0xfbff, 0x7fff}));
  EXPECT_EQ(on_floats("cvt.rn.satfinite.bf16x2.f32 %r0, %r1, 0f3f800000;", {INFINITY}),
            (Words{0x7f7f3f80}));
  EXPECT_EQ(on_floats("cvt.rna.satfinite.tf32.f32 %r0, %r1;", {INFINITY}), (Words{0x7f7fe000}));
  EXPECT_EQ(apply_ptx("cvt.rn.f16.s8 %r0, %r1;", {0x1ff}).output, (Words{0xbc00}));
}

TEST(Instructions, ConversionsFlushAsTheCardDoes) {
  EXPECT_EQ(apply_ptx("cvt.ftz.f32.f16 %r0, %r1;", {1}).output, (Words{bits_of(0x1p-24F)}));
  EXPECT_EQ(apply_ptx("cvt.ftz.f32.bf16 %r0, %r1;", {0x8001}).output, (Words{0x80000000}));
  EXPECT_EQ(on_floats("cvt.rp.ftz.f16.f32 %r0, %r1;", {0x1p-24F, 0x1p-140F}), (Words{1, 1}));
  EXPECT_EQ(on_floats("cvt.rp.ftz.bf16.f32 %r0, %r1;", {0x1p-140F}), (Words{0}));
}

TEST(Instructions, CvtPackClampsAndShiftsIn) {
  EXPECT_EQ(apply_ptx("cvt.pack.sat.u8.s32.b32 %r0, %r1, 7, 0x12345678;", {300, ~0U}).output,
            (Words{0x5678ff07, 0x56780007}));
  EXPECT_EQ(apply_ptx("cvt.pack.sat.s16.s32 %r0, %r1, -40000;", {40000}).output,
            (Words{0x7fff8000}));
}

TEST(Instructions, FastDivisionByAHugeNumberGivesZero) {
  EXPECT_EQ(on_floats("div.approx.f32 %r0, 0f7f000000, %r1;", {0x1p126F, 0x1p127F, -0x1p127F}),
            (Words{bits_of(2), 0, 0x80000000}));
  EXPECT_EQ(on_floats("div.approx.f32 %r0, %r1, 0f7f000000;", {INFINITY}), (Words{kNan}));
  EXPECT_EQ(on_floats("div.full.f32 %r0, %r1, 0f7f000000;", {0x1p127F}), (Words{bits_of(1)}));
}

TEST(Instructions, MinAndMaxTakeThreeInputsAndTheirModifiers) {
  EXPECT_EQ(on_floats("max.f32 %r0, 0f3f800000, 0f40000000, %r1;", {0, INFINITY, NAN}),
            (Words{bits_of(2), kInfinity, bits_of(2)}));
  EXPECT_EQ(on_floats("min.NaN.abs.f32 %r0, 0fc0000000, 0f40400000, %r1;", {-1, -9, NAN}),
            (Words{bits_of(1), bits_of(2), kNan}));
  EXPECT_EQ(on_floats("max.xorsign.abs.f32 %r0, 0fc0000000, %r1;", {1, -3}),
            (Words{bits_of(-2), bits_of(3)}));
  EXPECT_EQ(apply_ptx("min.xorsign.abs.f16x2 %r0, %r1, 0xc000c000;", {0x3c00c400}).output,
            (Words{0xbc004000}));
}

TEST(Instructions, SumsTakePairsOfFloatsAndMixedTypes) {
  EXPECT_EQ(on_floats("mov.b64 %rd1, {%r1, 0x40000000}; fma.rn.f32x2 %rd1, %rd1, %rd1, %rd1;"
                      "mov.b64 {%r2, %r3}, %rd1; sub.f32 %r0, %r2, %r3;",
                      {3}),
            (Words{bits_of(12 - 6)}));
  EXPECT_EQ(on_floats("fma.rn.f32.f16 %r0, 0x4000, 0x4200, %r1;", {0.25F}),
            (Words{bits_of(6.25F)}));
  EXPECT_EQ(on_floats("sub.f32.bf16 %r0, 0x4000, %r1;", {0.25F}), (Words{bits_of(1.75F)}));
}

TEST(Instructions, AccessesOf256BitsMoveEightWords) {
  const std::string mirror =
      "ld.global.v8.b32 {%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}, [%rd1];"
      "st.global.v8.b32 [%out], {%r7, %r6, %r5, %r4, %r3, %r2, %r1, %r0};";
  const Words input{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  EXPECT_EQ(run_ptx("mov.b64 %rd1, %in;" + mirror, blocks_of(1, 1), {}, input, 8).output,
            (Words{8, 7, 6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(run_ptx("add.s64 %rd1, %in, 16;" + mirror, blocks_of(1, 1), {}, input, 8).outcome.fault,
            FindingKind::misaligned);
}

TEST(Instructions, VectorAtomicsUpdateEachElement) {
  EXPECT_EQ(
      run_ptx("red.global.add.v4.f32 [%out], {0f3f800000, 0f40000000, 0f00000001, 0fbf800000};",
              blocks_of(3, 40), {}, {0}, 4)
          .output,
      (Words{bits_of(120), bits_of(240), 0, bits_of(-120)}));
  // The results replace the operands, crosswise.
  EXPECT_EQ(
      run_ptx("mov.b32 %r0, 0x40003c00; mov.b32 %r1, 0x4400c400;"
              "atom.global.v2.f16x2.max.noftz {%r1, %r0}, [%in], {%r0, %r1};"
              "ld.global.v2.b32 {%r2, %r3}, [%in]; st.global.v4.b32 [%out], {%r1, %r0, %r2, %r3};",
              blocks_of(1, 1), {}, {0x3c004200, 0x7e000000}, 4)
          .output,
      (Words{0x3c004200, 0x7e000000, 0x40004200, 0x44000000}));
  EXPECT_EQ(
      run_ptx("mov.b32 %r0, 0x3f80; mov.b32 %r1, 0x4000;"
              "red.global.add.noftz.v8.bf16 [%out], {%r0, %r0, %r0, %r0, %r0, %r0, %r0, %r1};",
              blocks_of(1, 2), {}, {0}, 4)
          .output,
      (Words{0x40004000, 0x40004000, 0x40004000, 0x40804000}));
}

TEST(Instructions, VectorAtomicsNeedAlignedGlobalMemory) {
  const std::string add = "red.add.v2.f32 [%rd1], {%r1, %r1};";
  EXPECT_EQ(apply_ptx("add.s64 %rd1, %out, 4;" + add, {0, 0, 0, 0}).outcome.fault,
            FindingKind::misaligned);
  EXPECT_EQ(apply_ptx(".shared .align 8 .b8 pair[8]; cvta.shared.u64 %rd1, pair;" + add, {0})
                .outcome.fault,
            FindingKind::bad_pointer);
}

TEST(Instructions, ABarrierObjectMustBeInitializedAndNotInvalidated) {
  const std::string init = "mbarrier.init.shared.b64 [object], 1;";
  const std::string invalidated = ".shared .align 8 .b64 object; mov.b32 %r0, 0;" + init +
                                  "mbarrier.inval.shared.b64 [object];";
  for (const char* use : {"mbarrier.arrive.shared.b64 %rd1, [object];",
                          "mbarrier.test_wait.parity.shared.b64 %p0, [object], 0;",
                          "cp.async.mbarrier.arrive.shared.b64 [object];"}) {
    EXPECT_EQ(apply_ptx(invalidated + use, {0}).outcome.fault, FindingKind::uninitialized_read)
        << use;
    EXPECT_EQ(apply_ptx(fmt::format(".shared .align 8 .b64 object; {}", use), {0}).outcome.fault,
              FindingKind::uninitialized_read)
        << use;
    EXPECT_FALSE(apply_ptx(fmt::format("{}{}{}", invalidated, init, use), {0}).outcome.fault)
        << use;
  }
}

TEST(Instructions, WhatARowDoesNotCoverIsUnsupported) {
  for (const char* ptx :
       {"frobnicate.b32 %r0, %r1;", "popc.f32 %r0, %r1;", "popc.sat.b32 %r0, %r1;",
        "popc.b32 %r0, %r1, %r1;", "cvt.rn.e4m3x2.f32 %r0, %r1, %r1;",
        "cvt.rs.f16x2.f32 %r0, %r1, %r1, %r1;", "cvt.rz.ue8m0x2.f32 %r0, %r1, %r1;",
        "add.e4m3x2 %r0, %r1, %r1;", "max.xorsign.f32 %r0, %r1, %r1;",
        "red.global.add.v2.u32 [%out], {%r1, %r1};"}) {
    EXPECT_EQ(apply_ptx(ptx, {1}).outcome.fault, FindingKind::unsupported) << ptx;
  }
}

}  // namespace
}  // namespace warplab::sim
