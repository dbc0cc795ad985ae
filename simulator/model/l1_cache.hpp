// How much of a launch's loads L1 serves. A few SMs stand for all: the blocks that they would get
// are recorded, and then replayed side by side.
#pragma once

#include <map>
#include <vector>

#include "simulator/engine/threads.hpp"

namespace warplab::sim {

// One line of one warp's access.
struct L1Request {
  enum class Kind : std::uint8_t {
    load,
    store,
    past_l1
  };  // the last: an atomic or a volatile load

  std::uint64_t line = 0;
  std::uint32_t pc = 0;
  std::uint8_t sectors = 0;
  Kind kind = Kind::load;
  bool starts_request = false;
  bool starts_group = false;  // of loads, so the warp has waited for those before
};

struct BlockTrace {
  std::uint64_t block = 0;
  std::vector<std::vector<L1Request>> warps{};
};

// Which blocks to record, and how much of each warp.
class L1Sample {
 public:
  L1Sample(const Launch& launch, std::uint64_t running);

  bool has(std::uint64_t block) const;
  std::size_t most_requests() const { return most_requests_; }

 private:
  std::uint64_t sms_;
  std::uint64_t run_length_;  // in blocks of one SM
  std::uint64_t runs_apart_;
  std::size_t most_requests_;
};

// Of the recorded requests.
struct L1Traffic {
  // A request waits for L2 if a line of it misses, or joins another warp's miss.
  struct Load {
    double requests = 0;
    double waiting_requests = 0;
    double awaited_lines = 0;
  };

  double loaded_sectors = 0;
  std::array<double, 5> lines_by_missed_sectors{};
  std::map<std::uint32_t, Load> loads{};  // by operation

  double missed_sectors() const;
  double missed_lines() const;
};

L1Traffic replay_on_l1(std::vector<BlockTrace> blocks, const Launch& launch);

}  // namespace warplab::sim
