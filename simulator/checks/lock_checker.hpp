// A lock needs a fence after it is taken and another before it is given back. Whether the race
// checker misses either depends on who gets the lock first, so this checks each holder by itself.
#pragma once

#include <map>

#include "simulator/checks/happens_before.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// A lock is a word that a compare-and-swap or an exchange changes from 0. It is held until it is 0
// again, by that thread and, after a barrier, by its whole block.
class LockChecker {
 public:
  LockChecker(const Scope& scope, const HappensBefore& order) : scope_(scope), order_(order) {}

  void start_launch();
  void on_atomic_done(const Access& access);  // for an exchange or a compare-and-swap
  void on_barrier(const Block& block);
  void on_fence(const Step& step);
  void on_block_end(const Block& block);
  void forget(const Block& block);
  void finish_launch(std::vector<Finding>& findings);

  void on_access(const BatchAccess& access) {
    if (blocks_[access.step.block().slot].of_threads.empty()) return;
    for (const unsigned warp : BitsOf{access.step.warps}) follow(Access(access, warp));
  }

 private:
  enum class Reach : std::uint8_t { thread, block, device };

  struct Hold {
    const Region* region;
    std::uint64_t offset;
    const Op* taking;
    ThreadId thread;
    std::uint64_t number;
    Reach acquired =
        Reach::thread;  // by the fences since it was taken
                        // The furthest holder that shares what it used since its last fence.
    Reach unreleased = Reach::thread;
    bool owes_device_fence = false;

    const void* lock() const { return region->data + offset; }
  };

  struct alignas(64) BlockState {
    std::map<unsigned, Hold> of_threads;
    std::optional<unsigned> of_all;  // the thread whose hold a barrier has shared
  };

  struct Touch {
    Hold hold;  // as it was then
    ThreadId thread;
    Time time;
  };

  struct Datum {
    std::optional<Touch> write;
    std::optional<Touch> read;
  };

  struct Complaint {
    Hold hold;
    const char* text;
  };

  struct Lock {
    std::uint64_t latest_hold = 0;
    bool is_used_across_blocks = false;
    std::optional<Complaint> if_used_across_blocks;
  };

  struct alignas(64) Record {
    std::uint64_t holds = 0;
    std::unordered_map<const void*, Lock> locks;
    std::map<std::pair<const void*, const void*>, Datum> data;  // by lock and address
  };

  Record& record_of(const Block& block) { return records_[scope_.record_of(block.slot)]; }
  bool is_held(const Hold& hold, const Block& block);
  Hold* hold_of(const Step& step, unsigned lane);
  void follow(const Access& access);
  void compare(Hold& hold, const Touch& earlier, const Access& access, unsigned lane);
  void end(const Hold& hold, const Block& block);
  void report(const Hold& hold, const Block& block, Reach needed, const char* complaint);
  void report(const Complaint& complaint, const Launch& launch);

  const Scope& scope_;
  const HappensBefore& order_;
  std::vector<BlockState> blocks_;  // by slot
  std::vector<Record> records_;
  std::optional<Finding> finding_;
};

}  // namespace warplab::sim
