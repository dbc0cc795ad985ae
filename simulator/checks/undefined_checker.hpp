// Follows values that come from memory which nothing has written. Loading or shuffling one is
// harmless; it is reported, at the line that read it, once it reaches an address, a branch or
// global memory.
#pragma once

#include <map>
#include <unordered_map>

#include "simulator/core/observer.hpp"

namespace warplab::sim {

class UndefinedChecker final : public Observer {
 public:
  void on_block_start(Block& block) override;
  void on_instruction(const Step& step) override;
  void on_access(const Access& access) override;
  void on_exchange(const Exchange& exchange) override;
  void on_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes, Region* from,
                     std::uint64_t from_offset) override;
  void on_launch_end(std::vector<Finding>& findings) override;

 private:
  // Where an undefined value came from. The region is null for a shuffle from an absent lane.
  struct Origin {
    const Op* op = nullptr;
    const Region* region = nullptr;
    std::uint64_t offset = 0;
    unsigned thread = 0;
  };

  // The lanes of one register that hold an undefined value.
  struct Taint {
    Mask lanes = 0;
    std::array<Origin, kLanes> origins{};
  };

  struct Written;
  using Taints = std::unordered_map<std::uint32_t, Taint>;  // by row

  Mask undefined_lanes(const Step& step, Slot slot) const;
  Origin origin_of(const Step& step, Slot slot, unsigned lane) const;
  void clear(const Step& step, Slot slot, Mask lanes);
  void taint(const Step& step, Slot slot, unsigned lane, const Origin& origin);

  void propagate(const Step& step, Mask lanes);
  Mask lanes_that_matter(const Step& step, std::size_t input) const;
  void load(const Access& access, Written& written);
  void store(const Access& access, Written& written);
  void require_defined(const Step& step, Slot slot, Mask lanes, const char* use);
  void report(const Step& step, const Origin& origin, const char* use);

  std::vector<Taints> warps_;
  std::map<std::string, Finding> findings_;  // one for each variable
};

}  // namespace warplab::sim
