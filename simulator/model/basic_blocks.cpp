#include "simulator/model/basic_blocks.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warplab::sim {
namespace {

using Place = std::uint32_t;  // of an instruction in the kernel's code

bool is_jump(const MachineInstruction& instruction) {
  return instruction.opcode() == "BRA" || instruction.opcode() == "BRX";
}

bool can_leave(const MachineInstruction& instruction) {
  return is_jump(instruction) || instruction.opcode() == "EXIT" || instruction.opcode() == "RET" ||
         instruction.opcode() == "BPT";
}

// One that ptxas supplies, such as for the division of 64-bit integers.
bool calls_routine(const MachineInstruction& instruction) {
  return instruction.callee.starts_with("$__internal") || instruction.callee.starts_with("__cuda_");
}

// ptxas keeps subnormal numbers, infinities and the like out of a division's or a root's usual
// path.
bool calls_slow_path(const MachineInstruction& instruction) {
  const std::string& name = instruction.callee;
  return calls_routine(instruction) &&
         (name.find("path") != std::string::npos || name.ends_with("_full"));
}

class FlowGraph {
 public:
  explicit FlowGraph(const KernelCode& code)
      : code_(code), next_(code.size()), previous_(code.size()), is_reached_(code.size()) {
    std::vector<Place> left;
    for (Place place = 0; place < code.size(); ++place) {
      if (code[place].starts_function) left.push_back(place);
    }
    while (!left.empty()) {
      const Place place = left.back();
      left.pop_back();
      if (is_reached_[place]) continue;
      is_reached_[place] = true;
      next_[place] = usual_successors(place);
      for (const Place to : next_[place]) {
        previous_[to].push_back(place);
        left.push_back(to);
      }
    }
  }

  bool starts_block(Place place) const {
    if (!is_reached_[place]) return false;
    return code_[place].starts_function || previous_[place].size() != 1 ||
           ends_block(previous_[place][0]);
  }

  bool ends_block(Place place) const {
    const bool may_end_thread =
        code_[place].is_predicated && can_leave(code_[place]) && !is_jump(code_[place]);
    const bool calls_function = code_[place].opcode() == "CALL" && !calls_routine(code_[place]);
    return next_[place].size() != 1 || may_end_thread || calls_function ||
           code_[place].opcode() == "BAR";
  }

  const std::vector<Place>& next(Place place) const { return next_[place]; }

  // All that can come back to `head`, and cannot be reached but through it.
  std::set<Place> loop_at(Place head) const {
    std::set<Place> loop;
    for (const Place latch : previous_[head]) {
      if (latch < head) continue;
      std::set<Place> body{head};
      bool has_other_entry = false;
      for (std::vector<Place> left{latch}; !left.empty() && !has_other_entry;) {
        const Place place = left.back();
        left.pop_back();
        if (!body.insert(place).second) continue;
        has_other_entry = code_[place].starts_function;
        left.insert(left.end(), previous_[place].begin(), previous_[place].end());
      }
      if (!has_other_entry) loop.merge(body);
    }
    return loop;
  }

 private:
  bool leads_to_slow_path(Place place) const {
    for (; place < code_.size() && !can_leave(code_[place]); ++place) {
      if (code_[place].opcode() == "CALL")
        return calls_slow_path(code_[place]) && !code_[place].is_predicated;
    }
    return false;
  }

  std::vector<Place> usual_successors(Place place) const {
    const MachineInstruction& instruction = code_[place];
    // CONV and DIV choose between a shuffle's usual code and that for a warp that has diverged. ANY
    // repeats a bulk copy for each further lane that starts one.
    if (is_jump(instruction) && instruction.has("CONV")) return instruction.targets;
    const bool is_rarely_taken =
        is_jump(instruction) && (instruction.has("DIV") || instruction.has("ANY"));
    std::vector<Place> places;
    if (is_jump(instruction) && !is_rarely_taken) places = instruction.targets;
    if ((!can_leave(instruction) || instruction.is_predicated || is_rarely_taken) &&
        place + 1 < code_.size())
      places.push_back(place + 1);
    if (places.size() == 2) {
      const auto slow = std::ranges::find_if(places, [&](Place to) {
        return code_[to].ptx_line == instruction.ptx_line && leads_to_slow_path(to);
      });
      if (slow != places.end()) places.erase(slow);
    }
    return places;
  }

  const KernelCode& code_;
  std::vector<std::vector<Place>> next_;
  std::vector<std::vector<Place>> previous_;
  std::vector<bool> is_reached_;
};

void append(BasicBlock& block, const KernelCode& code, Place place) {
  const MachineInstruction& call = block.instructions.emplace_back(code[place]);
  if (!calls_routine(call) || calls_slow_path(call) || call.targets.empty()) return;
  for (Place at = code[place].targets[0]; at < code.size(); ++at) {
    block.instructions.emplace_back(code[at]).ptx_line = code[place].ptx_line;
    if (code[at].opcode() == "RET" && !code[at].is_predicated) return;
  }
}

}  // namespace

std::vector<BasicBlock> basic_blocks_of(const KernelCode& code) {
  const FlowGraph flow(code);
  std::vector<BasicBlock> blocks;
  std::map<Place, std::uint32_t> block_at;
  std::vector<Place> lasts;
  for (Place first = 0; first < code.size(); ++first) {
    if (!flow.starts_block(first)) continue;
    block_at[first] = static_cast<std::uint32_t>(blocks.size());
    BasicBlock& block = blocks.emplace_back();
    Place place = first;
    for (append(block, code, place);
         !flow.ends_block(place) && !flow.starts_block(flow.next(place)[0]);)
      append(block, code, place = flow.next(place)[0]);
    lasts.push_back(place);
  }
  // An inner loop starts after the loops around it.
  for (const auto& [first, index] : block_at) {
    for (const Place next : flow.next(lasts[index]))
      blocks[index].successors.push_back(block_at.at(next));
    for (const Place place : flow.loop_at(first)) {
      const auto inside = block_at.find(place);
      if (inside == block_at.end()) continue;
      ++blocks[inside->second].loop_depth;
      blocks[inside->second].loop = index;
    }
  }
  return blocks;
}

}  // namespace warplab::sim
