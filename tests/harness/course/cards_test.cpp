#include "harness/course/cards.hpp"

#include <gtest/gtest.h>

#include "harness/support/files.hpp"

namespace warplab {
namespace {

TEST(Cards, ShippedOnesHaveTheirPublishedBandwidth) {
  for (const auto& [name, gigabytes_per_second] :
       {std::pair{"h100", 3350}, {"h200", 4800}, {"t4", 320}, {"a100", 2039}, {"rtx4090", 1008}}) {
    const sim::Card card = load_card(name);
    EXPECT_NEAR(card.memory_bytes_per_ns() / card.memory_efficiency / gigabytes_per_second, 1, 0.01)
        << name;
  }
}

TEST(Cards, AreFoundByTheNameThatCudaReports) {
  const auto name_for = [](const std::string& device) {
    return card_for_device(device, "name: unknown\nmeasured: false\narchitecture: 75\n").name;
  };
  EXPECT_EQ(name_for("NVIDIA H100 80GB HBM3"), "H100");
  EXPECT_EQ(name_for("Tesla T4"), "T4");
  EXPECT_EQ(name_for("NVIDIA A100-SXM4-40GB"), "A100");
  EXPECT_EQ(name_for("NVIDIA T400"), "unknown");
  EXPECT_EQ(name_for("NVIDIA RTX A1000 Laptop GPU"), "unknown");
}

TEST(Cards, OneWithNoFileHasTheLimitsOfTheDevice) {
  const sim::Card card =
      card_for_device("NVIDIA T400", "name: T400\nmeasured: false\narchitecture: 75\nsms: 6\n");
  EXPECT_EQ(card.architecture, 75U);
  EXPECT_EQ(card.sms, 6U);
  EXPECT_FALSE(card.is_measured);
}

TEST(Cards, MayBeSavedByAWindowsEditor) {
  const TemporaryFolder folder;
  const std::string plain = sim::format_card(load_card("t4"));
  std::string saved = "\xff\xfe";
  for (const char c : plain) saved += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
  write_file(folder.path() / "mine.yaml", saved);
  EXPECT_EQ(sim::format_card(load_card(folder.path() / "mine.yaml")), plain);
}

}  // namespace
}  // namespace warplab
