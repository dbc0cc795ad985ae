#include "simulator/checks/taints.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

std::uint32_t home_of(const Step& step, RegisterRef ref) {
  return ref.bank == Bank::frame ? first_transfer + kTransferRows + step.frame.first_home + ref.home
                                 : ref.home;
}

template <class Visit>
void for_each_half(RegisterRef ref, const Visit& visit) {
  visit(ref.low(), 0U);
  if (ref.is_wide) visit(ref.high(), 32U);
}

// Whether any bit of the result may depend on any bit of an input.
bool mixes_bits(const Op& op) {
  const Instruction& instruction = op.instruction;
  const Work work = row_of(instruction.opcode).work;
  if (op.form == Form::copy || op.masking != Masking::none) return false;
  return instruction.type.is_float() || instruction.source_type.is_float() ||
         work == Work::quotient || (work == Work::special && instruction.opcode != Opcode::brev) ||
         instruction.opcode == Opcode::setp;
}

}  // namespace

const Taints::Taint* Taints::find(const Step& step, RegisterRef half) const {
  if (half.bank == Bank::constants) return nullptr;
  const auto found = by_home_.find(home_of(step, half));
  return found == by_home_.end() ? nullptr : &found->second;
}

Mask Taints::lanes(const Step& step, RegisterRef ref) const {
  Mask all = 0;
  for_each_half(ref, [&](RegisterRef half, unsigned /*shift*/) {
    if (const Taint* taint = find(step, half)) all |= taint->lanes;
  });
  return all;
}

std::uint64_t Taints::bits(const Step& step, RegisterRef ref, unsigned lane) const {
  std::uint64_t all = 0;
  for_each_half(ref, [&](RegisterRef half, unsigned shift) {
    const Taint* taint = find(step, half);
    if (taint != nullptr && has_lane(taint->lanes, lane))
      all |= std::uint64_t{taint->bits[lane]} << shift;
  });
  return !ref.is_wide && all == ~0U ? kWhole : all;
}

Origin Taints::origin(const Step& step, RegisterRef ref, unsigned lane) const {
  return find(step, has_lane(lanes(step, ref.low()), lane) ? ref.low() : ref.high())->origins[lane];
}

void Taints::set(const Step& step, RegisterRef ref, unsigned lane, const Origin& origin,
                 std::uint64_t bits) {
  for_each_half(ref, [&](RegisterRef half, unsigned shift) {
    const auto own = static_cast<std::uint32_t>(bits >> shift);
    if (own == 0) return;
    step.warp->batch->watched_warps |= lane_bit(step.warp->in_batch());
    Taint& taint = by_home_[home_of(step, half)];
    taint.lanes |= lane_bit(lane);
    taint.bits[lane] = own;
    taint.origins[lane] = origin;
  });
}

void Taints::clear(const Step& step, RegisterRef ref, Mask lanes) {
  if (is_empty()) return;
  for_each_half(ref, [&](RegisterRef half, unsigned /*shift*/) {
    const auto found = by_home_.find(home_of(step, half));
    if (found != by_home_.end() && (found->second.lanes &= ~lanes) == 0) by_home_.erase(found);
  });
  if (is_empty()) step.warp->batch->watched_warps &= ~lane_bit(step.warp->in_batch());
}

void Taints::clear_outputs(const Step& step, Mask lanes) {
  for (const RegisterRef& ref : step.op->out) clear(step, ref, lanes);
}

// The compiler loads ahead of a test such as `t < n && tile[t] > 0`, and then discards the value.
Mask Taints::lanes_that_matter(const Step& step, std::size_t input) const {
  const Op& op = *step.op;
  if (op.masking == Masking::none || op.masking == Masking::moves_bits || input > 1)
    return kAllLanes;
  const RegisterRef other = op.masking == Masking::select ? op.in[2] : op.in[1 - input];
  const Mask nonzero =
      nonzero_lanes(step.row(other)) | (other.is_wide ? nonzero_lanes(step.row(other.high())) : 0);
  const bool matters_if_nonzero =
      op.masking == Masking::by_zero || (op.masking == Masking::select && input == 0);
  return (matters_if_nonzero ? nonzero : ~nonzero) | lanes(step, other);
}

