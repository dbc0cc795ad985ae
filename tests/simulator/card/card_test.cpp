#include "simulator/card/card.hpp"

#include <cuda_occupancy.h>
#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "harness/course/cards.hpp"
#include "tests/assertions.hpp"

namespace warplab::sim {
namespace {

// The H100's file, with the line of that key replaced.
std::string h100_with(const std::string& key, const std::string& line) {
  return std::regex_replace(format_card(default_card()), std::regex("\\b" + key + ": .*"), line);
}

std::string complaint_about(const std::string& text) {
  try {
    parse_card(text);
  } catch (const BadCard& error) {
    return error.what();
  }
  return "nothing";
}

TEST(Occupancy, IsThatOfNvidiasCalculator) {
  std::mt19937 random(11);
  for (const char* name : {"h100", "a100", "rtx4090", "t4"}) {
    const Card card = load_card(name);
    cudaOccDeviceProp device;
    device.computeMajor = static_cast<int>(card.architecture / 10);
    device.computeMinor = static_cast<int>(card.architecture % 10);
    device.maxThreadsPerBlock = limits::kThreadsPerBlock;
    device.maxThreadsPerMultiprocessor = static_cast<int>(32 * card.warps_per_sm);
    device.regsPerBlock = device.regsPerMultiprocessor = static_cast<int>(card.registers_per_sm);
    device.warpSize = 32;
    device.numSms = static_cast<int>(card.sms);
    device.sharedMemPerBlock = limits::kSharedPerBlock;
    device.sharedMemPerMultiprocessor = card.shared_kib_per_sm << 10;
    device.sharedMemPerBlockOptin = card.most_shared_per_block();
    device.reservedSharedMemPerBlock = card.shared_kib_reserved_per_block << 10;
    for (int trial = 0; trial < 2000; ++trial) {
      const unsigned threads = 1 + random() % (trial % 2 == 0 ? 128 : 1024);
      cudaOccFuncAttributes kernel;
      kernel.maxThreadsPerBlock = limits::kThreadsPerBlock;
      kernel.numRegs = static_cast<int>(8 + random() % 248);
      kernel.sharedSizeBytes = random() % limits::kSharedPerBlock;
      const cudaOccDeviceState state;
      cudaOccResult expected{};
      ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &kernel, &state,
                                                        static_cast<int>(threads), 0),
                CUDA_OCC_SUCCESS);
      ASSERT_EQ(card.resident_blocks(threads, kernel.numRegs, kernel.sharedSizeBytes),
                expected.activeBlocksPerMultiprocessor)
          << name << ": " << threads << " threads, " << kernel.numRegs << " registers, "
          << kernel.sharedSizeBytes << " bytes";
    }
  }
}

TEST(CardFile, IsReadAsItWasWritten) {
  Card card = default_card();
  card.name = "Mine: #2";
  card.is_measured = false;
  card.sms = 7;
  card.memory_efficiency = 1.0 / 3;
  EXPECT_EQ(format_card(parse_card(format_card(card))), format_card(card));
  EXPECT_EQ(parse_card(format_card(card)).memory_efficiency, 1.0 / 3);
}

TEST(CardFile, TakesAFigureThatIsNotPublishedFromTheH100) {
  EXPECT_EQ(parse_card(h100_with("l2_latency_ns", "")).l2_latency_ns, default_card().l2_latency_ns);
}

TEST(CardFile, SaysWhatIsWrongWithIt) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "`key: value` lines"},
      {"name: [", "line 1"},
      {h100_with("sms", ""), "`sms` is missing"},
      {h100_with("sms", "sms: 0"), "`sms` must be a whole number from 1"},
      {h100_with("sms", "sms: 1.5"), "`sms` must be a whole number"},
      {h100_with("sms", "sms: many"), "`sms` must be a whole number"},
      {h100_with("sms", "sms: 4\nsms: 8"), "`sms` is given twice"},
      {h100_with("sms", "sms: 4\ncores: 8"), "`cores` is no key"},
      {h100_with("fp64_lanes", "fp64_lanes: .nan"), "`fp64_lanes` must be a number"},
      {h100_with("measured", "measured: partly"), "true or false"},
      {h100_with("name", R"(name: "\e[2J")"), "plain ASCII"},
      {h100_with("l1_and_shared_kib", "l1_and_shared_kib: 128"), "must be larger"}};
  for (const auto& [text, complaint] : cases)
    EXPECT_TRUE(has_text(complaint_about(text), complaint));
}

TEST(Occupancy, IsSetByTheScarcestOfSlotsRegistersAndSharedMemory) {
  const Card& h100 = default_card();
  EXPECT_EQ(h100.resident_blocks(32, 16, 0), 32);
  EXPECT_EQ(h100.resident_blocks(100, 32, 0), 16);
  EXPECT_EQ(h100.resident_blocks(256, 32, 0), 8);
  EXPECT_EQ(h100.resident_blocks(256, 33, 0), 6);
  EXPECT_EQ(h100.resident_blocks(1024, 65, 0), 0);
  EXPECT_EQ(h100.resident_blocks(256, 32, 56 << 10), 4);
  EXPECT_EQ(h100.resident_blocks(256, 32, 57 << 10), 3);
}

}  // namespace
}  // namespace warplab::sim
