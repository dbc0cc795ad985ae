// The code that ptxas made of a module's kernels, as nvdisasm lists it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::sim {

// A result of unknown latency holds one of these until it arrives, and its readers wait for that
// one.
inline constexpr unsigned kScoreboards = 6;

struct SourceRegister {
  unsigned operand = 0;  // its place among the instruction's sources
  unsigned number = 0;
  bool is_kept = false;  // for the next instruction that has it in that place: `.reuse`
};

struct MachineInstruction {
  std::string mnemonic{};  // "LDS.128"
  std::uint32_t ptx_line = 0;
  bool is_predicated = false;
  bool starts_function = false;          // the kernel, or a device function that was not inlined
  std::vector<std::uint32_t> targets{};  // of a branch or a call, in the kernel's code
  std::string callee{};
  std::vector<SourceRegister> sources{};  // plain ones, and not those in addresses

  // The schedule that ptxas wrote into the instruction.
  unsigned stall_cycles = 1;           // before the warp may issue its next
  unsigned scoreboard = kScoreboards;  // that its result holds, if any
  unsigned waits_for = 0;              // a bit for each scoreboard

  std::string_view opcode() const {
    return std::string_view(mnemonic).substr(0, mnemonic.find('.'));
  }
  bool has(std::string_view modifier) const;
};

using KernelCode = std::vector<MachineInstruction>;
using MachineCode = std::map<std::string, KernelCode>;  // by the kernels' names in PTX

// From the output of `nvdisasm -c -gp -hex`. Kernels that it cannot follow are left out.
MachineCode parse_listing(std::string_view listing);

}  // namespace warplab::sim
