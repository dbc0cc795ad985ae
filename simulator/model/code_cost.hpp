// What can be said of a kernel's cost from its code alone.
#pragma once

#include <vector>

#include "simulator/card/card.hpp"
#include "simulator/isa/program.hpp"
#include "simulator/model/machine_code.hpp"
#include "simulator/model/units.hpp"

namespace warplab::sim {

// A warp does not stop at a load, but where it needs the value. So loads that are in flight
// together cost it one wait.
struct LoadGroup {
  struct Load {
    std::uint32_t pc;
    double runs;  // for each of the operation's: a loop that ptxas unrolled has several such loads
  };

  std::vector<Load> loads{};
  double hidden_ns = 0;       // of the wait, already in the segments' latencies
  bool spans_rounds = false;  // a loop starts them as asynchronous copies, and does not wait
};

// Of a load, a store or an atomic.
struct AccessCost {
  std::uint8_t bytes = 0;  // for each lane. ptxas can widen one access, and drop its neighbours: 0
  bool merges_lanes = false;  // an atomic that takes equal addresses at once
  bool is_loop = false;       // an atomic that the card builds from compare-and-swap
  std::uint32_t group = 0;    // the last that it is in, counted from 1
  float waits = 0;            // for each run: a fraction if several runs are in one group
  bool spans_rounds = false;  // as that group does
};

// A segment is a run of operations that is entered only at its start. These are for one warp's run.
struct SegmentCost {
  std::uint32_t end = 0;  // its last operation
  bool loops_back = false;
  bool awaits_copies = false;
  double latency = 0;  // nanoseconds with an SM to itself, if every load hits L1
  Needs needs{};       // but for what depends on addresses
  double instructions = 0;
  double load_store_instructions = 0;
  double spill_requests = 0;
  double spilled_lines = 0;                                 // stored
  std::vector<std::pair<std::uint32_t, double>> origins{};  // the instructions of each operation
};

class CodeCost {
 public:
  CodeCost() = default;

  // Everything that the kernel can reach starts at no cost.
  CodeCost(const Program& program, const Function& kernel);

  std::uint32_t first_pc() const { return first_pc_; }
  std::uint32_t end_pc() const { return first_pc_ + static_cast<std::uint32_t>(accesses_.size()); }

  AccessCost& access(std::uint32_t pc) { return accesses_[pc - first_pc_]; }
  const AccessCost& access(std::uint32_t pc) const { return accesses_[pc - first_pc_]; }

  // By its first operation.
  SegmentCost& segment(std::uint32_t pc) { return segments_[pc - first_pc_]; }
  const SegmentCost& segment(std::uint32_t pc) const { return segments_[pc - first_pc_]; }

  void add(LoadGroup group);
  const std::vector<LoadGroup>& groups() const { return groups_; }

  bool is_from_machine_code = false;

 private:
  std::uint32_t first_pc_ = 0;
  std::vector<AccessCost> accesses_;
  std::vector<SegmentCost> segments_;
  std::vector<LoadGroup> groups_;
};

std::vector<const Function*> reachable_functions(const Program& program, const Function& kernel);

// Adds what `count` instructions need of a pipe that has that many lanes.
inline void add_to_pipe(Needs& needs, Unit pipe, double count, double lanes, const Card& card) {
  needs[pipe] += count * kLanes / lanes * card.cycle_ns();
}

// What the tensor cores and the texture unit do shows better in the PTX than in the machine code.
void add_own_units(CodeCost& cost, const Program& program, const Card& card);

// Each scheduler issues one warp's instruction in a cycle.
inline constexpr double kIssueLanes = kSchedulersPerSm * kLanes;

CodeCost read_cost(const Program& program, const Function& kernel, const KernelCode& code,
                   const Card& card);

// From the PTX alone.
CodeCost guess_cost(const Program& program, const Function& kernel, const Card& card);

}  // namespace warplab::sim
