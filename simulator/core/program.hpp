// A module after decoding: what the interpreter runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "simulator/core/lanes.hpp"

namespace warplab::sim {

enum class Space : std::uint8_t { generic, global, shared, constant, local, parameter };

// Where a value lives. Arguments and results of calls pass through the transfer rows.
enum class Bank : std::uint8_t { frame, constants, transfer };
inline constexpr std::uint32_t kTransferRows = 128;

struct Slot {
  std::uint32_t row = 0;
  Bank bank = Bank::frame;
  bool is_wide = false;

  Slot low() const { return {row, bank, false}; }
  Slot high() const { return {row + 1, bank, false}; }
};

// A short list that needs no allocation.
struct Slots {
  std::array<Slot, 5> items{};
  std::uint8_t count = 0;

  void add(Slot slot) { items.at(count++) = slot; }
  const Slot& operator[](std::size_t i) const { return items[i]; }
  const Slot* begin() const { return items.data(); }
  const Slot* end() const { return items.data() + count; }
};

enum class Kind : std::uint8_t {
  compute,
  load,
  store,
  atomic,
  fence,
  // Each of these ends a segment: a run of operations that is entered only at its start.
  branch,
  call,
  leave,  // a function
  exit,
  barrier,
  collective,
  trap,
  unsupported,
};

// How an undefined input shows in a result, where not simply by making it undefined.
enum class Masking : std::uint8_t { none, select, by_zero, by_ones };

enum class Collective : std::uint8_t {
  sync,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  shuffle_index,
  all,
  any,
  uniform,
  ballot,
  match_any,
  match_all,
  reduce,
};

enum class BarrierKind : std::uint8_t { wait, arrive, count, all, any };

enum class Ordering : std::uint8_t { plain, is_volatile, relaxed };

struct Step;
using Handler = void (*)(const Step& step);

// An atomic's or a reduction's arithmetic: the new value from the old one and the operands.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

struct SourceLine {
  std::uint32_t file = 0;  // in Program::files
  std::uint32_t line = 0;
  bool is_library = false;  // no line of the user's leads here

  auto operator<=>(const SourceLine&) const = default;
};

struct Op {
  Kind kind = Kind::compute;
  bool is_guarded = false;
  bool guard_is_negated = false;
  Masking masking = Masking::none;
  Slot guard{};
  Handler execute = nullptr;
  Slots in{};  // for memory: the address, then the values
  Slots out{};
  std::uint64_t immediate = 0;  // for memory: added to the address

  Space space = Space::generic;
  Ordering ordering = Ordering::plain;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  bool is_signed = false;
  bool is_compare_and_swap = false;
  bool is_exchange = false;
  bool is_block_scope = false;  // of a fence or an atomic
  Combine combine = nullptr;

  std::uint32_t target = 0;  // of a branch
  Collective collective = Collective::sync;
  BarrierKind barrier = BarrierKind::wait;
  bool must_be_same_barrier = false;  // as for __syncthreads

  SourceLine source{};
  std::uint32_t name = 0;     // its PTX instruction, in Program::names
  bool is_auxiliary = false;  // added by the decoder; the card runs nothing for it

  bool ends_segment() const { return kind >= Kind::branch; }
  unsigned access_bytes() const { return unsigned{element_bytes} * elements; }
};

inline constexpr std::uint32_t kParameterBytes = 32 << 10;

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Function {
  std::string name{};  // as in the PTX
  bool is_kernel = false;
  bool has_body = false;
  std::uint32_t entry = 0;
  std::uint32_t end = 0;
  std::uint32_t rows = 0;
  std::uint32_t local_bytes = 0;
  std::uint64_t most_threads = 0;
  std::vector<Parameter> parameters{};            // of a kernel
  std::vector<std::uint32_t> shared_variables{};  // that it or its callees use
  std::vector<std::uint32_t> callees{};
};

struct SharedVariable {
  std::string name;
  std::uint32_t bytes = 0;
};

// All extern __shared__ arrays are this one variable, whose size the launch gives.
inline constexpr std::uint32_t kDynamicShared = 0;

struct Program {
  std::vector<Op> ops;
  std::vector<Function> functions;
  std::vector<Row> constants;
  std::vector<SharedVariable> shared_variables{{"the dynamic shared memory", 0}};
  std::vector<std::string> files{""};
  std::vector<std::string> names;
};

}  // namespace warplab::sim
