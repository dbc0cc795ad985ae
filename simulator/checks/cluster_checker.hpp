// Finds accesses to the shared memory of another block of the cluster, at a time when that block
// may not have started or may have ended.
#pragma once

#include <map>

#include "simulator/checks/happens_before.hpp"
#include "simulator/engine/finding.hpp"

namespace warplab::sim {

class ClusterChecker {
 public:
  ClusterChecker(const Scope& scope, HappensBefore& order) : scope_(scope), order_(order) {}

  void start_launch() { visitors_.assign(scope_.slots, {}); }

  // For these lanes' access to shared memory.
  void on_access(const Step& step, Mask lanes, const Region& region) {
    if (region.rank != step.warp->block->rank) note_visit(step, lanes, region);
  }

  // Without `was_followed`, it only forgets the block.
  void on_block_end(const Block& block, bool was_followed);
  void finish_launch(std::vector<Finding>& findings);

 private:
  struct Visit {
    Time time;
    const Op* op;
    const Region* region;
  };

  void note_visit(const Step& step, Mask lanes, const Region& region);
  bool precedes_end(ThreadId thread, Time time, const Block& block);
  void report(const Launch& launch, ThreadId thread, const Visit& visit, std::string_view problem,
              bool is_warning);

  const Scope& scope_;
  HappensBefore& order_;
  // By slot: each thread's latest access to the block's data, and its latest to a barrier object.
  std::vector<std::map<std::pair<bool, ThreadId>, Visit>> visitors_;
  std::optional<Finding> finding_;
};

}  // namespace warplab::sim
