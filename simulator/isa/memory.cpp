// Loads, stores, atomics and fences.
#include <algorithm>
#include <cmath>

#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

// The operands of a scalar or a vector access, as a list.
std::vector<ptx::Operand> elements_of(Emitter& e, std::size_t index) {
  const std::size_t count = std::size_t{1} << (e.which({"v1", "v2", "v4", "v8"}).value_or(0));
  const ptx::Operand& operand = e.operand(index);
  std::vector<ptx::Operand> elements = operand.items.empty() ? std::vector{operand} : operand.items;
  if (elements.size() != count) e.unsupported();
  return elements;
}

// The race checker takes both a block's scope and a cluster's to hold the whole cluster. NVIDIA's
// own libraries signal between the blocks of a cluster with a block's scope.
void decode_scope(Emitter& e, Op& op) {
  op.is_block_scope = e.which({"cta", "cluster"}).has_value();
  op.is_system_scope = e.has("sys");
  e.which({"gpu", "gl"});
}

// All that loads, stores and atomics share.
Op describe_access(Emitter& e, Kind kind, std::size_t address_index, Type type) {
  Op op = e.blank(kind);
  op.space = space_of(e);
  op.element_bytes = static_cast<u8>(type.bytes);
  e.which({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "weak"});
  e.has("nc");
  e.ignore_modifiers_starting("L1::");
  e.ignore_modifiers_starting("L2::");
  decode_scope(e, op);
  op.releases = e.which({"release", "acq_rel"}).has_value();
  op.acquires = e.which({"acquire", "acq_rel"}).has_value();
  if (kind == Kind::atomic) op.ordering = Ordering::implied;
  if (op.releases || op.acquires || e.has("relaxed")) op.ordering = Ordering::stated;
  if (e.has("volatile")) op.ordering = Ordering::is_volatile;
  op.is_ordered =
      op.ordering != Ordering::plain && (op.space == Space::global || op.space == Space::generic);

  ptx::Operand address = e.operand(address_index);
  if (address.kind != ptx::Operand::Kind::address) e.unsupported();
  op.immediate = std::exchange(address.value, 0);
  op.in.push_back(e.in(address, op.space == Space::shared ? kWord : kDoubleWord));
  op.has_wide_address = op.in[0].is_wide;
  return op;
}

// Arguments and results of calls live in registers, so an access to one is a move.
void load_from_rows(Emitter& e, RegisterRef row, u64 byte, Type type, RegisterRef to) {
  if (type.is_wide()) return e.move(to, {row.row, row.bank, true});
  if (type.bytes == 4 && !to.is_wide) return e.move(to, row);
  const Handler extract = lane_by_lane([](u32 word, u32 left, u32 right, u32 is_signed) {
    return is_signed != 0 ? s64{static_cast<s32>(word << left) >> right}
                          : s64{word << left >> right};
  });
  const u64 bits = u64{8} * type.bytes;
  e.move(to, e.computed(extract, kDoubleWord,
                        {row, e.constant(32 - bits - 8 * byte), e.constant(32 - bits),
                         e.constant(type.is_signed() ? 1 : 0)}));
}

void store_to_rows(Emitter& e, RegisterRef row, u64 byte, Type type, RegisterRef from) {
  if (type.bytes >= 4) return e.move({row.row, row.bank, type.is_wide()}, from);
  const Handler insert = lane_by_lane([](u32 word, u32 value, u32 shift, u32 mask) {
    return (word & ~(mask << shift)) | (value & mask) << shift;
  });
  e.compute(insert, row,
            {row, from, e.constant(8 * byte), e.constant((u64{1} << 8 * type.bytes) - 1)});
}

// Handles a parameter that is named, as opposed to one reached through a pointer.
bool decode_parameter(Emitter& e, bool is_load) {
  const ptx::Operand& address = e.operand(is_load ? 1 : 0);
  const std::optional<u32> in_kernel = e.kernel_parameter_offset(address.name);
  const std::optional<Emitter::RowSpan> rows = e.parameter_rows(address.name);
  if (!(in_kernel && is_load) && !rows) return false;
  const Type type = e.type();
  u64 offset = address.value;
  for (const ptx::Operand& element : elements_of(e, is_load ? 0 : 1)) {
    const u64 limit = rows ? u64{4} * rows->count : kParameterBytes - *in_kernel;
    if (offset >= limit || offset + type.bytes > limit || offset % type.bytes != 0) e.unsupported();
    if (!rows) {
      e.move(e.out(element, type), e.argument(static_cast<u32>(*in_kernel + offset), type));
    } else if (const RegisterRef row{rows->first.row + static_cast<u32>(offset / 4)}; is_load) {
      load_from_rows(e, row, offset % 4, type, e.out(element, type));
    } else {
      store_to_rows(e, row, offset % 4, type, e.in(element, type));
    }
    offset += type.bytes;
  }
  return true;
}

