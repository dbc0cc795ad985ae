// The way of one SM's requests through L1, its link to L2, and its share of L2 and device memory.
// All times are in cycles, and requests come in the order of their times.
#pragma once

#include "simulator/model/fitted.hpp"
#include "simulator/model/sectored_cache.hpp"
#include "simulator/model/workload.hpp"

namespace warplab::sim {

struct Service {
  double start = 0;  // when the request leaves its queue
  double end = 0;    // when its result is there, or its store has reached L2
};

// Serves one thing at a time, in the order in which they come.
struct Server {
  double free_at = 0;
  double busy = 0;

  // Returns when the service starts.
  double serve(double now, double cycles) {
    const double start = std::max(now, free_at);
    free_at = start + cycles;
    busy += cycles;
    return start;
  }
};

class MemoryPath {
 public:
  MemoryPath(const Workload& work, const Fitted& fitted);

  struct Asker {
    const TimedInstruction& instruction;
    const Request& request;
    const LineUse* lines;
    std::uint64_t global_offset;  // of its lines: a sampled block that runs again uses other data
    std::uint64_t local_offset;   // each warp slot has its own stacks
  };

  Service serve(const Asker& asker, double now);

  // Returns when the copy is done.
  double copy_in_bulk(const TimedInstruction& instruction, const Request& request, double now);

  // For what takes L1's time and needs no memory, such as a shuffle. Returns when it starts.
  double pass(double now, double cycles) { return l1_.serve(now, cycles); }

  // For an instruction that a change has left out. Another brings its bytes from device memory.
  void move_bytes_of(const TimedInstruction& instruction, double now);

  // When all that has been asked for is done.
  double drained_at() const;

  void add_busy_cycles(Needs& busy) const;
  double l1_hit_rate() const {
    return loaded_sectors_ > 0 ? 1 - missed_sectors_ / loaded_sectors_ : 0;
  }

 private:
  // This SM's share of something that all SMs use. The SM may go faster for a while, when the
  // others go slower, and their requests make it wait more as the load rises.
  struct Share {
    Server server{};
    double load = 0;  // over the latest few microseconds
    double load_at = 0;
  };

  struct Line {
    unsigned valid = 0;  // a bit for each sector
    double arrival = 0;
  };

  // Of one instruction so far.
  struct Misses {
    double requests = 1;
    double lines = 0;
  };

  double use(Share& share, double now, double cycles) const;
  double queue_cycles(const Share& share, double usual_cycles);
  double random();
  LineUse line_of(const Asker& asker, unsigned index) const;
  double load(const Asker& asker, unsigned lines, double start, double from_memory);
  double fetch(unsigned sectors, double start, double delay_in_memory);
  double store(const Asker& asker, unsigned lines, double start);

  const Workload& work_;
  const Card& card_;
  const Fitted& fitted_;
  double l2_share_;  // what a cycle of the card's figures for L2 takes of this SM's share
  double cycles_per_dram_byte_;
  double l2_latency_;
  double memory_latency_;  // beyond L2's

  Server l1_;
  Server load_link_;
  Server store_link_;
  Share l2_loads_;
  Share l2_stores_;
  Share device_memory_;
  SectoredCache<Line> cache_;
  std::vector<double> misses_in_flight_;  // a ring of their arrivals
  std::size_t oldest_miss_ = 0;
  double miss_cycles_ = 0;
  std::vector<Misses> misses_;  // by instruction
  double moved_bytes_ = 0;      // to and from device memory
  double written_bytes_ = 0;
  double loaded_sectors_ = 0;
  double missed_sectors_ = 0;
  std::uint64_t seed_ = 1;
};

}  // namespace warplab::sim
