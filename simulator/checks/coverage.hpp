// Records which lines of a module's kernels have run, and how often each loop that holds a barrier
// has gone round.
#pragma once

#include <atomic>
#include <set>

#include "simulator/checks/landmark.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

class Coverage final : public Observer {
 public:
  explicit Coverage(const Program& program);

  void start_launch(unsigned slots) { repeats_.resize(slots); }
  bool on_block_start(Block& block) override;
  bool takes_at_once(const LoadGroup& /*loads*/) override { return true; }
  void on_segment(const BatchStep& step) override;

  // In the same order for every run of one module. Each instance of a template has its own.
  std::vector<Landmark> landmarks() const;

 private:
  using Extent = Landmark::Extent;

  struct Segment {
    std::array<std::atomic<bool>, 2> has_run{};  // by Block::is_checked
    std::optional<std::uint32_t> closed_loop;    // if this is a loop's branch back to its start
  };

  struct Loop {
    std::uint32_t start;
    int line;
  };

  using RepeatsOfWarps = std::array<std::uint8_t, limits::kThreadsPerBlock / kLanes>;

  std::optional<int> line_of_barrier(std::uint32_t first, std::uint32_t end) const;
  void add_lines(const Function& function, std::vector<Landmark>& landmarks) const;

  const Program& program_;
  std::set<std::uint32_t> functions_;  // the kernels, and what they call
  std::vector<Segment> segments_;      // at the index of each one's first operation
  std::vector<Loop> loops_;
  std::vector<std::array<std::atomic<Extent>, 2>> repeated_;  // by loop, then as has_run
  std::vector<std::vector<RepeatsOfWarps>> repeats_;          // by slot, then by loop
};

}  // namespace warplab::sim
