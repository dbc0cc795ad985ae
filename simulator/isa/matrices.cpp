// wmma, mma, wgmma and ldmatrix. The loads and stores of wmma and ldmatrix become plain ones, which
// are checked and counted like any other.
#include <cstdio>

#include "simulator/isa/by_type.hpp"
#include "simulator/isa/tensor_core.hpp"

namespace warplab::sim {
namespace {

using Role = Fragment::Role;

// In the order of MatrixElement.
constexpr std::array<std::string_view, 8> kElementNames{"s8",   "u8",  "f16", "bf16",
                                                        "tf32", "f32", "s32", "f64"};

std::vector<MatrixElement> elements_named(Emitter& e) {
  std::vector<MatrixElement> elements;
  for (const std::string& modifier : e.modifiers()) {
    const auto* name = std::ranges::find(kElementNames, modifier);
    if (name == kElementNames.end()) continue;
    e.ignore_modifiers_starting(modifier);
    elements.push_back(static_cast<MatrixElement>(name - kElementNames.begin()));
  }
  return elements;
}

Fragment fragment_of(Emitter& e, Role role, MatrixElement element) {
  for (const std::string& modifier : e.modifiers()) {
    u8 m = 0;
    u8 n = 0;
    u8 k = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the shape is checked below
    if (std::sscanf(modifier.c_str(), "m%hhun%hhuk%hhu", &m, &n, &k) != 3) continue;
    const Fragment fragment{role, element, role == Role::right ? k : m, role == Role::left ? k : n};
    const bool is_tiled =
        m % 8 == 0 && n % 8 == 0 && (role == Role::sums || k % (4 * fragment.in_register()) == 0);
    if (is_tiled && std::max({m, n, k}) <= 32 && fragment.registers() > 0 && e.has(modifier))
      return fragment;
  }
  e.unsupported();
}

Type register_type(const Fragment& fragment) {
  return fragment.element_bytes() == 8 ? kDoubleWord : kWord;
}

// wmma gives some fragments twice, so the list may be longer.
std::vector<ptx::Operand> registers_named(Emitter& e, std::size_t index, std::size_t fewest) {
  const ptx::Operand& operand = e.operand(index);
  std::vector<ptx::Operand> items = operand.items.empty() ? std::vector{operand} : operand.items;
  if (items.size() < fewest) e.unsupported();
  return items;
}

void meet_as_whole_warp(Emitter& e) {
  if (!e.has("sync")) e.unsupported();
  e.has("aligned");
  e.emit(Kind::collective).in = {e.constant(kAllLanes)};
  const Handler is_partial = [](const Op& /*op*/, const Issue& issue, Register* out) {
    *out = {out->rows, ~0U};
    for (unsigned warp = issue.first_warp; warp <= issue.last_warp; ++warp)
      out->rows[warp].fill(issue.masks[warp] != kAllLanes ? 1 : 0);
  };
  e.fault_if(
      e.computed(is_partial, kPredicate, {}),
      {"makes this matrix call without the rest of its warp. All 32 lanes must make it "
       "together: make blocks whole warps, and move the call out of any branch that splits one."});
}

// Lane i gets word_of(the first input's row, i, the second input).
template <u32 (*kWordOf)(const Row&, unsigned, u32)>
void across_lanes(const Op& op, const Issue& issue, Register* out) {
  const Register in = *issue.banks.find(op.sources[0]);
  const u32 literal = issue.banks.find(op.sources[1])->rows[0][0];
  for (unsigned warp = issue.first_warp & in.varies; warp <= (issue.last_warp & in.varies);
       ++warp) {
    const Row from = in.rows[warp];
    for (unsigned lane = 0; lane < kLanes; ++lane)
      out->rows[warp][lane] = kWordOf(from, lane, literal);
  }
  *out = {out->rows, in.varies};
}

template <u32 (*kWordOf)(const Row&, unsigned, u32)>
RegisterRef exchanged(Emitter& e, RegisterRef words, u32 literal) {
  const RegisterRef result = e.temporary(kWord);
  e.compute(across_lanes<kWordOf>, result, {words, e.constant(literal)}).masking =
      Masking::moves_bits;
  return result;
}

// Of a tile of 8 x 8 halves, in which each lane has two neighbours of a row.
u32 transposed_word(const Row& tile, unsigned lane, u32 /*unused*/) {
  const unsigned holder = lane % 4 * 8 + lane / 8;
  const unsigned shift = lane / 4 % 2 * 16;
  return (tile[holder] >> shift & 0xffff) | tile[holder + 4] >> shift << 16;
}

RegisterRef transposed(Emitter& e, RegisterRef tile) {
  return exchanged<transposed_word>(e, tile, 0);
}

u32 row_of_tile(const Row& rows, unsigned lane, u32 tile) { return rows[8 * tile + lane / 4]; }

void move_tile(Emitter& e, Kind kind, Space space, RegisterRef address, const ptx::Operand& value,
               bool transposes) {
  if (kind == Kind::store) {
    const RegisterRef word = e.in(value, kWord);
    emit_piece(e, kind, space, address, 4, {transposes ? transposed(e, word) : word});
    return;
  }
  const RegisterRef word = transposes ? e.temporary(kWord) : e.out(value, kWord);
  emit_piece(e, kind, space, address, 4, {word});
  if (transposes) e.move(e.out(value, kWord), transposed(e, word));
}

// The addresses of one wmma.load or wmma.store.
class MatrixInMemory {
 public:
  MatrixInMemory(Emitter& e, const Fragment& fragment, std::size_t address_operand, Space space)
      : e_(e), bytes_(fragment.element_bytes()), is_by_rows_(e.which({"row", "col"}) == 0) {
    const RegisterRef length = e.operand_count() > 2
                                   ? e.in(2, kWord)
                                   : e.constant(is_by_rows_ ? fragment.columns : fragment.rows);
    stride_ = e.computed(lanewise([](u32 a, Literal b) { return a * b; }), kWord,
                         {length, e.constant(bytes_)});
    const RegisterRef start = address_in(e, address_operand, space);
    // The guide asks for 32 bytes, but NVIDIA's own sample steps through 8-bit matrices by 16.
    require_multiple(e, start, bytes_ == 1 ? 16 : 32, "the matrix's address");
    require_multiple(e, stride_, 16,
                     "the distance between the matrix's rows or columns, in bytes,");
    runs_along_memory = is_by_rows_ != (fragment.role == Role::right);
    // A tile of halves is read as it lies, and transposed afterwards.
    const auto step = [&](Position to) {
      return offset_of(bytes_ == 2 && !runs_along_memory ? Position{to.column, to.row} : to);
    };
    of_lane_ = e.computed(lanewise([](u64 base, u32 lane, u32 of_group, u32 of_member) {
                            return base + u64{lane / 4} * of_group + u64{lane % 4} * of_member;
                          }),
                          kDoubleWord,
                          {start, *read_special_register(e, "%laneid"),
                           step(fragment.position(4, 0)), step(fragment.position(1, 0))});
  }

