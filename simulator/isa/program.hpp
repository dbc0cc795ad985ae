// A module after decoding: what the interpreter runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "simulator/isa/addresses.hpp"
#include "simulator/isa/fragments.hpp"
#include "simulator/isa/opcodes.hpp"
#include "simulator/isa/registers.hpp"
#include "simulator/isa/tensor_map.hpp"

namespace warplab::sim {

// A PTX type, such as s32.
struct Type {
  enum class Class : std::uint8_t { bits, is_signed, is_unsigned, floating, predicate };

  Class kind = Class::bits;
  unsigned bytes = 4;

  bool is_signed() const { return kind == Class::is_signed; }
  bool is_float() const { return kind == Class::floating; }
  bool is_predicate() const { return kind == Class::predicate; }
  bool is_wide() const { return bytes == 8; }
};

inline constexpr Type kWord{Type::Class::bits, 4};
inline constexpr Type kDoubleWord{Type::Class::bits, 8};
inline constexpr Type kPredicate{Type::Class::predicate, 4};

// The PTX instruction that an operation is a part of.
struct Instruction {
  Opcode opcode = Opcode::bra;
  Type type{};
  Type source_type{};            // the same, unless it has two
  bool is_approximate = false;   // .approx
  bool is_widening = false;      // .wide
  bool is_non_coherent = false;  // .nc
  std::uint32_t line = 0;        // of the PTX
};

using RegisterRefs = std::vector<RegisterRef>;

enum class Kind : std::uint8_t {
  compute,
  load,
  store,
  atomic,
  fence,
  texture,
  bulk_copy,
  // Each of these ends a segment: a run of operations that is entered only at its start.
  branch,
  call,
  leave,  // a function
  exit,
  barrier,
  collective,
  await,
  trap,
  misuse,  // of an instruction, which the decoder checks for
  unsupported,
};

// How an undefined input shows in a result, where not simply by making it undefined.
enum class Masking : std::uint8_t { none, select, by_zero, by_ones, moves_bits };

// What a simple operation computes, so that it can be turned into machine code. All but the marked
// ones take only 32-bit operands.
enum class Form : std::uint8_t {
  other,
  copy,  // 64 bits too, as are the next seven
  add,
  subtract,
  and_,
  or_,
  xor_,
  select,
  shift_left,  // of 64 bits only by a literal from 1 to 31
  shift_right,
  rotate_left,  // by a literal
  invert,
  multiply,
  multiply_add,
  min,
  max,
  widen,  // to 64 bits
  scale,  // the same, and then shift left by a literal
  equal,  // these six compare integers, of 64 bits too
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  float_add,
  float_subtract,
  float_multiply,
  float_fma,
};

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
  matrix_product,
  warpgroup_product,
};

constexpr bool is_shuffle(Collective kind) {
  return kind >= Collective::shuffle_up && kind <= Collective::shuffle_index;
}

enum class BarrierKind : std::uint8_t { wait, arrive, count, all, any };

enum class Ordering : std::uint8_t {
  plain,
  is_volatile,
  implied,  // as by atomicAdd, which is relaxed without saying so
  stated,   // as by cuda::atomic
};

// An atomic's or a reduction's arithmetic: the new value from the old one and the operands.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

// An operation's part in asynchronous work. A copy or a wgmma product is made at once, and the race
// checker holds it to be in flight until a thread has waited for it.
enum class Async : std::uint8_t {
  none,
  copy,       // the store of a cp.async
  hand_over,  // an atomic that has a barrier object wait for the thread's cp.async copies
  // The others are fences.
  commit,  // closes the thread's group in the operation's `queue`
  wait,    // for all groups of that queue but the latest `immediate`
  proxy_fence,
  cluster_arrival,
  cluster_departure,  // follows the wait at the cluster's barrier
};

// Each has groups of its own.
enum class AsyncQueue : std::uint8_t { copies, bulk_copies, products };

// What an operation of the kind `await` waits for.
enum class Awaited : std::uint8_t {
  barrier_object,  // the inputs are its address, and the parity of the phase that must have ended
  cluster,
  warpgroup,
};

// A copy by the Tensor Memory Accelerator. Its inputs are those of BulkInput, and its result is the
// number of bytes.
struct BulkCopy {
  enum class Reduction : std::uint8_t { none, add, min, max, and_, or_, xor_ };

  Space other_space = Space::global;  // of the end that is not `near_address`
  bool reads_near_end = false;
  bool has_barrier = false;
  bool is_multicast = false;
  std::uint8_t dimensions = 0;  // of its tensor map, or 0 for a plain stretch of bytes
  Reduction reduction = Reduction::none;
};

