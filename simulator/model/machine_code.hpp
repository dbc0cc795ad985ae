// The code that ptxas made of a module's kernels, as nvdisasm lists it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::sim {

// An instruction whose latency varies holds one of a warp's scoreboards until its result arrives.
// The instructions that need the result wait for that scoreboard.
inline constexpr unsigned kScoreboards = 6;

// General, uniform and predicate registers share one range of numbers, with the general ones first.
inline constexpr unsigned kGeneralRegisters = 256;
inline constexpr unsigned kRegisterNumbers = 2 * kGeneralRegisters + 32;

struct SourceRegister {
  unsigned operand = 0;  // its place among the instruction's sources
  unsigned number = 0;
  bool is_kept = false;  // for the next instruction that has it in that place: `.reuse`
  bool is_in_address = false;
};

struct MachineInstruction {
  std::string mnemonic{};  // "LDS.128"
  std::string function{};  // the symbol of the kernel or device function that it is in
  std::uint32_t ptx_line = 0;
  bool is_predicated = false;
  bool starts_function = false;          // the kernel, or a device function that was not inlined
  bool reads_own_index = false;          // threadIdx, blockIdx or the lane's number
  bool closes_group = false;             // of wgmma products
  bool has_thread_count = false;         // a barrier that only some warps use
  std::vector<std::uint32_t> targets{};  // of a branch or a call, in the kernel's code
  std::string callee{};
  std::vector<unsigned> results{};
  std::vector<SourceRegister> sources{};
  std::uint32_t literal = 0;  // the last in its text, such as the offset of an address

  // The schedule that ptxas wrote into the instruction.
  unsigned stall_cycles = 1;                   // before the warp may issue its next
  bool yields = false;                         // the scheduler is to try another warp next
  unsigned result_scoreboard = kScoreboards;   // held until the result is there, if any
  unsigned operand_scoreboard = kScoreboards;  // held until the operands have been read, if any
  unsigned waits_for = 0;                      // a bit for each scoreboard

  std::string_view opcode() const {
    return std::string_view(mnemonic).substr(0, mnemonic.find('.'));
  }
  bool is_one_of(std::initializer_list<std::string_view> opcodes) const;
  bool has(std::string_view modifier) const;

  // What each lane moves, if the instruction loads or stores.
  unsigned access_bytes() const;

  // The n of a wgmma product, and otherwise 0.
  unsigned product_columns() const;

  bool is_bulk_copy() const {
    return is_one_of({"UTMALDG", "UTMASTG", "UTMAREDG", "UBLKCP", "UBLKRED"});
  }
};

// The kernel's own instructions come first, and then those of the functions that it calls.
using KernelCode = std::vector<MachineInstruction>;
using MachineCode = std::map<std::string, KernelCode>;  // by the kernels' names in PTX

// From the output of `nvdisasm -c -gp -hex`. A kernel with no lines of PTX is left out.
MachineCode parse_listing(std::string_view listing);

}  // namespace warplab::sim
