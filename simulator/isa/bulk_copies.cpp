// cp.async.bulk and cp.reduce.async.bulk: the copies of the Tensor Memory Accelerator.
#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

// The destination's comes first.
std::vector<Space> spaces_named(Emitter& e) {
  std::vector<Space> spaces;
  for (const std::string& modifier : e.modifiers()) {
    if (modifier != "global" && !modifier.starts_with("shared")) continue;
    e.ignore_modifiers_starting(modifier);
    spaces.push_back(modifier == "global" ? Space::global : Space::shared);
  }
  return spaces;
}

// The operand is [map, {x, y}].
void name_box(Emitter& e, const ptx::Operand& operand, Op& op) {
  const auto rank = e.which({"1d", "2d", "3d", "4d", "5d"});
  e.has("tile");
  if (!rank || operand.items.size() != 2 || operand.items[1].items.size() != *rank + 1)
    e.unsupported();
  op.bulk.dimensions = static_cast<u8>(*rank + 1);
  op.in[other_address] = e.in(operand.items[0], kDoubleWord);
  for (const ptx::Operand& coordinate : operand.items[1].items)
    op.in.push_back(e.in(coordinate, kWord));
}

void name_reduction(Emitter& e, Op& op) {
  const auto reduction = e.which({"add", "min", "max", "and", "or", "xor"});
  if (!reduction) e.unsupported();
  op.ordering = Ordering::implied;
  op.is_ordered = op.bulk.other_space == Space::global;
  op.bulk.reduction = static_cast<BulkCopy::Reduction>(*reduction + 1);
  if (op.bulk.dimensions > 0) return;
  e.has("noftz");
  // From "u32" on, these are in the order of ElementFormat.
  const auto format =
      e.which({"b32", "b64", "u32", "s32", "u64", "s64", "f16", "f32", "f64", "bf16"});
  if (!format) e.unsupported();
  op.reduced_element = static_cast<ElementFormat>(*format < 2 ? 2 + 2 * *format : *format);
}

void signal_each_block(Emitter& e, const Op& copy) {
  const RegisterRef ranks =
      e.computed(lanewise([](u32 a) { return a & 0xffff; }), kWord, {copy.in[multicast_ranks]});
  const auto has_more = [&] {
    return e.computed(lanewise([](u32 left) { return u32{left != 0}; }), kPredicate, {ranks});
  };
  e.repeat([&] {
    const RegisterRef rank = e.computed(
        lane_by_lane([](u32 left) { return u32(std::countr_zero(left)); }), kWord, {ranks});
    const RegisterRef barrier = address_in_block(e, copy.in[barrier_address], rank);
    e.only_if(has_more(), [&] { complete_bytes(e, barrier, copy.out[0]); });
    e.compute(lanewise([](u32 left) { return left & (left - 1); }), ranks, {ranks});
    return has_more();
  });
}

}  // namespace

void decode_bulk_copy(Emitter& e) {
  if (e.has("prefetch")) return decode_hint(e);
  const std::vector<Space> spaces = spaces_named(e);
  if (spaces.size() != 2) e.unsupported();
  const bool reads_near_end = spaces[1] == Space::shared;
  Op op = e.blank(Kind::bulk_copy);
  op.bulk = {.other_space = spaces[reads_near_end ? 0 : 1],
             .reads_near_end = reads_near_end,
             .has_barrier = e.has("mbarrier::complete_tx::bytes"),
             .is_multicast = e.has("multicast::cluster")};
  if (op.bulk.has_barrier == e.has("bulk_group")) e.unsupported();
  op.queue = AsyncQueue::bulk_copies;
  op.in.assign(first_coordinate, e.constant(0));
  op.in[near_address] = address_in(e, reads_near_end ? 1 : 0, Space::shared).low();
  const std::size_t other = reads_near_end ? 0 : 1;
  std::size_t next = 2;
  if (e.has("tensor")) {
    name_box(e, e.operand(other), op);
  } else {
    op.in[other_address] = address_in(e, other, op.bulk.other_space);
    op.in[byte_count] = e.in(next++, kWord);
    require_multiple(e, op.in[byte_count], 16, "the size of the copy");
    require_multiple(e, op.in[other_address], 16, "an address of the copy");
  }
  require_multiple(e, op.in[near_address], op.bulk.dimensions > 0 ? 128 : 16,
                   "the copy's address in shared memory");
  if (op.bulk.has_barrier) op.in[barrier_address] = address_in(e, next++, Space::shared).low();
  if (op.bulk.is_multicast) op.in[multicast_ranks] = e.in(next, kWord);
  if (e.has("reduce")) name_reduction(e, op);
  op.out = {e.temporary(kWord)};
  e.ops().push_back(op);
  if (op.bulk.is_multicast) return signal_each_block(e, op);
  if (op.bulk.has_barrier) complete_bytes(e, op.in[barrier_address], op.out[0]);
}

}  // namespace warplab::sim
