#include "simulator/engine/access.hpp"

#include <fmt/format.h>

#include "simulator/engine/transfer.hpp"
#include "simulator/isa/barrier_object.hpp"

namespace warplab::sim {
namespace {

// The region that an address aims at: where it starts, and how much of it may be used.
struct Target {
  Region* region = nullptr;
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;

  bool holds(std::uint64_t address, std::uint64_t count) const {
    return region != nullptr && !region->is_freed && address - start < bytes &&
           address - start + count <= bytes;
  }
};

[[gnu::always_inline]] inline Target shared_target(const Block& own, std::uint64_t window,
                                                   std::uint64_t address) {
  const Launch& launch = *own.launch;
  const Block* block = &own;
  if (const std::uint64_t rank_bits = address & kRankBits;
      launch.shared.is_packed() && rank_bits != 0) {
    const std::uint64_t rank = (rank_bits >> kRankShift) - 1;
    if (rank >= launch.cluster_size()) return {};
    block = own.cluster->blocks[rank].get();
    window += rank_bits;
    address -= rank_bits;
  }
  const std::uint64_t index = launch.shared.variable_at(address);
  if (index >= block->shared.size()) return {};
  Region* region = block->shared[index].get();
  if (region == nullptr &&
      launch.program.shared_variables[index].kind == SharedVariable::Kind::dynamic)
    region = block->shared[kDynamicShared].get();
  if (region == nullptr) return {};
  return {region, window + launch.shared.address_of(static_cast<std::uint32_t>(index)),
          region->bytes};
}

[[gnu::always_inline]] inline Target target_of(const Batch& batch, const Frame& frame,
                                               const Memory& memory, Space space,
                                               std::uint64_t address) {
  std::uint64_t window = 0;
  if (space == Space::generic) {
    space = space_of_generic(address);
    window = address >> 48 << 48;
  }
  if (space == Space::local) {
    const Function& function = batch.block->launch->program.functions[frame.function];
    return {batch.local.get(), window + kLocalStart, frame.first_local + function.local_bytes};
  }
  if (space == Space::shared) return shared_target(*batch.block, window, address - window);
  Region* region = memory.nearest(address);
  return region == nullptr ? Target{} : Target{region, region->address, region->bytes};
}

const char* verb_of(const Op& op) {
  if (!op.is_access() && op.kind != Kind::call) return "reaches";
  return op.kind == Kind::store ? "writes" : op.kind == Kind::atomic ? "updates" : "reads";
}

[[noreturn]] void reject_wild(const Step& step, unsigned lane, std::uint64_t address) {
  const std::string who = fmt::format("{} {}", describe_thread(step, lane), verb_of(*step.op));
  const bool is_shared =
      step.op->space == Space::shared || space_of_generic(address) == Space::shared;
  if (is_shared && step.launch().shared.is_packed() &&
      (address & kRankBits) >> kRankShift > step.launch().cluster_size() &&
      (address & kRankBits) >> kRankShift <= kMostBlocksInCluster + 1) {
    throw_fault(
        step, FindingKind::out_of_bounds,
        fmt::format("{} the shared memory of a block that is not in its cluster of {}. Check "
                    "the rank, and the cluster's size in the launch.",
                    who, step.launch().cluster_size()));
  }
  if (is_shared || address >= kSharedWindow) {
    throw_fault(step, FindingKind::out_of_bounds,
                who +
                    " far outside any array. Look for an index that is negative, has overflowed "
                    "or was never set.");
  }
  if (address < 1 << 20) {
    throw_fault(step, FindingKind::bad_pointer,
                who + " through a null pointer. Was it set, and did its cudaMalloc succeed?");
  }
  throw_fault(step, FindingKind::bad_pointer,
              who +
                  " through a pointer that is not device memory, most likely the host's. "
                  "Allocate with cudaMalloc, copy with cudaMemcpy, and pass that pointer.");
}

[[noreturn]] void reject(const Step& step, unsigned lane, const Target& target,
                         std::uint64_t address, unsigned bytes) {
  if (target.region == nullptr) reject_wild(step, lane, address);
  const Region& region = *target.region;
  const auto offset = static_cast<std::int64_t>(address - target.start);
  const unsigned element_bytes = std::max<unsigned>(step.op->element_bytes, 1);
  const std::string what = fmt::format("{} {} {}", describe_thread(step, lane), verb_of(*step.op),
                                       describe_element(region, offset, element_bytes));
  if (region.is_freed) {
    throw_fault(step, FindingKind::bad_pointer,
                what + ", which has been freed. Free it after its last use.");
  }
  if (address % bytes != 0) {
    throw_fault(step, FindingKind::misaligned,
                fmt::format("{} as {} bytes at once, but its address is {} past a multiple of {}. "
                            "Handle the elements before the first such multiple one by one.",
                            what, bytes, address % bytes, bytes));
  }
  const std::uint64_t size = region.element_bytes != 0 ? region.element_bytes : element_bytes;
  const bool is_dynamic = &region == step.warp->block->shared[kDynamicShared].get();
  throw_fault(step, FindingKind::out_of_bounds,
              fmt::format("{}{}, but its length is {}. {}", what,
                          bytes > size ? fmt::format(" and the {} after it", bytes / size - 1) : "",
                          target.bytes / size,
                          is_dynamic ? "Its size in bytes is the third number in <<< >>>."
                          : offset < -(1 << 24)
                              ? "The index may have overflowed an int: compute it in size_t."
                              : "Check the index against the size before this access."));
}

void note_poll(const BatchAccess& access, bool has_changed_memory) {
  Batch& batch = *access.step.batch;
  const std::uint64_t address = access.region.address + access.bias + access.pattern.lowest;
  const bool is_repeated = std::exchange(batch.last_polled, address) == address;
  ++batch.polls;
  batch.has_signalled |= has_changed_memory;
  batch.idle_polls = has_changed_memory || !is_repeated ? 0 : batch.idle_polls + 1;
}

[[noreturn]] void reject_write(const BatchAccess& access) {
  throw_fault(access.step.of_first_warp(), FindingKind::bad_pointer,
              fmt::format("{} writes to {}, which is constant. Only the host can set it.",
                          describe_first_thread(access.step), access.region.name));
}

[[noreturn]] void reject_vector_atomic(const BatchAccess& access) {
  throw_fault(access.step.of_first_warp(), FindingKind::bad_pointer,
              fmt::format("{} updates {} with an atomic on a vector, which works only in global "
                          "memory. Use one atomic for each element.",
                          describe_first_thread(access.step), access.region.name));
}

[[gnu::noinline]] void require_barrier_object(const BatchAccess& access) {
  for (const unsigned warp : BitsOf{access.step.warps}) {
    for (const unsigned lane : BitsOf{access.step.masks[warp]}) {
      const BarrierObject object =
          BarrierObject::at(access.region.data + access.offset(warp, lane));
      if (object.state == BarrierObject::live) continue;
      const Step step = access.step.of_warp(warp);
      throw_fault(step, FindingKind::uninitialized_read,
                  fmt::format("{} uses the barrier object in {}, which {}",
                              describe_thread(step, lane), access.region.name,
                              object.state == BarrierObject::invalidated
                                  ? "has been invalidated. Invalidate it only after every thread's "
                                    "last use, or initialize it again."
                                  : "has not been initialized. Initialize it in one thread, and "
                                    "then call __syncthreads()."));
    }
  }
}

[[gnu::always_inline]] inline void perform(const BatchAccess& access, Scratch* scratch) {
  const BatchStep& step = access.step;
  const Op& op = *step.op;
  const Space space = access.region.space;
  if (op.kind != Kind::load && (space == Space::constant || space == Space::parameter))
    reject_write(access);
  if (op.ordering != Ordering::plain) {
    if (op.needs_barrier_object) require_barrier_object(access);
    if (op.kind == Kind::atomic && op.elements > 1 && space != Space::global)
      reject_vector_atomic(access);
  }
  for (Observer* observer : step.block().observers) observer->on_access(access);

  if (op.kind == Kind::load) {
    load(access, scratch);
    if (op.ordering != Ordering::plain) note_poll(access, false);
  } else if (op.kind == Kind::store) {
    store(access);
    step.batch->idle_polls = 0;
    step.batch->has_signalled |= op.ordering != Ordering::plain;
  } else {
    note_poll(access, update(access));
    if (!op.out.empty()) {
      for (Observer* observer : step.block().observers) observer->on_atomic_done(access);
    }
  }
}

[[gnu::always_inline]] inline const AddressPattern& pattern_of(const BatchStep& step,
                                                               const Op& op) {
  Register* const address = step.banks.find(op.sources[0]);
  PatternCache& patterns = step.batch->patterns;
  return Banks::is_constant(op.sources[0])
             ? patterns.of_constant(address, op.has_wide_address, step.masks, op.access_bytes())
             : patterns.find(address, op.has_wide_address, step.masks, op.access_bytes());
}

// Whether every lane's access is aligned and inside the target, if the lowest starts at `lowest`.
bool fits(const Target& target, const AddressPattern& pattern, std::uint64_t lowest,
          std::uint64_t more_bytes = 0) {
  return pattern.has_one_high && ((lowest | pattern.differing_bits) & (pattern.bytes - 1)) == 0 &&
         target.holds(lowest, more_bytes + (pattern.highest - pattern.lowest) + pattern.bytes);
}

// For lanes that aim at several regions, or at none.
[[gnu::noinline]] void access_region_by_region(const BatchStep& step, const Memory& memory,
                                               Scratch& scratch) {
  const Op& op = *step.op;
  const unsigned bytes = op.access_bytes();
  const Register& low = *step.banks.find(op.in[0]);
  const auto address_of = [&](unsigned warp, unsigned lane) -> std::uint64_t {
    const std::uint64_t address = step.of_warp(warp).value(op.in[0], lane) + op.immediate;
    return op.in[0].is_wide ? address : static_cast<std::uint32_t>(address);
  };
  BatchStep part = step;
  for (Masks left = step.masks; left.folded() != 0; left = left.without(part.masks)) {
    const unsigned first_warp = first_lane(left.warps());
    const unsigned first = first_lane(left[first_warp]);
    const std::uint64_t first_address = address_of(first_warp, first);
    const Target target = target_of(*step.batch, step.frame, memory, op.space, first_address);
    const std::uint64_t beyond_low = first_address - low.of(first_warp)[first];
    Masks alike{};
    for (const unsigned warp : BitsOf{left.warps()}) {
      for (const unsigned lane : BitsOf{left[warp]}) {
        const std::uint64_t address = address_of(warp, lane);
        if (address - low.of(warp)[lane] == beyond_low && address % bytes == 0 &&
            target.holds(address, bytes))
          alike[warp] |= lane_bit(lane);
      }
    }
    if (!has_lane(alike[first_warp], first))
      reject(step.of_warp(first_warp), first, target, first_address, bytes);
    part.narrow_to(alike);
    AddressPattern pattern;
    find_pattern(pattern, low, nullptr, alike, bytes);
    perform({part, *target.region, pattern, low, beyond_low - target.start}, &scratch);
  }
}

}  // namespace

void access_memory(const BatchStep& step, const Memory& memory, Scratch& scratch, bool is_masked) {
  const Op& op = *step.op;
  Register* const address = step.banks.find(op.sources[0]);
  const AddressPattern& pattern = pattern_of(step, op);
  const std::uint64_t beyond_low = (std::uint64_t{pattern.high} << 32) + op.immediate;
  const std::uint64_t lowest = beyond_low + pattern.lowest;
  const Target target = target_of(*step.batch, step.frame, memory, op.space, lowest);
  if (!fits(target, pattern, lowest)) [[unlikely]] {
    return access_region_by_region(step, memory, scratch);
  }
  step.batch->prefetcher.follow(&op, *target.region, pattern, beyond_low - target.start);
  const bool replaces_address = op.result == op.sources[0] ||
                                (op.elements > 1 && (op.written & home_bit(op.in[0].home)) != 0);
  perform({step, *target.region, pattern, *address, beyond_low - target.start},
          is_masked || replaces_address ? &scratch : nullptr);
}

bool find_reach(Reach& reach, const BatchStep& step, const Op& load, std::int64_t least_offset,
                std::int64_t most_offset, const Memory& memory) {
  const AddressPattern& pattern = pattern_of(step, load);
  const std::uint64_t high = std::uint64_t{pattern.high} << 32;
  const std::uint64_t lowest = high + pattern.lowest + least_offset;
  const Target target = target_of(*step.batch, step.frame, memory, load.space, lowest);
  reach = {target.region, &pattern, step.banks.find(load.sources[0]), high - target.start};
  return (pattern.is_full || Banks::is_constant(load.sources[0])) &&
         pattern.shape != AddressPattern::Shape::scattered &&
         fits(target, pattern, lowest, most_offset - least_offset) &&
         target.region->space != Space::local;
}

Place locate_bytes(const Step& step, const Memory& memory, unsigned lane, Space space,
                   std::uint64_t address, std::uint64_t bytes) {
  if (space == Space::shared) address += kSharedWindow;
  const Target target = target_of(*step.warp->batch, step.frame, memory, Space::generic, address);
  if (target.holds(address, bytes)) return {target.region, address - target.start};
  if (target.region == nullptr || target.region->is_freed) reject(step, lane, target, address, 1);
  throw_fault(
      step, FindingKind::out_of_bounds,
      fmt::format(
          "{} starts {} that uses {} bytes from byte {} of {}, which has {}. {}",
          describe_thread(step, lane),
          step.op->kind == Kind::bulk_copy ? "a bulk copy" : "a wgmma product", bytes,
          static_cast<std::int64_t>(address - target.start), target.region->name, target.bytes,
          step.op->kind != Kind::bulk_copy ? "Check the descriptor's address and its two offsets."
          : step.op->bulk.dimensions == 0  ? "Check the copy's size, which is in bytes."
          : space == Space::shared         ? "Check the size of the tensor map's box."
                                           : "Check the tensor map's lengths and strides."));
}

std::uint8_t* shared_bytes_at(const Block& block, std::uint32_t address, unsigned bytes) {
  const Target target = shared_target(block, 0, address);
  return target.holds(address, bytes) ? target.region->data + (address - target.start) : nullptr;
}

const std::uint8_t* peek_memory(const Step& step, const Memory& memory, unsigned lane,
                                std::uint64_t address, unsigned bytes) {
  const Target target = target_of(*step.warp->batch, step.frame, memory, Space::generic, address);
  if (!target.holds(address, bytes)) reject(step, lane, target, address, 1);
  const unsigned thread = step.warp->in_batch() * kLanes + lane;
  return target.region->data + (address - target.start) + thread * target.region->stack_bytes;
}

}  // namespace warplab::sim
