// A quick test that clears most memory of races, so that the race checker need not look at it.
//
// The screen knows barriers and __syncwarp, but no fences and no values. It therefore suspects some
// correct code, such as a flag between blocks, but it never clears two accesses that the race
// checker would report. It reports nothing itself: the launch is undone and run again, and the race
// checker then takes the suspected shared variables and pages of global memory.
#pragma once

#include <map>
#include <mutex>

#include "simulator/checks/copies_in_flight.hpp"
#include "simulator/checks/scope.hpp"
#include "simulator/checks/tags.hpp"

namespace warplab::sim {

class RaceScreen {
 public:
  RaceScreen(const Scope& scope, Memory& memory) : scope_(scope), memory_(memory) {}

  // Before each run of a launch.
  void start_run(const Launch& launch);

  // After each run. Returns whether there are new suspects, for which it must run again.
  bool finish_run();

  // After its last run. The suspected shared variables stay so for the kernel's next launch.
  void finish_launch();

  bool suspects_global_memory() const { return suspects_global_memory_; }
  bool suspects_shared_memory(const Launch& launch) const;

  // What earlier runs have left to the race checker.
  bool was_suspected(const Region& shared) const {
    return levels_[shared.variable] == Level::suspected;
  }
  bool has_suspected_pages(Region& global);
  bool was_suspected(Region& global, std::uint64_t offset);

  // These throw NeedsRerun if the rest of the run would be of no use.
  void on_block_start(const Block& block);
  void on_block_end(const Block& block);
  bool needs_no_tags(const Block& block, Region& region, Uses uses);  // if so, that is all to do
  void on_access(const BatchAccess& access);
  void on_bulk_access(const BulkAccess& access);
  void on_fence(const BatchStep& step);
  void on_warp_sync(const Warp& warp, Mask lanes);
  void on_barrier(const Block& block);

 private:
  // Reads alone cannot race, and nor can atomics alone. So at first neither gets any tags, and the
  // run starts again with tags if they turn out not to be alone.
  enum class Level : std::uint8_t { tags_for_writes, tags_for_all, suspected };

  struct GlobalRecord;

  struct SharedRecord {
    std::vector<TagLine> lines;
    Uses uses = no_use;  // since the barrier. Only if that is `writes` do they have tags.
  };

  struct alignas(64) BlockState {
    TagClock clock;
    UsedLines global;
    std::vector<SharedRecord> shared;  // by Program::shared_variables
    CopiesInFlight copies;
  };

  static Level first_level(const Launch& launch);
  GlobalRecord& record_of(Region& region);
  template <class AnyAccess>
  void mark_global(const AnyAccess& access, const Block& block, Uses uses);
  void mark_shared(const BatchAccess& access, Uses uses);
  void start_copies(const BatchAccess& access);
  void land(const CopiesInFlight::Copies& copies, BlockState& state) const;
  void set_tags(const CopiesInFlight::Copy& copy, BlockState& state, Tag value) const;
  AllLines lines_of(const Region& shared, BlockState& state) const;
  void compare_with_other_blocks(BlockState& state);
  static Tag tick(BlockState& state);
  [[noreturn]] void raise(std::uint32_t variable, Level level);

  const Scope& scope_;
  Memory& memory_;
  const Function* kernel_ = nullptr;
  unsigned global_bits_ = 0;  // these two: the logarithm of an element's bytes
  unsigned shared_bits_ = 0;
  unsigned runs_ = 0;               // of this launch
  std::vector<Level> levels_;       // of this run, by Program::shared_variables
  std::vector<BlockState> blocks_;  // by slot
  bool suspects_global_memory_ = false;

  std::mutex mutex_;  // for the next two
  std::map<const Function*, std::vector<Level>> next_levels_;
  std::vector<GlobalRecord*> records_;  // of the regions that this launch has used
};

}  // namespace warplab::sim
