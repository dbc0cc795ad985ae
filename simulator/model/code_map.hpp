// Ties a kernel's machine code to its PTX. The simulator runs the PTX, and this says which blocks
// of machine code a GPU would run for each segment of it.
#pragma once

#include "simulator/model/basic_blocks.hpp"
#include "simulator/model/ptx_index.hpp"

namespace warplab::sim {

// One of the blocks that ptxas made from the same operations. An unrolled loop has several: its
// main body, and those for the remainder.
struct Version {
  std::uint32_t block = 0;
  unsigned copies = 1;           // of the operations, in this block
  unsigned copies_in_round = 1;  // and in all the blocks of one round of its loop
};

// Each time that the PTX runs some of a segment's operations, the GPU runs one version of them.
using Versions = std::vector<Version>;

struct SegmentCode {
  std::vector<std::uint32_t> parts{};  // in CodeMap::versions; most segments have one or none
  double instructions = 0;             // for each run, if every loop is in its main body
  double cycles = 0;                   // likewise, roughly, for a warp alone
};

// What the machine code shows of a load, a store or an atomic.
struct AccessCode {
  std::uint8_t bytes = 0;  // for each lane. ptxas can widen one access, and drop its neighbours: 0
  bool merges_lanes = false;  // an atomic that takes equal addresses at once
  bool is_loop = false;       // an atomic that the GPU builds from compare-and-swap
};

struct CodeMap {
  // With no machine code, each operation counts as one instruction.
  CodeMap(const Program& program, const Function& kernel, const KernelCode& code);

  const SegmentCode& segment_at(std::uint32_t pc) const { return segments[pc - ptx.first_pc()]; }
  const AccessCode& access_at(std::uint32_t pc) const { return accesses[pc - ptx.first_pc()]; }

  // Of the part's versions, the one that a long loop mostly runs.
  const Version& main_version(std::uint32_t part) const;

  PtxIndex ptx;
  std::vector<BasicBlock> blocks;
  std::vector<Versions> versions;
  std::vector<std::optional<std::uint32_t>> part_of_block;
  std::vector<bool> is_observable;    // the block makes an access, barrier or exchange for certain
  std::vector<SegmentCode> segments;  // by the number of their first operation
  std::vector<AccessCode> accesses;   // by the number of the operation
};

}  // namespace warplab::sim