  // Of each lane's element that corresponds to lane 0's at that position.
  RegisterRef address_of(Position first) const {
    return e_.computed(lanewise([](u64 a, u32 b) { return a + b; }), kDoubleWord,
                       {of_lane_, offset_of(first)});
  }

  bool runs_along_memory = false;  // the neighbouring elements of a lane

 private:
  RegisterRef offset_of(Position at) const {
    return e_.computed(
        lanewise([](u32 stride, Literal lines, Literal bytes) { return stride * lines + bytes; }),
        kWord,
        {stride_, e_.constant(is_by_rows_ ? at.row : at.column),
         e_.constant(u64{bytes_} * (is_by_rows_ ? at.column : at.row))});
  }

  Emitter& e_;
  unsigned bytes_;
  bool is_by_rows_;
  RegisterRef stride_;
  RegisterRef of_lane_;
};

void gather_bytes(Emitter& e, const MatrixInMemory& matrix, const Fragment& fragment, Space space,
                  unsigned first, RegisterRef to) {
  std::array<RegisterRef, 4> bytes;
  for (unsigned i = 0; i < bytes.size(); ++i) {
    bytes[i] = e.temporary(kWord);
    emit_piece(e, Kind::load, space, matrix.address_of(fragment.position(0, first + i)), 1,
               {bytes[i]});
  }
  e.compute(lanewise([](u32 a, u32 b, u32 c, u32 d) { return a | b << 8 | c << 16 | d << 24; }), to,
            {bytes[0], bytes[1], bytes[2], bytes[3]})
      .masking = Masking::moves_bits;
}

void move_fragment(Emitter& e, Kind kind) {
  const auto role = e.which({"a", "b", "c", "d"});
  const std::vector<MatrixElement> elements = elements_named(e);
  if (!role || elements.size() != 1) e.unsupported();
  const Fragment fragment =
      fragment_of(e, static_cast<Role>(std::min<std::size_t>(*role, 2)), elements[0]);
  const bool is_load = kind == Kind::load;
  const std::vector<ptx::Operand> values =
      registers_named(e, is_load ? 0 : 1, fragment.registers());
  const Space space = space_of(e);
  const Type type = register_type(fragment);
  meet_as_whole_warp(e);
  const MatrixInMemory matrix(e, fragment, is_load ? 1 : 0, space);
  const unsigned at_once =
      fragment.role == Role::sums && fragment.in_register() == 1 && matrix.runs_along_memory ? 2
                                                                                             : 1;
  for (unsigned i = 0; i < fragment.registers(); i += at_once) {
    const unsigned first = i * fragment.in_register();
    if (fragment.element_bytes() == 1 && !matrix.runs_along_memory) {
      gather_bytes(e, matrix, fragment, space, first, e.out(values[i], kWord));
      continue;
    }
    const RegisterRef address = matrix.address_of(fragment.position(0, first));
    if (fragment.element_bytes() == 2) {
      move_tile(e, kind, space, address, values[i], !matrix.runs_along_memory);
      continue;
    }
    RegisterRefs refs;
    for (unsigned j = i; j < i + at_once; ++j)
      refs.push_back(is_load ? e.out(values[j], type) : e.in(values[j], type));
    emit_piece(e, kind, space, address, type.bytes, refs);
  }
  for (std::size_t i = fragment.registers(); is_load && i < values.size(); ++i)
    e.move(e.out(values[i], type), e.in(values[i - fragment.registers()], type));
  // Programs read what another lane has stored without a __syncwarp, and NVIDIA's samples do too.
  if (!is_load) e.emit(Kind::collective).in = {e.constant(kAllLanes)};
}

// Each warp's part of a wgmma product: 16 of its 64 rows.
MatrixProduct warpgroup_product_of(Emitter& e) {
  const std::vector<MatrixElement> types = elements_named(e);
  u16 n = 0;
  u16 k = 0;
  for (const std::string& modifier : e.modifiers()) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the shape is checked below
    if (std::sscanf(modifier.c_str(), "m64n%huk%hu", &n, &k) == 2) e.has(modifier);
  }
  if (types.size() != 3 || n == 0 || n > 256 || n % 8 != 0) e.unsupported();
  const Fragment sums{Role::sums, types[0], 16, n};
  const MatrixProduct product{{Role::left, types[1], 16, k},
                              {Role::right, types[2], k, n},
                              sums,
                              sums,
                              types[0] == MatrixElement::s32 && e.has("satfinite"),
                              static_cast<u8>(k)};
  if (k * product.left.element_bytes() != kWarpgroupRowBytes ||
      k * product.right.element_bytes() != kWarpgroupRowBytes)
    e.unsupported();
  return product;
}

// The operands are the sums, a, b, whether to add, the signs of a and b, and their transpositions.
void decode_warpgroup_product(Emitter& e) {
  MatrixProduct product = warpgroup_product_of(e);
  product.has_left_in_registers = !e.operand(1).items.empty();
  const auto literal = [&](std::size_t index) {
    return index < e.operand_count() ? static_cast<s64>(e.operand(index).value) : 0;
  };
  product.is_negated = literal(4) * literal(5) < 0;
  product.is_left_transposed = !product.has_left_in_registers && literal(6) != 0;
  product.is_right_transposed = literal(product.has_left_in_registers ? 6 : 7) != 0;

  Op op = e.blank(Kind::collective);
  op.collective = Collective::warpgroup_product;
  op.queue = AsyncQueue::products;
  op.product = product;
  op.in = {e.in(2, kDoubleWord), e.in(3, kPredicate)};
  for (const ptx::Operand& left :
       registers_named(e, 1, product.has_left_in_registers ? product.left.registers() : 1))
    op.in.push_back(e.in(left, product.has_left_in_registers ? kWord : kDoubleWord));
  const std::vector<ptx::Operand> sums = registers_named(e, 0, product.result.registers());
  if (sums.size() != product.result.registers()) e.unsupported();
  for (const ptx::Operand& sum : sums) op.out.push_back(e.out(sum, kWord));
  op.in.insert(op.in.end(), op.out.begin(), op.out.end());
  e.emit(Kind::await).awaited = Awaited::warpgroup;
  e.ops().push_back(op);
}

}  // namespace

