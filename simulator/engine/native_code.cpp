// From a native run's nodes to x86 code, with AVX2's 8 lanes or AVX-512's 16. The code is one loop
// over the warps, from the last down.
#include <algorithm>
#include <cstddef>

#include "simulator/engine/native_run.hpp"
#include "simulator/isa/vectorised.hpp"

#ifdef WARPLAB_HAS_XBYAK
#include <xbyak/xbyak.h>
#endif

namespace warplab::sim {
namespace {

using Does = Node::Does;

bool has_avx512() { return host_vectors() == Vectors::avx512; }
unsigned vector_registers() { return has_avx512() ? 32 : 16; }

constexpr unsigned kUnused = ~0U;

// A vector register for each node that an output needs. None if there are too few.
std::optional<std::vector<unsigned>> assign_registers(const NativeRun& run) {
  const std::size_t count = run.nodes.size();
  std::vector<std::size_t> last_use(count);  // 0: never
  for (const NativeRun::Output& output : run.outputs) last_use[output.node] = count;
  for (std::size_t id = count; id-- > 0;) {
    for (const Node::Id from : run.nodes[id].from) {
      if (from != Node::kNone && last_use[id] != 0) last_use[from] = std::max(last_use[from], id);
    }
  }
  std::vector<unsigned> registers(count, kUnused);
  Mask free = ~Mask{0} >> (32 - vector_registers());
  for (std::size_t id = 0; id < count; ++id) {
    if (last_use[id] == 0) continue;
    const Node& node = run.nodes[id];
    Mask ending = 0;
    for (const Node::Id from : node.from) {
      if (from != Node::kNone && last_use[from] == id) ending |= lane_bit(registers[from]);
    }
    // An FMA overwrites its third input, or a copy of it that must not replace the other two.
    const bool is_fma = node.does == Does::float_fma;
    const Mask choices = !is_fma                        ? free | ending
                         : last_use[node.from[2]] == id ? lane_bit(registers[node.from[2]])
                                                        : free;
    if (choices == 0) return std::nullopt;
    registers[id] = first_lane(choices);
    free = (free | ending) & ~lane_bit(registers[id]);
  }
  return registers;
}

}  // namespace

#ifdef WARPLAB_HAS_XBYAK

bool can_make_native_code() { return host_vectors() != Vectors::baseline; }

// rdi points at the arguments and rdx at the literals, and rsi is the offset in the registers'
// rows.
class NativeCode : Xbyak::CodeGenerator {
 public:
  NativeCode(const NativeRun& run, unsigned contiguous)
      : CodeGenerator(kBytesBesideNodes + kMostBytesOfNode * run.nodes.size(),
                      Xbyak::DontSetProtectRWE),
        run_(run),
        contiguous_(contiguous),
        registers_(*assign_registers(run)) {
    for (const unsigned number : registers_) {
      if (number != kUnused) registers_per_copy_ = std::max(registers_per_copy_, number + 1);
    }
    // Several vectors side by side hide each other's latency.
    copies_ = std::min<unsigned>(std::bit_floor(vector_registers() / registers_per_copy_),
                                 sizeof(Row) / vector_bytes_);
    generate();
    if (setProtectModeRE(false)) function_ = getCode<NativeRun::Function>();
  }

  NativeRun::Function function() const { return function_; }

 private:
  static constexpr std::size_t kBytesBesideNodes = 2048;
  static constexpr std::size_t kMostBytesOfNode = 96;
  static constexpr unsigned kHalfRowBytes = sizeof(Row) / 2;

  void generate() {
    Xbyak::Label literals;
    Xbyak::Label next_rows;
    lea(rdx, ptr[rip + literals]);
    for (const Xbyak::Reg64& saved : {rbx, rbp, r14, r15}) push(saved);
    mov(rsi, ptr[rdi + offsetof(NativeArguments, end_offset)]);

    L(next_rows);
    sub(rsi, bytes_at_once());
    for (unsigned address = 0; address < run_.addresses.size(); ++address) point_at_data(address);
    for (std::size_t id = 0; id < run_.nodes.size(); ++id) {
      if (registers_[id] != kUnused) compute(id);
    }
    // Last, since an output's rows may be an input's.
    for (std::size_t i = 0; i < run_.outputs.size(); ++i) {
      mov(rax, ptr[rdi + offsetof(NativeArguments, outputs) + i * sizeof(void*)]);
      add(rax, rsi);
      for (std::size_t copy = 0; copy < copies_; ++copy)
        vmovups(ptr[rax + copy * vector_bytes_], vector_of(run_.outputs[i].node, copy));
    }
    cmp(rsi, ptr[rdi + offsetof(NativeArguments, first_offset)]);
    jne(next_rows, T_NEAR);

    for (const Xbyak::Reg64& saved : {r15, r14, rbp, rbx}) pop(saved);
    vzeroupper();
    ret();
    L(literals);
    for (const Node& node : run_.nodes) dd(node.value);
  }

  unsigned bytes_at_once() const { return copies_ * vector_bytes_; }

  // The copies share a literal.
  Xbyak::Ymm vector_of(std::size_t id, std::size_t copy) const {
    const auto number = static_cast<int>(
        registers_[id] + (run_.nodes[id].does == Does::literal ? 0 : copy * registers_per_copy_));
    return has_avx512() ? Xbyak::Ymm(number, Xbyak::Operand::ZMM, 512) : Xbyak::Ymm(number);
  }

  // Where an address's data is, for the lower or the upper half of a warp.
  Xbyak::Reg64 pointer_of(std::size_t address, std::size_t half) const {
    return std::array{r8, r9, r10, r11, rbx, rbp, r14, r15}.at(2 * address + half);
  }

