// One of an SM's four schedulers, and the state of the warps and blocks that are resident. Times
// are in cycles.
#pragma once

#include <algorithm>
#include <limits>

#include "simulator/model/workload.hpp"

namespace warplab::sim {

inline constexpr double kNever = std::numeric_limits<double>::infinity();
inline constexpr unsigned kMostCopyGroups = 8;
inline constexpr unsigned kMostWarpsOfScheduler = 32;

// A gate is what must be open before an instruction can issue: its pipe, which is a Unit, or one of
// these two queues.
inline constexpr unsigned kSharedQueue = tensor_pipe + 1;
inline constexpr unsigned kGlobalQueue = kSharedQueue + 1;
inline constexpr unsigned kGates = kGlobalQueue + 1;

// The instructions that a scheduler's queues hold. NVIDIA does not publish these depths. They
// hardly change a time, and with them the main stalls agree best with Nsight Compute's.
inline constexpr unsigned kSharedQueueDepth = 16;
inline constexpr unsigned kGlobalQueueDepth = 32;
inline constexpr unsigned kSpecialQueueDepth = 2;

struct ResidentBlock;
struct WarpScheduler;

// When each of a warp's latest groups of asynchronous work ends.
struct AsyncGroups {
  double last_end = 0;  // of any work so far
  std::array<double, kMostCopyGroups> ends{};
  unsigned committed = 0;

  void add(double end) { last_end = std::max(last_end, end); }
  void commit() { ends[committed++ % kMostCopyGroups] = last_end; }
  double end_of_all_but(unsigned latest) const {
    return committed <= latest ? 0 : ends[(committed - 1 - latest) % kMostCopyGroups];
  }
};

struct ResidentWarp {
  const TimedInstruction* next = nullptr;
  const TimedInstruction* block_end = nullptr;
  const PathStep* next_step = nullptr;
  const PathStep* steps_end = nullptr;
  const Request* request = nullptr;
  const LineUse* lines = nullptr;
  float turn = 0;  // an instruction of this basic block runs if its share is above this
  bool skips_arithmetic = false;
  std::array<double, kScoreboards> scoreboards{};
  unsigned long_scoreboards = 0;    // a bit for each that a load from global or local memory holds
  unsigned chased_scoreboards = 0;  // and for each whose load gives the address of the next
  double last_load = 0;             // loads return in order
  bool has_new_load = false;        // since its latest wait for one
  double last_store = 0;
  double last_store_start = 0;
  AsyncGroups copies{};
  AsyncGroups products{};
  std::uint16_t awaited_phase = 0;
  unsigned long_waits = 0;
  double started_at = 0;
  double issued_at = 0;
  double gate_closed_before = 0;  // WarpScheduler::closed for its next instruction, at that time
  unsigned place = 0;             // among its scheduler's warps
  WarpScheduler* scheduler = nullptr;
  ResidentBlock* block = nullptr;
};

struct Phase {
  unsigned missing_signals = 0;
  double end = 0;
};

struct ResidentBlock {
  std::vector<Phase> phases{};
  std::size_t number = 0;
  std::vector<ResidentWarp*> warps{};  // that have not ended
  std::size_t arrived = 0;
  double end = 0;
};

struct WarpScheduler {
  // These three are by the warps' places, with the oldest first.
  std::array<double, kMostWarpsOfScheduler> ready{};
  std::array<unsigned, kMostWarpsOfScheduler> gates{};
  std::array<ResidentWarp*, kMostWarpsOfScheduler> warps{};
  unsigned count = 0;

  double free_at = 0;
  std::array<double, kGates> open_at{};
  std::array<double, kGates> closed{};  // the cycles for which each gate has been closed
  double special_pipe_free_at = 0;
  double products_end_at = 0;
  // For each queue, a ring of the times at which its instructions leave it.
  std::array<std::array<double, kGlobalQueueDepth>, 2> queues{};
  std::array<unsigned, 2> queued{};

  unsigned chosen = 0;
  bool keeps_warp = false;
  double next_issue = kNever;

  // It stays with one warp while that can issue, and otherwise takes the oldest that can.
  void choose() {
    if (keeps_warp && std::max(ready[chosen], open_at[gates[chosen]]) <= free_at) {
      next_issue = free_at;
      return;
    }
    next_issue = kNever;
    for (unsigned place = 0; place < count; ++place) {
      const double time = std::max({ready[place], open_at[gates[place]], free_at});
      if (time >= next_issue) continue;
      next_issue = time;
      chosen = place;
      if (time == free_at) break;
    }
    keeps_warp = false;
  }

  void close(unsigned gate, double now, double until) {
    closed[gate] += std::max(until - now - 1, 0.0);
    open_at[gate] = until;
  }

  void enqueue(unsigned gate, double now, double leaves_at) {
    auto& ring = queues[gate - kSharedQueue];
    unsigned& count_so_far = queued[gate - kSharedQueue];
    const unsigned depth = gate == kSharedQueue ? kSharedQueueDepth : kGlobalQueueDepth;
    ring[count_so_far++ % kGlobalQueueDepth] = leaves_at;
    close(gate, now, ring[(count_so_far - depth) % kGlobalQueueDepth]);
  }

  void remove(unsigned place) {
    for (--count; place < count; ++place) {
      ready[place] = ready[place + 1];
      gates[place] = gates[place + 1];
      warps[place] = warps[place + 1];
      warps[place]->place = place;
    }
    keeps_warp = false;
  }
};

}  // namespace warplab::sim
