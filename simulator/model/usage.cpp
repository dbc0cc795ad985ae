#include "simulator/model/usage.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "simulator/isa/lanes.hpp"

namespace warplab::sim {
namespace {

void add_request(InstructionUse& use, const Request& request, const LineUse* lines) {
  if (request.space == Request::Space::none) return;
  use.space = request.space;
  ++use.requests;
  use.cycles += request.cycles;
  use.least_cycles += request.least_cycles;
  use.lines += request.space == Request::Space::bulk ? request.least_cycles
                                                     : static_cast<float>(request.lines);
  use.bytes += request.bytes;
  use.of_table += request.is_of_table ? 1 : 0;
  use.of_stored += request.is_of_stored ? 1 : 0;
  for (const LineUse& line : std::span(lines, request.lines)) {
    use.sectors += std::popcount(static_cast<unsigned>(line.sectors));
    use.highest_line = std::max<std::uint64_t>(use.highest_line, line.line);
  }
}

}  // namespace

std::vector<InstructionUse> usage_of(const Workload& work) {
  const std::size_t blocks = work.block_starts.size() - 1;
  std::vector<std::vector<std::uint32_t>> asking(blocks);
  for (std::size_t block = 0; block < blocks; ++block) {
    for (std::uint32_t i = work.block_starts[block]; i < work.block_starts[block + 1]; ++i) {
      if (work.code[i].takes_request) asking[block].push_back(i);
    }
  }

  std::vector<InstructionUse> usage(work.code.size());
  for (const SampledBlock& sampled : *work.sample) {
    for (const WarpPath& path : sampled.warps) {
      const Request* request = path.requests.data();
      const LineUse* lines = path.lines.data();
      for (const PathStep& step : path.steps) {
        InstructionUse& first = usage[work.block_starts[step.block]];
        ++first.runs;
        first.divergent_lanes += kLanes - step.active_lanes - step.tail_lanes;
        first.tail_lanes += step.tail_lanes;
        for (const std::uint32_t i : asking[step.block]) {
          add_request(usage[i], *request, lines);
          lines += request++->lines;
        }
      }
    }
  }
  for (std::size_t block = 0; block < blocks; ++block) {
    const InstructionUse& first = usage[work.block_starts[block]];
    for (std::uint32_t i = work.block_starts[block] + 1; i < work.block_starts[block + 1]; ++i) {
      usage[i].runs = first.runs;
      usage[i].divergent_lanes = first.divergent_lanes;
      usage[i].tail_lanes = first.tail_lanes;
    }
  }
  return usage;
}

}  // namespace warplab::sim