enum BulkInput : std::uint8_t {
  near_address,   // in shared memory
  other_address,  // or that of the tensor map
  byte_count,
  barrier_address,
  multicast_ranks,
  first_coordinate,
};

enum class TextureUse : std::uint8_t { sample, fetch, read_surface, write_surface };
enum class Geometry : std::uint8_t { line, plane, volume, lines, planes, cube };
enum class Boundary : std::uint8_t { trap, clamp, zero };  // of a surface

// The object and three coordinates, with any layer first. What a surface is given follows them.
inline constexpr std::size_t kTextureOperands = 4;

struct TextureAccess {
  TextureUse use = TextureUse::sample;
  Geometry geometry = Geometry::line;
  Boundary boundary = Boundary::trap;
};

struct Op;
class CompiledRun;

// Writes `out` for every lane of the issue's warps. The engine keeps idle lanes' values if it must.
using Handler = void (*)(const Op& op, const Issue& issue, Register* out);

struct SourceLine {
  std::uint32_t file = 0;  // in Program::files
  std::uint32_t line = 0;
  bool is_library = false;  // no line of the user's leads here

  auto operator<=>(const SourceLine&) const = default;
};

// Sets of homes are approximate: several homes share a bit. The top one marks all operations but
// unguarded arithmetic, so that the interpreter's fastest path takes a single test.
constexpr std::uint64_t home_bit(std::uint32_t home) { return std::uint64_t{1} << home % 63; }
inline constexpr std::uint64_t kNotArithmetic = std::uint64_t{1} << 63;
inline constexpr std::uint64_t kEveryHome = ~kNotArithmetic;

struct alignas(64) Op {
  // Most operations read no further than this first cache line.
  Handler execute = nullptr;
  std::uint64_t written = 0;               // home_bit() of each output, and perhaps kNotArithmetic
  std::uint64_t immediate = 0;             // for memory: added to the address
  std::array<std::uint32_t, 5> sources{};  // the first inputs, packed
  std::uint32_t result = 0;                // the first output, packed
  Kind kind = Kind::compute;
  bool is_guarded = false;
  bool guard_is_negated = false;
  bool is_ordered = false;  // its effect depends on how far other blocks have come
  Masking masking = Masking::none;
  Space space = Space::generic;
  Ordering ordering = Ordering::plain;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  bool has_wide_address = false;
  bool is_plain_word_load = false;  // of one unguarded 32-bit element
  std::uint8_t to_next = 1;         // operations, past any that are needless

  const CompiledRun* native = nullptr;  // that starts here
  Form form = Form::other;
  std::uint64_t live = 0;  // as `written`, for the values that lanes waiting here still need
  RegisterRef guard{};
  RegisterRefs in{};  // for memory: the address, then the values
  RegisterRefs out{};

  Handler with_any_nan = nullptr;    // faster than `execute`, for a NaN whose bits nobody sees
  Handler under_rounding = nullptr;  // what `execute` runs in the rounding mode of `immediate`

  bool prints = false;                 // a call of printf
  bool awaits_earlier_launch = false;  // griddepcontrol.wait
  bool is_compare_and_swap = false;
  bool is_exchange = false;
  bool sets_bits = false;       // an atomic and or or
  bool commutes = false;        // any order of such atomics leaves the same value
  bool is_block_scope = false;  // these two: of a fence or an atomic
  bool is_system_scope = false;
  bool releases = false;
  bool acquires = false;
  bool is_poll = false;  // a loop repeats this read, and stores nothing, until its value changes
  bool needs_barrier_object = false;  // at its address
  Async async = Async::none;
  AsyncQueue queue = AsyncQueue::copies;
  Awaited awaited = Awaited::barrier_object;
  BulkCopy bulk{};
  ElementFormat reduced_element = ElementFormat::u8;  // of a bulk reduction with no tensor map
  Combine combine = nullptr;
  MatrixProduct product{};
  TextureAccess texture{};

  std::uint32_t target = 0;  // of a branch; of a misuse or what is unsupported, in Program::faults
  Collective collective = Collective::sync;
  BarrierKind barrier = BarrierKind::wait;
  bool must_be_same_barrier = false;  // as for __syncthreads

  SourceLine source{};
  Instruction instruction{};
  bool is_needless = false;   // nothing reads its result
  bool is_auxiliary = false;  // added by the decoder; the card has no instruction for it
  bool is_piece = false;      // one of the accesses that together make up an instruction