// st.async and red.async report their bytes to a barrier object.
void signal_if_async(Emitter& e, std::size_t barrier, unsigned bytes) {
  if (e.has("async") && e.has("mbarrier::complete_tx::bytes"))
    complete_bytes(e, address_in(e, barrier, Space::shared), e.constant(bytes));
}

float without_subnormal(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

Combine float_addition(Emitter& e, Type type) {
  if (type.is_wide()) {
    return [](u64 a, u64 b, u64) { return to_bits(from_bits<double>(a) + from_bits<double>(b)); };
  }
  if (space_of(e) == Space::shared) {
    return
        [](u64 a, u64 b, u64) -> u64 { return to_bits(from_bits<float>(a) + from_bits<float>(b)); };
  }
  // The adder for global memory flushes subnormal numbers.
  return [](u64 a, u64 b, u64) -> u64 {
    return to_bits(without_subnormal(without_subnormal(from_bits<float>(a)) +
                                     without_subnormal(from_bits<float>(b))));
  };
}

}  // namespace

Space space_of(Emitter& e) {
  if (e.which({"shared", "shared::cta", "shared::cluster"})) return Space::shared;
  if (e.which({"param", "param::entry", "param::func"})) return Space::parameter;
  constexpr std::array kSpaces{Space::global, Space::constant, Space::local, Space::generic};
  return kSpaces[e.which({"global", "const", "local"}).value_or(3)];
}

RegisterRef address_in(Emitter& e, std::size_t index, Space space) {
  ptx::Operand address = e.operand(index);
  if (address.kind != ptx::Operand::Kind::address) e.unsupported();
  const RegisterRef offset = e.constant(std::exchange(address.value, 0));
  if (space != Space::shared) {
    return e.computed(lanewise([](u64 a, u64 b) { return a + b; }), kDoubleWord,
                      {e.in(address, kDoubleWord), offset});
  }
  return e.computed(lanewise([](u32 a, u32 b) {
                      return Halves{a + b, 0};
                    }),
                    kDoubleWord, {e.in(address, kWord), offset});
}

Op& emit_piece(Emitter& e, Kind kind, Space space, RegisterRef address, unsigned element_bytes,
               const RegisterRefs& values) {
  Op& op = e.emit(kind);
  op.space = space;
  op.element_bytes = static_cast<u8>(element_bytes);
  op.elements = static_cast<u8>(values.size());
  op.has_wide_address = space != Space::shared;
  op.is_piece = true;
  op.in = {op.has_wide_address ? address : address.low()};
  RegisterRefs& operands = kind == Kind::load ? op.out : op.in;
  operands.insert(operands.end(), values.begin(), values.end());
  return op;
}

void require_multiple(Emitter& e, RegisterRef value, unsigned bytes, const std::string& what) {
  e.fault_if(e.computed(lanewise([](u32 a, Literal mask) { return u32{(a & mask) != 0}; }),
                        kPredicate, {value.low(), e.constant(bytes - 1)}),
             {"makes this call, but " + what + " is not a multiple of " + std::to_string(bytes) +
                  ". Pad or align the array so that it is.",
              true});
}