void decode_warpgroup_matrix(Emitter& e) {
  if (!e.has("sync") || !e.has("aligned")) e.unsupported();
  if (e.has("mma_async")) return decode_warpgroup_product(e);
  if (e.has("commit_group")) {
    emit_async_step(e, Async::commit, AsyncQueue::products);
  } else if (e.has("wait_group")) {
    emit_async_step(e, Async::wait, AsyncQueue::products, e.operand(0).value);
  } else if (!e.has("fence")) {
    e.unsupported();
  }
  meet_as_whole_warp(e);
}

void decode_matrix_product(Emitter& e) {
  std::vector<MatrixElement> types = elements_named(e);
  if (types.size() == 2) types.insert(types.begin() + 1, 2, MatrixElement::f16);
  if (types.size() != 4) e.unsupported();
  e.ignore_modifiers_starting("row");
  e.ignore_modifiers_starting("col");
  e.has("rn");
  MatrixProduct product{fragment_of(e, Role::left, types[1]), fragment_of(e, Role::right, types[2]),
                        fragment_of(e, Role::sums, types[3]), fragment_of(e, Role::sums, types[0]),
                        types[0] == MatrixElement::s32 && e.has("satfinite")};
  product.depth_at_once =
      e.opcode() == Opcode::wmma && types[1] == MatrixElement::tf32 ? 4 : product.left.columns;
  meet_as_whole_warp(e);
  Op op = e.blank(Kind::collective);
  op.collective = Collective::matrix_product;
  op.execute = multiply_matrices;
  op.product = product;
  std::size_t operand = 0;
  for (const Fragment& fragment : {product.result, product.left, product.right, product.addend}) {
    const std::vector<ptx::Operand> values = registers_named(e, operand, fragment.registers());
    for (unsigned i = 0; i < fragment.registers(); ++i) {
      operand == 0 ? op.out.push_back(e.out(values[i], register_type(fragment)))
                   : op.in.push_back(e.in(values[i], register_type(fragment)));
    }
    ++operand;
  }
  e.ops().push_back(op);
}