  // An operation on 16 bits has no form, and one with too few operands is malformed PTX.
  void set_form(Form simple, std::size_t operands) {
    if (instruction.source_type.bytes >= 4 && in.size() == operands) form = simple;
  }

  bool ends_segment() const { return kind >= Kind::branch; }
  bool falls_through() const {
    return is_guarded || !ends_segment() || kind == Kind::call || kind == Kind::barrier ||
           kind == Kind::collective || kind == Kind::await;
  }
  bool is_access() const { return kind >= Kind::load && kind <= Kind::atomic; }
  unsigned access_bytes() const { return unsigned{element_bytes} * elements; }
};

inline constexpr std::uint32_t kParameterBytes = 32 << 10;

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

// A value that a kernel loads from its parameters. Each launch makes it a 64-bit constant.
struct Argument {
  std::uint32_t row = 0;
  std::uint32_t offset = 0;
  Type type{};
};

struct Function {
  std::string name{};  // as in the PTX
  bool is_kernel = false;
  bool has_body = false;
  std::uint32_t entry = 0;
  std::uint32_t end = 0;
  std::uint32_t rows = 0;
  std::uint32_t homes = 0;
  std::uint32_t local_bytes = 0;
  std::uint64_t most_threads = 0;
  std::array<std::uint32_t, 3> cluster_shape{};   // zeros unless the kernel fixes it
  std::vector<Parameter> parameters{};            // of a kernel
  std::vector<std::uint32_t> shared_variables{};  // that it or its callees use
  std::vector<std::uint32_t> callees{};
  std::vector<Argument> arguments{};
  std::vector<std::uint32_t> unset_homes{};      // that may be read before they are written
  std::vector<std::uint32_t> unset_registers{};  // those of them that the PTX names
  std::vector<std::uint32_t> temporaries{};      // the rows that the decoder added; sorted
  std::vector<std::uint32_t> guessed_masks{};    // the shuffles whose mask is from __activemask()
  bool reads_grid_workspace = false;
  // Of a kernel and its callees.
  bool communicates = false;  // has an ordered operation, or a fence beyond the block
  bool prints = false;
  bool uses_async_proxy = false;         // for a bulk copy or a wgmma product
  bool hands_over_copies = false;        // to a barrier object
  bool releases = false;                 // with a fence or an atomic
  bool has_system_scope = false;         // in a fence or an atomic
  bool can_be_undone = true;             // it neither uses the heap nor writes to a surface
  unsigned narrowest_global_store = 16;  // in bytes; an atomic counts as a store
  unsigned narrowest_shared_store = 16;
};

struct SharedVariable {
  enum class Kind : std::uint8_t {
    fixed,
    dynamic,   // an extern __shared__ array
    reserved,  // by the card, beside what the kernel asks for
  };

  std::string name;
  std::uint32_t bytes = 0;
  Kind kind = Kind::fixed;
};

// The launch gives this one's size. Each extern __shared__ array has addresses of its own, so that
// the checks can tell them apart, but they all lead here.
inline constexpr std::uint32_t kDynamicShared = 0;

// Cooperative groups keep their wide tiles' barriers here.
inline constexpr std::uint32_t kReservedShared = 1;

// A constant that each launch sets to an address in a packed shared variable.
struct SharedPlace {
  std::uint32_t row = 0;
  std::uint32_t variable = 0;
  std::uint64_t offset = 0;
};

struct FaultText {
  std::string message;
  bool is_misalignment = false;
};

struct Program {
  std::vector<Op> ops;
  std::vector<Function> functions;
  std::vector<Row> constants = std::vector<Row>(kLaunchRows);
  std::vector<SharedVariable> shared_variables{
      {"the dynamic shared memory", 0, SharedVariable::Kind::dynamic},
      {"the reserved shared memory", 1024, SharedVariable::Kind::reserved}};
  std::vector<std::string> files{""};
  std::vector<FaultText> faults;

  // Usually each shared variable has addresses far from all others. But a wgmma descriptor keeps
  // only 18 bits of an address, and an address in a cluster needs bits for the block. So in a
  // module with either, each launch packs its kernel's variables as a GPU does.
  bool packs_shared = false;
  std::vector<SharedPlace> shared_places;

  std::uint64_t fixed_shared_bytes(const Function& kernel) const {
    std::uint64_t bytes = 0;
    for (const std::uint32_t index : kernel.shared_variables)
      bytes += shared_variables[index].kind == SharedVariable::Kind::fixed
                   ? shared_variables[index].bytes
                   : 0;
    return bytes;
  }
};

}  // namespace warplab::sim
