// Counts what each launch does, and models its time.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "simulator/core/observer.hpp"
#include "simulator/cost/card_model.hpp"
#include "simulator/cost/code_cost.hpp"
#include "simulator/cost/profile.hpp"

namespace warplab::sim {

// If only some blocks of a launch run, they stand for the rest.
class Profiler final : public Observer {
 public:
  explicit Profiler(std::function<void(LaunchProfile)> deliver) : deliver_(std::move(deliver)) {}

  void on_launch(const Launch& launch) override;
  void on_block_start(Block& block) override;
  void on_block_end(const Block& block) override;
  void on_segment(const Step& step) override;
  void on_access(const Access& access) override;
  void on_barrier(const Block& block) override;
  void on_launch_end(std::vector<Finding>& findings) override;

  // Of the launch that is running, and of the one that ended last.
  const CodeCost& code() const { return *code_; }
  const CardRun& card_run() const { return card_run_; }

 private:
  // Remembers recent sectors, as a cache does: a newer one can push out an older.
  template <std::size_t kSize>
  struct RecentSectors {
    std::array<std::uint64_t, kSize> tags{};
    bool is_new(std::uint64_t sector, std::uint64_t block) {
      const std::uint64_t tag = (sector + (block << 44)) * 0x9e3779b97f4a7c15;
      return std::exchange(tags[tag >> (64 - std::countr_zero(kSize))], tag) != tag;
    }
  };

  struct WarpState {
    double clock = 0;
    bool has_loads_in_flight = false;  // whose wait a further load can share
    bool has_stored = false;
    bool last_load_was_table = false;
    RecentSectors<256> seen;
  };

  struct BlockState {
    BlockCost cost;
    std::size_t warps = 0;
    bool is_running = false;
    RecentSectors<4096> seen;
  };

  struct Visits {
    double count = 0;
    double active_lanes = 0;
    double tail_lanes = 0;
  };

  void count_global(const Access& access, Counters& counters, WarpState& warp, BlockState& block);
  void count_atomic(const Access& access, Counters& counters, WarpState& warp, BlockState& block);
  void finish_block(unsigned place);
  void gather_lines(LaunchProfile& profile, double scale);
  void model_time(LaunchProfile& profile, double scale);

  std::function<void(LaunchProfile)> deliver_;
  const Launch* launch_ = nullptr;
  std::unordered_map<const Op*, CodeCost> code_costs_;  // by a program's first operation
  const CodeCost* code_ = nullptr;
  std::vector<Visits> visits_;      // by segment
  std::vector<Counters> accesses_;  // by operation
  std::vector<WarpState> warps_;
  std::vector<BlockState> blocks_;
  std::vector<BlockCost> costs_;
  CardRun card_run_;
  std::unordered_map<std::uint64_t, double> atomics_at_;

  struct Moved {
    double bytes = 0;
    double most = 0;  // the size of the region
  };
  std::map<std::pair<const Region*, Kind>, Moved> moved_;
};

}  // namespace warplab::sim
