// Findings, and the phrases that all of them share.
#pragma once

#include <string>

#include "simulator/engine/finding_kind.hpp"
#include "simulator/engine/threads.hpp"

namespace warplab::sim {

// The addresses of the calls that lead to a place in the host's code, innermost first.
using CallStack = std::vector<std::uint64_t>;

struct Finding {
  FindingKind kind{};
  std::string file{};
  int line = 0;  // 0: the message names a kernel or a call instead
  std::string message{};
  std::string subject{};  // the variable or the call, so that one mistake is reported once

  // Of code that is legal by custom and not by the letter, or that is only suspect.
  bool is_warning = false;

  // For a finding on the host, in place of a line. The message may name a second place as
  // kOtherCall.
  CallStack call{};
  CallStack other_call{};
};

// Thrown to end a launch that cannot go on.
struct Fault {
  Finding finding;
  bool is_stuck = false;  // a hang in which threads wait for a value that does not come
};

Finding finding_at(const Program& program, const Op& op, FindingKind kind, std::string message);

[[noreturn]] void throw_fault(const Step& step, FindingKind kind, std::string message);

// "thread 5 of block (1, 2)"
std::string describe_thread(const Launch& launch, std::uint64_t block, unsigned thread);
std::string describe_thread(const Step& step, unsigned lane);
std::string describe_first_thread(const BatchStep& step);

// "`tile`[17]" or "element 3 of allocation 2", for an access of elements of that size.
std::string describe_element(const Region& region, std::int64_t offset, unsigned element_bytes);

// "line 12", with the file if it is not that of `from`.
std::string describe_line(const Program& program, const Op& op, const Op& from);

}  // namespace warplab::sim