  void point_at_data(unsigned address) {
    using Address = NativeArguments::Address;
    const std::size_t at = offsetof(NativeArguments, addresses) + address * sizeof(Address);
    mov(rax, rsi);
    shr(eax, std::countr_zero(kHalfRowBytes));
    shl(eax, std::countr_zero(sizeof(std::int64_t)));
    add(rax, ptr[rdi + at + offsetof(Address, starts)]);
    for (std::size_t half = 0; half * kHalfRowBytes < bytes_at_once(); ++half) {
      mov(pointer_of(address, half), ptr[rax + half * sizeof(std::int64_t)]);
      add(pointer_of(address, half), ptr[rdi + at + offsetof(Address, data)]);
    }
    if (bytes_at_once() >= kHalfRowBytes || !has_lane(contiguous_, address)) return;
    mov(rax, rsi);
    and_(eax, vector_bytes_);  // which vector of the half warp
    add(pointer_of(address, 0), rax);
  }

  void compute(std::size_t id) {
    const Node& node = run_.nodes[id];
    if (node.does == Does::literal)
      return vbroadcastss(vector_of(id, 0), ptr[rdx + id * sizeof node.value]);
    if (node.does == Does::input) {
      using Input = NativeArguments::Input;
      const std::size_t at = offsetof(NativeArguments, inputs) + node.index * sizeof(Input);
      mov(rax, rsi);
      and_(rax, ptr[rdi + at + offsetof(Input, offset_mask)]);
      add(rax, ptr[rdi + at + offsetof(Input, rows)]);
    }
    // The first copy goes last: its result may take the register of a literal that all of them
    // read.
    for (std::size_t copy = copies_; copy-- > 0;) {
      const std::size_t offset = copy * vector_bytes_;
      if (node.does == Does::input) {
        vmovups(vector_of(id, copy), ptr[rax + offset]);
      } else if (node.does == Does::load) {
        const Xbyak::RegExp first = pointer_of(node.index, offset / kHalfRowBytes) +
                                    static_cast<std::size_t>(static_cast<std::int32_t>(node.value));
        has_lane(contiguous_, node.index)
            ? vmovups(vector_of(id, copy), ptr[first + offset % kHalfRowBytes])
            : vbroadcastss(vector_of(id, copy), ptr[first]);
      } else {
        calculate(node, vector_of(id, copy), copy);
      }
    }
  }

  void calculate(const Node& node, const Xbyak::Ymm& to, std::size_t copy) {
    const Xbyak::Ymm a = vector_of(node.from[0], copy);
    const Xbyak::Ymm b = vector_of(node.from[1], copy);
    switch (node.does) {
      case Does::add:
        return vpaddd(to, a, b);
      case Does::subtract:
        return vpsubd(to, a, b);
      case Does::multiply:
        return vpmulld(to, a, b);
      case Does::and_:
        return vandps(to, a, b);
      case Does::or_:
        return vorps(to, a, b);
      case Does::xor_:
        return vxorps(to, a, b);
      case Does::shift_left:
        return vpsllvd(to, a, b);
      case Does::shift_right:
        return vpsrlvd(to, a, b);
      case Does::shift_right_signed:
        return vpsravd(to, a, b);
      case Does::rotate_left:
        return vprolvd(to, a, b);
      case Does::min:
        return vpminud(to, a, b);
      case Does::max:
        return vpmaxud(to, a, b);
      case Does::min_signed:
        return vpminsd(to, a, b);
      case Does::max_signed:
        return vpmaxsd(to, a, b);
      case Does::float_add:
        return vaddps(to, a, b);
      case Does::float_subtract:
        return vsubps(to, a, b);
      case Does::float_multiply:
        return vmulps(to, a, b);
      case Does::float_fma:
        if (const Xbyak::Ymm c = vector_of(node.from[2], copy); c != to) vmovaps(to, c);
        return vfmadd231ps(to, a, b);
      default:
        return compare(node.does == Does::equal, to, a, b);
    }
  }

  void compare(bool is_equality, const Xbyak::Ymm& to, const Xbyak::Ymm& a, const Xbyak::Ymm& b) {
    if (!has_avx512()) return is_equality ? vpcmpeqd(to, a, b) : vpcmpgtd(to, a, b);
    is_equality ? vpcmpeqd(k1, a, b) : vpcmpgtd(k1, a, b);
    vpmovm2d(to, k1);
  }

  const NativeRun& run_;
  const unsigned contiguous_;
  const unsigned vector_bytes_ = has_avx512() ? 64 : 32;
  std::vector<unsigned> registers_;  // by node, for the first copy
  unsigned registers_per_copy_ = 1;
  unsigned copies_ = 1;
  NativeRun::Function function_ = nullptr;
};

#else

bool can_make_native_code() { return false; }

class NativeCode {
 public:
  NativeCode(const NativeRun& /*run*/, unsigned /*contiguous*/) {}
  static NativeRun::Function function() { return nullptr; }
};

#endif

bool fits_in_registers(const NativeRun& run) { return assign_registers(run).has_value(); }

CompiledRun::CompiledRun(NativeRun run)
    : run_(std::move(run)), variants_(std::size_t{1} << run_.addresses.size()) {}

CompiledRun::~CompiledRun() = default;

NativeRun::Function CompiledRun::make(unsigned contiguous) const {
  const std::lock_guard lock(mutex_);
  Variant& variant = variants_[contiguous];
  if (!variant.code) {
    variant.code = std::make_unique<NativeCode>(run_, contiguous);
    variant.function = variant.code->function();
    variant.is_made.store(true, std::memory_order_release);
  }
  return variant.function;
}

}  // namespace warplab::sim
