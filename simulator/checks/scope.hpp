// What the checkers need to know of how a launch is run.
#pragma once

#include <cstdint>
#include <vector>

namespace warplab::sim {

struct Scope {
  unsigned slots = 1;

  // If there are any, only these blocks are checked. Sorted.
  std::vector<std::uint64_t> sample{};

  // The race checker gets only what the race screen suspects, and the launch can be undone.
  bool is_screened = false;

  // Checked blocks run on several cores at once.
  bool is_concurrent = false;

  // See Settings.
  std::uint64_t most_instructions = ~std::uint64_t{0};
  std::uint64_t most_suspected_bytes = ~std::uint64_t{0};

  // A fence or an atomic may order one block after another. The race checker then needs one core.
  bool blocks_communicate = false;

  // The blocks of a cluster have neighbouring slots.
  unsigned cluster_size = 1;

  unsigned clusters() const { return slots / cluster_size; }
  unsigned cluster_of(unsigned slot) const { return slot / cluster_size; }

  // For what all blocks share if they communicate, and otherwise each cluster keeps to itself.
  unsigned records() const { return blocks_communicate ? 1 : clusters(); }
  unsigned record_of(unsigned slot) const { return blocks_communicate ? 0 : cluster_of(slot); }
};

// Thrown to have the launch undone and run again.
struct NeedsRerun {
  enum class With : std::uint8_t { more_suspects, one_core, sample };

  With with = With::more_suspects;
};

// Thrown in a concurrent run in place of a finding, whose details would depend on the host's
// timing.
struct NeedsOneCore : NeedsRerun {
  NeedsOneCore() : NeedsRerun{With::one_core} {}
};

}  // namespace warplab::sim
