// Follows values that come from memory or registers which nothing has written. Loading or shuffling
// one is harmless; it is reported, at the line that read it, once it reaches an address, a branch
// or global memory.
#pragma once

#include <map>

#include "simulator/checks/scope.hpp"
#include "simulator/checks/written_bits.hpp"

namespace warplab::sim {

class UndefinedChecker {
 public:
  explicit UndefinedChecker(const Scope& scope) : scope_(scope) {}

  void assume_global_memory_written() { follows_global_memory_ = false; }

  // Null if all of the region counts as written.
  WrittenBits* written_bits_of(Region& region) const {
    return counts_as_written(region) ? nullptr : &region.shadow<WrittenBits>();
  }

  void start_launch() { blocks_.resize(scope_.slots); }
  void on_block_start(Block& block);
  void on_instruction(const Step& step);
  void on_access(const BatchAccess& access);
  void on_bulk_access(const BulkAccess& access);
  void on_exchange(const Exchange& exchange);
  void on_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes, Region* from,
                     std::uint64_t from_offset);
  void finish_launch(std::vector<Finding>& findings);

 private:
  bool counts_as_written(const Region& region) const {
    return region.starts_written || (region.space == Space::global && !follows_global_memory_);
  }
  Taints& taints_of(const Step& step) { return blocks_[step.warp->block->slot][step.warp->index]; }

  void follow(const Access& access);
  void load(const Access& access, WrittenBits& written);
  void store(const Access& access, WrittenBits& written);
  void check_result(const Access& access);
  static void set_bits(const Access& access, WrittenBits& written);
  void require_defined(const Step& step, RegisterRef ref, Mask lanes, const char* use);
  void report(const Step& step, const Origin& origin, const char* use);

  const Scope& scope_;
  bool follows_global_memory_ = true;
  std::vector<std::vector<Taints>> blocks_;  // by slot, then by warp
  std::map<std::string, Finding> findings_;  // one for each variable
};

}  // namespace warplab::sim
