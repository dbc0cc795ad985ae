// One thing wrong with a student's file, as data. wording.hpp puts it into a line of text.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/engine/finding_kind.hpp"

// The simulator's kinds come first, so that they keep their numbers.
#define WARPLAB_FINDINGS(X)         \
  WARPLAB_SIMULATOR_FINDINGS(X)     \
  X(compile_error, "compile-error") \
  X(wrong_value, "wrong-value")     \
  X(wrong_return, "wrong-return")   \
  X(never_written, "never-written") \
  X(stray_write, "stray-write")     \
  X(input_changed, "input-changed") \
  X(cuda_error, "cuda-error")       \
  X(exit, "exit")                   \
  X(limit, "limit")                 \
  X(host_work, "host-work")         \
  X(library_call, "library-call")   \
  X(forbidden_include, "forbidden-include")

namespace warplab {

enum class FindingKind : std::uint8_t { WARPLAB_FINDINGS(WARPLAB_FINDING_ENUMERATOR) };

inline constexpr std::array kFindingNames{WARPLAB_FINDINGS(WARPLAB_FINDING_NAME)};

inline std::string_view name_of(FindingKind kind) {
  return kFindingNames.at(static_cast<std::size_t>(kind));
}

inline FindingKind kind_of(sim::FindingKind kind) { return static_cast<FindingKind>(kind); }

struct Finding {
  FindingKind kind{};
  std::string file{};
  int line = 0;  // 0: no single line is to blame
  std::string message{};
  std::string detail{};  // shown as it is: a picture, or a program's own output
  std::string size{};    // of the input that showed it, such as "n = 257"; empty if it needed none
  bool is_of_second_call = false;  // with that size; the first was right

  // On the host, until find_host_lines() has turned them into lines. See sim::Finding.
  std::vector<std::uint64_t> call{};
  std::vector<std::uint64_t> other_call{};

  // Of a wrong output: its name, and the first wrong element. These are not stored.
  std::string buffer{};
  std::size_t element = 0;
};

}  // namespace warplab
