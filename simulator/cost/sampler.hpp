// Models a call at a card's scale by running a sample of each launch's blocks.
#pragma once

#include <set>

#include "simulator/cost/data_flow.hpp"
#include "simulator/cost/sketcher.hpp"

namespace warplab::sim {

// The results in memory are junk afterwards, and nothing is checked.
class Sampler final : private Observer {
 public:
  // A small launch often prepares a table for a large one. Computing it costs time, so it is a
  // choice.
  Sampler(Memory& memory, bool computes_small_launches);

  void run(const Launch& launch);

  // A memset or a copy, which takes its turn on the card like a launch.
  void note_transfer(std::uint64_t bytes);

  const Profile& profile() const { return profile_; }

 private:
  void on_segment(const Step& step) override;
  void on_access(const Access& access) override;
  std::optional<std::uint64_t> next_block(const Launch& launch);

  Memory& memory_;
  bool computes_small_launches_;
  bool is_exact_ = false;  // this launch runs whole, and computes every value
  Profile profile_;
  Profiler profiler_;
  Sketcher sketcher_{profiler_};
  std::optional<Slice> slice_;
  std::set<const Region*> junk_;  // written with values that were not computed
  std::uint64_t started_ = 0;
  std::uint64_t work_ = 0;  // a measure of the host's time
  std::uint64_t limit_ = 0;
};

}  // namespace warplab::sim
