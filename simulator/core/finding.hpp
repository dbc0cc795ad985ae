// Findings, and the phrases that all of them share.
#pragma once

#include <string>

#include "simulator/core/threads.hpp"

namespace warplab::sim {

struct Finding {
  std::string kind{};
  std::string file{};
  int line = 0;  // 0: the message names a kernel or a call instead
  std::string message{};
  std::string subject{};  // the variable, where two checkers may see one mistake
};

// Thrown to end a launch that cannot go on.
struct Fault {
  Finding finding;
};

Finding finding_at(const Program& program, const Op& op, std::string kind, std::string message);

[[noreturn]] void throw_fault(const Step& step, std::string kind, std::string message);

// "thread 5 of block (1, 2)"
std::string describe_thread(const Launch& launch, std::uint64_t block, unsigned thread);
std::string describe_thread(const Step& step, unsigned lane);

// "`tile`[17]" or "element 3 of allocation 2", for an access of elements of that size.
std::string describe_element(const Region& region, std::int64_t offset, unsigned element_bytes);

// "line 12", with the file if it is not that of `from`.
std::string describe_line(const Program& program, const Op& op, const Op& from);

// `name` for _Z4nameii and for _ZZ6kerneliE4name alike.
std::string plain_name(const std::string& symbol);

}  // namespace warplab::sim
