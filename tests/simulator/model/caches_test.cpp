// Hit rates and traffic that can be worked out on paper.
#include <gtest/gtest.h>

#include <random>

#include "simulator/model/profile_json.hpp"
#include "tests/simulator/model/stored_kernels.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint32_t kBlockThreads = 256;
constexpr std::uint32_t kMebibyte = 1 << 20;
constexpr std::uint32_t kWordsPerMebibyte = kMebibyte / 4;

// With 1 MiB of L2, so that small buffers overflow it.
Settings small_card(unsigned cores = 1) {
  Settings settings{.checks = Checks::some, .counts = true, .cores = cores};
  settings.card.sms = 4;
  settings.card.l2_mib = 1;
  settings.card.l2_usable_share = 1;
  return settings;
}

// Each thread uses one word of a buffer of 4 MiB.
LaunchProfile profile_of(const std::string& kernel, std::uint32_t n, std::uint32_t threads) {
  return StoredLaunch{.kernel = kernel,
                      .blocks = threads / kBlockThreads,
                      .threads = kBlockThreads,
                      .n = static_cast<int>(n),
                      .settings = small_card()}
      .profile();
}

TEST(Caches, DataThatIsReadOnceComesFromMemoryOnce) {
  const LaunchProfile profile = profile_of("load_strided", 1, 4 * kWordsPerMebibyte);
  EXPECT_NEAR(profile.l1_hit_rate, 0, 0.01);
  EXPECT_NEAR(profile.l2_hit_rate, 0, 0.03);
  EXPECT_NEAR(profile.dram_bytes / kMebibyte, 4, 0.1);
}

TEST(Caches, L1ServesASmallTable) {
  const LaunchProfile profile = profile_of("load_wrapping", kBlockThreads, kWordsPerMebibyte);
  EXPECT_GT(profile.l1_hit_rate, 0.9);
  EXPECT_EQ(profile.dram_bytes, 4 * kBlockThreads);
}

TEST(Caches, L2ServesASecondPassOnlyIfTheDataFits) {
  EXPECT_NEAR(profile_of("load_wrapping", kWordsPerMebibyte / 4, 4 * kWordsPerMebibyte).dram_bytes /
                  kMebibyte,
              0.25, 0.02);
  EXPECT_NEAR(profile_of("load_wrapping", 4 * kWordsPerMebibyte, 8 * kWordsPerMebibyte).dram_bytes /
                  kMebibyte,
              8, 0.2);
}

TEST(Caches, MemoryMovesHalfALineForOneWord) {
  constexpr std::uint32_t kLines = 4 * kMebibyte / 128;
  EXPECT_EQ(profile_of("load_strided", 32, kLines).dram_bytes, 64 * kLines);
}

TEST(Caches, ASectorThatIsWrittenInPartIsAlsoRead) {
  const double whole = profile_of("store_strided", 1, 4 * kWordsPerMebibyte).dram_bytes;
  const double in_part = profile_of("store_strided", 2, 2 * kWordsPerMebibyte).dram_bytes;
  EXPECT_NEAR(whole / kMebibyte, 3, 0.2);  // the last mebibyte stays in L2
  EXPECT_NEAR(in_part / whole, 2, 0.05);
}

TEST(Caches, StoresThatFitInL2StayThereInAnEstimateToo) {
  Settings some_blocks = small_card();
  some_blocks.estimates = true;
  for (const auto& [stored, written_back] : {std::pair{0.75, 0.0}, {2.0, 1.0}, {4.0, 3.0}}) {
    const auto blocks = static_cast<std::uint32_t>(stored * kWordsPerMebibyte / 32);
    const LaunchProfile profile = StoredLaunch{.kernel = "store_strided",
                                               .blocks = blocks,
                                               .threads = 32,
                                               .n = 1,
                                               .settings = some_blocks}
                                      .profile();
    EXPECT_NEAR(profile.dram_bytes / kMebibyte, written_back, 0.2) << stored;
  }
}

TEST(Caches, GiveTheSameProfileOnAnyNumberOfCores) {
  std::mt19937 random(5);
  for (const std::uint32_t blocks : {3, 100, 2000}) {
    std::vector<int> indices(std::size_t{blocks} * kBlockThreads);
    for (int& index : indices) index = static_cast<int>(random() % indices.size());
    const auto profile_on = [&](unsigned cores) {
      return nlohmann::json(
          StoredLaunch{"gather", blocks, kBlockThreads, 0, indices, small_card(cores)}.profile());
    };
    EXPECT_EQ(profile_on(1), profile_on(3)) << blocks;
  }
}

}  // namespace
}  // namespace warplab::sim
