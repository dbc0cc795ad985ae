// A stretch of simple arithmetic and loads as machine code for the host. The interpreter writes
// every result to memory, and that is most of its time; here they stay in vector registers.
//
// This is only a faster way to run the same operations. It needs Xbyak and an x86 processor with
// AVX2. Otherwise, and in any case that does not fit, the operations are interpreted.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "simulator/isa/program.hpp"

namespace warplab::sim {

// One step of the computation on vectors of 32-bit lanes.
struct Node {
  enum class Does : std::uint8_t {
    input,    // number `index`
    literal,  // `value`
    load,     // through address number `index`, at offset `value`
    add,
    subtract,
    multiply,
    and_,
    or_,
    xor_,
    shift_left,  // these three clamp the distance, as PTX does
    shift_right,
    shift_right_signed,
    rotate_left,
    min,
    max,
    min_signed,
    max_signed,
    equal,  // these two give all ones or 0
    greater_signed,
    float_add,
    float_subtract,
    float_multiply,
    float_fma,
  };
  using Id = std::uint16_t;
  static constexpr Id kNone = 0xffff;

  Does does = Does::literal;
  std::array<Id, 3> from{kNone, kNone, kNone};
  std::uint32_t index = 0;
  std::uint32_t value = 0;
};

// What the machine code is called with.
struct NativeArguments {
  static constexpr unsigned kInputs = 24;
  static constexpr unsigned kOutputs = 12;
  static constexpr unsigned kAddresses = 4;

  struct Input {
    const Row* rows;
    std::uint64_t offset_mask;  // drops the warp from an offset, if all warps share one row
  };
  struct Address {
    const std::uint8_t* data;
    const std::int64_t* starts;  // of each half warp
  };

  std::uint64_t first_offset;  // in bytes, of the rows to work on
  std::uint64_t end_offset;
  std::array<Input, kInputs> inputs;
  std::array<Row*, kOutputs> outputs;
  std::array<Address, kAddresses> addresses;
};

class NativeCode;

struct NativeRun {
  using Function = void (*)(const NativeArguments* arguments);

  // The loads that go through one register.
  struct Address {
    std::vector<const Op*> loads{};
    std::int64_t least_offset = 0;
    std::int64_t most_offset = 0;
  };
  struct Load {
    const Op* op;
    unsigned address;
  };
  struct Output {
    RegisterRef ref;
    Node::Id node;
    std::uint32_t depends_on;  // a bit for each input, and after those for each address
  };

  const Op* last = nullptr;
  std::vector<Node> nodes{};
  std::vector<std::uint32_t> inputs{};  // packed RegisterRefs
  std::vector<Address> addresses{};
  std::vector<Load> loads{};
  std::vector<Output> outputs{};
};

// A run, and its code for each choice of the addresses that are contiguous and not broadcast.
class CompiledRun {
 public:
  explicit CompiledRun(NativeRun run);
  ~CompiledRun();

  const NativeRun& run() const { return run_; }

  // Made on first use, by any core. Null if this machine lets no program make code.
  NativeRun::Function function(unsigned contiguous) const {
    const Variant& variant = variants_[contiguous];
    return variant.is_made.load(std::memory_order_acquire) ? variant.function : make(contiguous);
  }

 private:
  struct Variant {
    std::atomic<bool> is_made = false;
    NativeRun::Function function = nullptr;
    std::unique_ptr<NativeCode> code;
  };

  NativeRun::Function make(unsigned contiguous) const;

  NativeRun run_;
  mutable std::mutex mutex_;
  mutable std::vector<Variant> variants_;
};

// If this is set, everything is interpreted. The benchmark measures the gain with it.
inline constexpr const char* kInterpretVariable = "WARPLAB_SIM_INTERPRET";

bool can_make_native_code();

// Marks the first operation of each run. The result must live as long as the program.
std::deque<CompiledRun> find_native_runs(Program& program);

// Whether the host has enough vector registers for it.
bool fits_in_registers(const NativeRun& run);

}  // namespace warplab::sim