void decode_warp_matrix(Emitter& e) {
  if (e.has("mma")) return decode_matrix_product(e);
  move_fragment(e, e.which({"load", "store"}) == 0 ? Kind::load : Kind::store);
}

// Eight lanes give the addresses of a tile's rows.
void decode_tiles(Emitter& e) {
  const bool is_load = e.opcode() == Opcode::ldmatrix;
  const auto count = e.which({"x1", "x2", "x4"});
  if (!count || !e.has("m8n8") || !e.has("b16")) e.unsupported();
  const std::vector<ptx::Operand> tiles = registers_named(e, is_load ? 0 : 1, 1U << *count);
  // A generic address has the shared one as its low half.
  space_of(e);
  meet_as_whole_warp(e);
  const RegisterRef rows = address_in(e, is_load ? 1 : 0, Space::shared).low();
  RegisterRefs starts;
  for (u32 tile = 0; tile < 1U << *count; ++tile)
    starts.push_back(exchanged<row_of_tile>(e, rows, tile));
  RegisterRef all = starts[0];
  for (std::size_t i = 1; i < starts.size(); ++i)
    all = e.computed(lanewise([](u32 a, u32 b) { return a | b; }), kWord, {all, starts[i]});
  require_multiple(e, all, 16, "the address of a tile's row");
  const RegisterRef lane = *read_special_register(e, "%laneid");
  for (std::size_t tile = 0; tile < starts.size(); ++tile) {
    const RegisterRef address = e.computed(
        lanewise([](u32 row, u32 own) { return row + own % 4 * 4; }), kWord, {starts[tile], lane});
    move_tile(e, is_load ? Kind::load : Kind::store, Space::shared, address, tiles[tile],
              e.has("trans"));
  }
}

void decode_transposition(Emitter& e) {
  if (!e.has("m8n8") || !e.has("trans") || !e.has("b16")) e.unsupported();
  meet_as_whole_warp(e);
  e.move(e.out(0, kWord), transposed(e, e.in(1, kWord)));
}

}  // namespace warplab::sim