// Runs the operation with several patterns in its undefined bits. That needs no rule for any
// instruction, and a bit that varies does depend on them.
std::array<std::uint64_t, kLanes> Taints::bits_that_vary(const Step& step) const {
  constexpr std::array<std::uint32_t, 4> kPatterns{0, ~0U, 0x55555555, 0x80808080};
  constexpr std::size_t kResult = 2 * std::tuple_size_v<decltype(Op::sources)>;
  std::array<Row, kResult + 2> rows{};
  std::array<Register, rows.size()> registers;
  Op trial = *step.op;
  Issue issue{.banks = {{registers.data()}},
              .first_warp = 0,
              .last_warp = 0,
              .masks = {{step.mask}},
              .first_local = 0,
              .clock = 0};
  std::array<std::uint64_t, kLanes> first{};
  std::array<std::uint64_t, kLanes> varying{};
  for (const std::uint32_t pattern : kPatterns) {
    for (std::size_t i = 0; i < rows.size(); ++i) registers[i] = {&rows[i]};
    for (std::uint32_t input = 0; input < std::min(trial.in.size(), trial.sources.size());
         ++input) {
      trial.sources[input] = RegisterRef{2 * input}.packed();
      for_each_half(trial.in[input], [&](RegisterRef half, unsigned shift) {
        Row& row = rows[2 * input + shift / 32] = step.row(half);
        const Taint* taint = find(step, half);
        for (const unsigned lane : BitsOf{taint != nullptr ? taint->lanes : 0})
          row[lane] ^= (row[lane] ^ pattern) & taint->bits[lane];
      });
    }
    trial.execute(trial, issue, &registers[kResult]);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const std::uint64_t value =
          std::uint64_t{rows[kResult + 1][lane]} << 32 | rows[kResult][lane];
      if (pattern == kPatterns[0]) first[lane] = value;
      varying[lane] |= value ^ first[lane];
    }
  }
  return varying;
}

void Taints::compute(const Step& step, Mask lanes) {
  const Op& op = *step.op;
  const auto has_taint = [&](RegisterRef ref) { return this->lanes(step, ref) != 0; };
  if (std::ranges::none_of(op.in, has_taint)) return clear_outputs(step, lanes);

  const bool only_moves = op.masking == Masking::moves_bits;
  std::array<Origin, kLanes> origins;
  Mask whole = 0;
  Mask in_part = 0;
  for (std::size_t input = 0; input < op.in.size(); ++input) {
    const Mask undefined = this->lanes(step, op.in[input]) & lanes & ~whole;
    for (const unsigned lane :
         BitsOf{undefined == 0 ? 0 : undefined & lanes_that_matter(step, input)}) {
      (bits(step, op.in[input], lane) == kWhole && !only_moves ? whole : in_part) |= lane_bit(lane);
      origins[lane] = origin(step, op.in[input], lane);
      if (op.form == Form::copy || op.masking == Masking::select || only_moves) continue;
      if (origins[lane].op == nullptr) origins[lane].op = &op;
      if (origins[lane].kind == Origin::Kind::padding) origins[lane].kind = Origin::Kind::memory;
    }
  }
  std::array<std::uint64_t, kLanes> varying{};
  if (in_part != 0) varying = bits_that_vary(step);
  clear_outputs(step, lanes);
  for (const unsigned lane : BitsOf{lanes}) {
    // A move across the warp can bring another lane's.
    const bool is_own = has_lane(whole | in_part, lane);
    if (!has_lane(whole, lane) && (varying[lane] == 0 || !(is_own || only_moves))) continue;
    set(step, op.out[0], lane, origins[is_own ? lane : first_lane(in_part)],
        has_lane(whole, lane) || mixes_bits(op) ? kWhole : varying[lane]);
  }
}

// An undefined element spoils its row or its column of the product, and nothing else.
void Taints::multiply_matrices(const Step& step) {
  const Op& op = *step.op;
  const MatrixProduct& product = op.product;
  std::array<std::optional<Origin>, kLanes> rows;
  std::array<std::optional<Origin>, kLanes> columns;
  std::vector<std::optional<Origin>> sums(std::size_t{kLanes} * product.addend.in_lane());
  const RegisterRef* registers = op.in.data();
  for (const Fragment& fragment : {product.left, product.right, product.addend}) {
    for (unsigned index = 0; index < fragment.in_lane(); ++index) {
      const RegisterRef ref = registers[index / fragment.in_register()];
      for (const unsigned lane : BitsOf{lanes(step, ref)}) {
        const Position at = fragment.position(lane, index);
        std::optional<Origin>& spoilt = fragment.role == Fragment::Role::left ? rows[at.row]
                                        : fragment.role == Fragment::Role::right
                                            ? columns[at.column]
                                            : sums[index * kLanes + lane];
        spoilt = origin(step, ref, lane);
        if (spoilt->op == nullptr) spoilt->op = &op;
      }
    }
    registers += fragment.registers();
  }
  clear_outputs(step, kAllLanes);
  const Fragment& result = product.result;
  for (unsigned index = 0; index < result.in_lane(); ++index) {
    const RegisterRef ref = op.out[index / result.in_register()];
    const std::uint64_t own_bits = result.in_register() == 1 ? kWhole : 0xffffU << index % 2 * 16;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Position at = result.position(lane, index);
      for (const std::optional<Origin>& cause :
           {rows[at.row], columns[at.column], sums[index * kLanes + lane]}) {
        if (cause) set(step, ref, lane, *cause, bits(step, ref, lane) | own_bits);
      }
    }
  }
}

}  // namespace warplab::sim
