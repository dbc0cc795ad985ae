#include "simulator/model/register_banks.hpp"

#include <gtest/gtest.h>

namespace warplab::sim {
namespace {

// For each of many such instructions in a row.
double delay_of(const std::string& instruction, double cycles = 1) {
  const MachineCode code = parse_listing(
      ".section\t.text.kernel,\n//## File \"k.ptx\", line 1\n/*0000*/ " + instruction + " ;\n");
  constexpr int kRuns = 1000;
  RegisterBanks banks;
  double delay = 0;
  for (int run = 0; run < kRuns; ++run)
    delay += banks.read_operands(code.at("kernel").at(0), cycles);
  return delay / kRuns;
}

TEST(RegisterBanks, DeliverOneOperandEachInACycle) {
  EXPECT_NEAR(delay_of("FFMA R1, R2, R4, R6"), 2, 0.01);
  EXPECT_NEAR(delay_of("FFMA R1, R2, -|R4|, R7"), 1, 0.01);
  EXPECT_EQ(delay_of("FFMA R1, R2, R4, R7", 2), 0);
  EXPECT_EQ(delay_of("FFMA R2, R2, c[0x0][0x210], R7"), 0);
  EXPECT_EQ(delay_of("FFMA R2, R2, RZ, R7"), 0);
  EXPECT_EQ(delay_of("FFMA R2, R2, R2, 0.5"), 0);
}

TEST(RegisterBanks, AreSparedAnOperandThatIsReused) {
  EXPECT_EQ(delay_of("FFMA R1, R2.reuse, R4, R7"), 0);
}

}  // namespace
}  // namespace warplab::sim
