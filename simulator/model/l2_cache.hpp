// What a launch moves between L2 and device memory. All blocks are watched, but only for a sample
// of the cache's sets: a share of the lines meets the same share of the cache.
#pragma once

#include <bit>
#include <map>
#include <set>

#include "simulator/card/card.hpp"
#include "simulator/model/sectored_cache.hpp"

namespace warplab::sim {

struct LineRequest {
  std::uint64_t line = 0;
  std::uint64_t block = 0;
  std::uint32_t step = 0;  // how far its warp had come
  std::uint32_t pc = 0;
  std::uint8_t sectors = 0;
  std::uint8_t written_bytes = 0;  // in each sector
  bool reads = false;
  std::uint8_t batch = 0;
  bool is_scattered = false;  // its warp's other lines are in other pages of device memory
  bool is_repeat = false;     // a load of what its block has used before
};

// Keeps one line in 2^halvings, and halves again whenever it has too many requests.
class L2Sample {
 public:
  // The steps of all warps of a block run from 0 to this, once the block has ended.
  static constexpr std::uint32_t kLastStep = 1 << 20;

  // Says whether the request is to be kept, and counts it if so.
  bool wants(std::uint64_t line) {
    const auto rarity = static_cast<unsigned>(std::countl_zero(hash_of_line(line) | 1));
    if (rarity < halvings_) return false;
    count(rarity, 1);
    return true;
  }

  void keep(const LineRequest& request) { requests_.push_back(request); }

  // The result does not depend on how the blocks were divided between the two.
  void add(const L2Sample& other);

 private:
  friend class L2Cache;

  void count(unsigned rarity, std::uint64_t requests);
  void drop_commoner_than(unsigned halvings);

  unsigned halvings_ = 0;
  std::uint64_t wanted_ = 0;
  std::array<std::uint64_t, 64> by_rarity_{};
  std::vector<LineRequest> requests_;
};

struct MemoryTraffic {
  double read_bytes = 0;
  double written_bytes = 0;
  double scattered_bytes = 0;  // of both: they move half a line at a time, each to another page
  double missed_sectors = 0;   // that loads asked for
  double loaded_bytes = 0;     // that they brought
  double scattered_loaded_bytes = 0;

  // In lines of the sample.
  struct Load {
    double asked = 0;  // of L1
    double missed = 0;
    double joined = 0;  // another block has just missed them, so they arrive late too
    double bytes = 0;   // that the misses bring
    double scattered_bytes = 0;
  };
  std::map<std::uint32_t, Load> loads{};  // by operation
};

// It keeps its contents from one launch to the next.
class L2Cache {
 public:
  explicit L2Cache(const Card& card);

  // Takes the requests in the order in which a card makes them: a wave of `resident` blocks at a
  // time, whose warps advance together. The grid has `grid_scale` times as many blocks as made the
  // requests. If that is over 1, nothing is kept for the next launch.
  MemoryTraffic replay(L2Sample sample, std::uint64_t resident, double l1_hit_rate,
                       double grid_scale);

  // Whether the kernel's code and arguments are new to the caches. From now on they are not.
  bool meets(const void* kernel) { return kernels_.insert(kernel).second; }

  // A copy or a memset. One that is as large as the cache pushes all else out of it.
  void note_transfer(std::uint64_t bytes);

 private:
  struct Line {
    std::uint8_t valid = 0;  // a bit for each sector
    bool is_scattered = false;
    std::uint16_t last_miss = 0;                  // the round
    std::array<std::uint8_t, 4> written_bytes{};  // in each, since it came
  };

  void serve(const LineRequest& request, std::uint16_t round, MemoryTraffic& traffic);
  static void write_back(const Line& line, MemoryTraffic& traffic);
  void evict_for_other_blocks(double grid_scale, MemoryTraffic& traffic);

  std::uint64_t bytes_;
  double usable_lines_;
  SectoredCache<Line> cache_;
  std::set<const void*> kernels_;
  std::uint16_t round_ = 1;  // the requests of one round are made at the same time
  unsigned halvings_ = 0;    // of the sets that are up to date
};

}  // namespace warplab::sim