Combine combine_of(Emitter& e, Type type) {
  if (type.is_float() && e.has("add")) return float_addition(e, type);
  if (e.has("exch")) return [](u64, u64 b, u64) { return b; };
  if (type.is_float()) e.unsupported();
  if (e.has("add")) return [](u64 a, u64 b, u64) { return a + b; };
  if (e.has("and")) return [](u64 a, u64 b, u64) { return a & b; };
  if (e.has("or")) return [](u64 a, u64 b, u64) { return a | b; };
  if (e.has("xor")) return [](u64 a, u64 b, u64) { return a ^ b; };
  if (e.has("inc")) return [](u64 a, u64 b, u64) { return a >= b ? 0 : a + 1; };
  if (e.has("dec")) return [](u64 a, u64 b, u64) { return a == 0 || a > b ? b : a - 1; };
  const Combine combine = by_integer(type, [&]<class T>(T) -> Combine {
    if (e.has("cas")) return [](u64 a, u64 b, u64 c) { return T(a) == T(b) ? c : a; };
    if (e.has("min")) return [](u64 a, u64 b, u64) { return T(a) < T(b) ? a : b; };
    if (e.has("max")) return [](u64 a, u64 b, u64) { return T(a) < T(b) ? b : a; };
    return nullptr;
  });
  if (combine == nullptr) e.unsupported();
  return combine;
}

void decode_load_or_store(Emitter& e) {
  const bool is_load = e.opcode() != Opcode::st;
  if (space_of(e) == Space::parameter && decode_parameter(e, is_load)) return;
  const Type type = e.type();
  Op op = describe_access(e, is_load ? Kind::load : Kind::store, is_load ? 1 : 0, type);
  const std::vector<ptx::Operand> elements = elements_of(e, is_load ? 0 : 1);
  if (elements.size() == 8 && type.bytes != 4) e.unsupported();
  op.elements = static_cast<u8>(elements.size());
  RegisterRefs values;
  for (const ptx::Operand& element : elements)
    values.push_back(is_load ? e.out(element, type) : e.in(element, type));
  for (const RegisterRef& value : values)
    (is_load ? op.out : op.in).push_back(type.is_wide() ? value : value.low());
  e.ops().push_back(op);
  if (!is_load) signal_if_async(e, 2, op.access_bytes());
  // The load itself extends a value only to 32 bits, and only with zeros.
  for (const RegisterRef& value : values) {
    if (is_load && (type.is_signed() || value.is_wide)) fill_register(e, type, value);
  }
}

void decode_atomic(Emitter& e) {
  Type type;
  const Combine of_small_floats = small_float_combine(e, type);
  if (of_small_floats == nullptr) type = e.type();
  const bool returns_old = e.opcode() == Opcode::atom;
  const std::size_t address = returns_old ? 1 : 0;
  Op op = describe_access(e, Kind::atomic, address, type);
  op.is_compare_and_swap = e.has("cas");
  op.is_exchange = e.has("exch");
  op.sets_bits = e.which({"and", "or"}).has_value();
  op.commutes = !type.is_float() && e.which({"add", "and", "or", "xor", "min", "max"});
  op.combine = of_small_floats != nullptr ? of_small_floats : combine_of(e, type);
  for (const ptx::Operand& element : elements_of(e, address + 1))
    op.in.push_back(e.in(element, type));
  op.elements = static_cast<u8>(op.in.size() - 1);
  if (op.elements > 1 && (!type.is_float() || type.is_wide() || op.is_exchange)) e.unsupported();
  if (op.is_compare_and_swap) op.in.push_back(e.in(address + 2, type));
  if (returns_old && e.operand(0).name != "_") {
    for (const ptx::Operand& element : elements_of(e, 0)) op.out.push_back(e.out(element, type));
  }
  e.ops().push_back(op);
  signal_if_async(e, 2, type.bytes);
}

void decode_fence(Emitter& e) {
  if (e.has("proxy")) {
    if (e.which({"async", "async::generic"})) emit_async_step(e, Async::proxy_fence);
    return decode_hint(e);
  }
  e.has("mbarrier_init");
  e.ignore_modifiers_starting("sync_restrict::");
  const auto only = e.which({"acquire", "release"});
  e.which({"sc", "acq_rel"});
  Op& op = e.emit(Kind::fence);
  decode_scope(e, op);
  op.acquires = only != 1;
  op.releases = only != 0;
}

void decode_cache_policy(Emitter& e) {
  decode_hint(e);
  e.move(e.out(0, kDoubleWord), e.constant(0));
}

// Launches run one after another, so the wait only marks its place, for the check of races.
void decode_launch_dependency(Emitter& e) {
  if (e.which({"launch_dependents", "wait"}) != 1) return;
  e.move(e.temporary(kDoubleWord), e.constant(0));
  e.ops().back().awaits_earlier_launch = true;
}

// A hint changes no result.
void decode_hint(Emitter& e) { e.ignore_modifiers_starting(""); }

}  // namespace warplab::sim
