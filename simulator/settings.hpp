// How the simulator runs a launch.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "simulator/card/card.hpp"

namespace warplab::sim {

// Every block runs in each mode, and every address is checked against its buffer's bounds. This
// says which blocks are also checked for races, unwritten values and skipped barriers.
enum class Checks : std::uint8_t { none, some, all };
inline constexpr std::array<std::string_view, 3> kCheckNames{"none", "some", "all"};

struct Settings {
  Checks checks = Checks::all;
  bool screens_races = true;  // no result depends on it; the tests hold that
  bool counts = false;        // and models the time
  bool explains = true;       // with counts: also tries the causes, and sketches block 0
  unsigned cores = 1;         // of the host; no result depends on it

  // Two limits on Checks::all. A launch whose first block shows that it will take more instructions
  // is checked as with Checks::some. And the race checker, which needs 11 to 44 bytes for each byte
  // that the race screen leaves to it, takes no more global memory than this. It also keeps a
  // record of each store that repeats another thread's value, so it stops after that many bytes.
  std::uint64_t most_checked_instructions = ~std::uint64_t{0};
  std::uint64_t most_suspected_bytes = ~std::uint64_t{0};

  // See Schedule.
  std::uint64_t hang_instructions = 100'000'000;
  std::uint64_t hang_instructions_per_byte =
      0;  // allocated; one thread may rightly go through it all
  std::uint64_t budget = ~std::uint64_t{0};

  // Warps and blocks take their turns in another order than usual. See
  // Launch::is_in_opposite_order.
  bool is_in_opposite_order = false;

  bool records_coverage = false;

  // If not 0, the number of SMs that a program is told of. The blocks of a launch are still
  // resident as on the whole card, so that code which counts on that does not hang.
  unsigned shown_sms = 0;

  // Only the first blocks of a large grid run, so that the results in memory are junk and the
  // profile is an estimate. For a kernel that is too slow to run whole.
  bool estimates = false;

  std::string library_path{};  // see decode()
  Card card = default_card();

  unsigned sms_to_show() const { return shown_sms != 0 ? shown_sms : card.sms; }
};

}  // namespace warplab::sim
