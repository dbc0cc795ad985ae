// Makes the state of a launch's blocks.
#pragma once

#include "simulator/engine/threads.hpp"

namespace warplab::sim {

class BlockMaker {
 public:
  BlockMaker(const Launch& launch, const Observers& observers);

  // Room for one resident cluster. Later ones reuse its registers and its shared memory.
  std::unique_ptr<Cluster> make(unsigned place);

  void start(Cluster& cluster, std::uint64_t index) const;

 private:
  std::unique_ptr<Block> make_block(unsigned slot, unsigned rank);
  void start(Block& block, std::uint64_t index) const;
  void equip(Batch& batch) const;

  const Launch& launch_;
  const Observers& observers_;
  std::vector<Row> launch_values_;
  std::vector<Register> constants_;
};

}  // namespace warplab::sim
