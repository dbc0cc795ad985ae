#include "simulator/core/access.hpp"

#include <fmt/format.h>

#include <cstring>

namespace warplab::sim {
namespace {

using Offsets = std::array<std::uint64_t, kLanes>;
using Staging = std::array<std::array<std::uint8_t, kWidestAccess>, kLanes>;

// The region that an address aims at: where it starts, and how much of it may be used.
struct Target {
  Region* region = nullptr;
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
};

Target target_of(const Step& step, const Memory& memory, Space space, std::uint64_t address) {
  std::uint64_t window = 0;
  if (space == Space::generic) {
    space = space_of_generic(address);
    window = address >> 48 << 48;
  }
  if (space == Space::local) {
    const Function& function = step.launch().program.functions[step.frame.function];
    return {step.warp->local.get(), window + kLocalStart,
            step.frame.first_local + function.local_bytes};
  }
  if (space == Space::shared) {
    const auto& variables = step.warp->block->shared;
    const std::uint64_t index = (address - window) >> kSharedSpacingBits;
    if (index >= variables.size() || !variables[index]) return {};
    return {variables[index].get(), window + variables[index]->address, variables[index]->bytes};
  }
  Region* region = memory.nearest(address);
  return region == nullptr ? Target{} : Target{region, region->address, region->bytes};
}

const char* verb_of(const Op& op) {
  return op.kind == Kind::store ? "writes" : op.kind == Kind::atomic ? "updates" : "reads";
}

[[noreturn]] void reject_wild(const Step& step, unsigned lane, std::uint64_t address) {
  const std::string who = fmt::format("{} {}", describe_thread(step, lane), verb_of(*step.op));
  if (step.op->space == Space::shared || address >= kSharedWindow) {
    throw_fault(step, "out-of-bounds",
                who +
                    " far outside any array. Look for an index that is negative, has overflowed "
                    "or was never set.");
  }
  if (address < 1 << 20) {
    throw_fault(step, "bad-pointer",
                who + " through a null pointer. Was it set, and did its cudaMalloc succeed?");
  }
  throw_fault(step, "bad-pointer",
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
    throw_fault(step, "bad-pointer", what + ", which has been freed. Free it after its last use.");
  }
  if (address % bytes != 0) {
    throw_fault(step, "misaligned",
                fmt::format("{} as {} bytes at once, but its address is {} past a multiple of {}. "
                            "Handle the elements before the first such multiple one by one.",
                            what, bytes, address % bytes, bytes));
  }
  const std::uint64_t size = region.element_bytes != 0 ? region.element_bytes : element_bytes;
  const bool is_dynamic = &region == step.warp->block->shared[kDynamicShared].get();
  throw_fault(step, "out-of-bounds",
              fmt::format("{}{}, but its length is {}. {}", what,
                          bytes > size ? fmt::format(" and the {} after it", bytes / size - 1) : "",
                          target.bytes / size,
                          is_dynamic ? "Its size in bytes is the third number in <<< >>>."
                          : offset < -(1 << 24)
                              ? "The index may have overflowed an int: compute it in size_t."
                              : "Check the index against the size before this access."));
}

template <class T>
void load_elements(const Access& access) {
  const Step& step = access.step;
  for (unsigned element = 0; element < step.op->elements; ++element) {
    const std::uint8_t* const data = access.region.data + element * sizeof(T);
    const Slot slot = step.op->out[element];
    Row* const rows = step.rows(slot);
    for (const unsigned lane : LanesOf{access.mask}) {
      T value;
      std::memcpy(&value, data + access.offsets[lane], sizeof value);
      const auto extended = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
      rows[0][lane] = static_cast<std::uint32_t>(extended);
      if (slot.is_wide) rows[1][lane] = static_cast<std::uint32_t>(extended >> 32);
    }
  }
}

void load(const Access& access) {
  const bool is_signed = access.step.op->is_signed;
  switch (access.step.op->element_bytes) {
    case 1:
      return is_signed ? load_elements<std::int8_t>(access) : load_elements<std::uint8_t>(access);
    case 2:
      return is_signed ? load_elements<std::int16_t>(access) : load_elements<std::uint16_t>(access);
    case 4:
      return is_signed ? load_elements<std::int32_t>(access) : load_elements<std::uint32_t>(access);
    default:
      return load_elements<std::uint64_t>(access);
  }
}

// The common size gets a single move instead of a call.
void copy_bytes(void* to, const void* from, unsigned bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, bytes);
  }
}

void stage(const Step& step, Staging& staging) {
  const Op& op = *step.op;
  for (unsigned element = 0; element < op.elements; ++element) {
    for (const unsigned lane : LanesOf{step.mask}) {
      const std::uint64_t value = step.value(op.in[1 + element], lane);
      copy_bytes(&staging[lane][std::size_t{element} * op.element_bytes], &value, op.element_bytes);
    }
  }
}

void store(const Access& access) {
  const unsigned bytes = access.step.op->access_bytes();
  for (const unsigned lane : LanesOf{access.mask}) {
    copy_bytes(access.region.data + access.offsets[lane], access.stored[lane].data(), bytes);
  }
}

void update(const Access& access) {
  const Step& step = access.step;
  const Op& op = *step.op;
  bool has_changed = false;
  for (const unsigned lane : LanesOf{access.mask}) {
    std::uint8_t* const place = access.region.data + access.offsets[lane];
    std::uint64_t old = 0;
    copy_bytes(&old, place, op.element_bytes);
    const std::uint64_t updated = op.combine(old, step.value(op.in[1], lane),
                                             op.in.count > 2 ? step.value(op.in[2], lane) : 0);
    has_changed = has_changed || std::memcmp(place, &updated, op.element_bytes) != 0;
    copy_bytes(place, &updated, op.element_bytes);
    if (op.out.count > 0) step.set(op.out[0], lane, old);
  }
  step.warp->idle_polls = has_changed || op.out.count == 0 ? 0 : step.warp->idle_polls + 1;
}

void compute_addresses(const Step& step, Offsets& addresses) {
  const Op& op = *step.op;
  const Row* const base = step.rows(op.in[0]);
  if (op.in[0].is_wide && op.space != Space::shared) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      addresses[lane] = (std::uint64_t{base[1][lane]} << 32 | base[0][lane]) + op.immediate;
    }
  } else {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      addresses[lane] = static_cast<std::uint32_t>(base[0][lane] + op.immediate);
    }
  }
}

std::uint64_t stack_start(const Region& stacks, unsigned lane) {
  return stacks.bytes / kLanes * lane;
}

}  // namespace

void access_memory(const Step& step, const Memory& memory, const Observers& observers) {
  const Op& op = *step.op;
  const unsigned bytes = op.access_bytes();
  Offsets addresses;
  Offsets offsets;
  Staging staging;
  compute_addresses(step, addresses);
  if (op.kind == Kind::store) stage(step, staging);

  // Nearly always one round: every lane aims at the same region as the first.
  for (Mask left = step.mask; left != 0;) {
    const unsigned first = first_lane(left);
    const Target target = target_of(step, memory, op.space, addresses[first]);
    const bool is_usable = target.region != nullptr && !target.region->is_freed;
    const std::uint64_t limit = is_usable && target.bytes >= bytes ? target.bytes - bytes + 1 : 0;
    Row is_legal;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      offsets[lane] = addresses[lane] - target.start;
      is_legal[lane] = std::uint32_t{offsets[lane] < limit} &
                       std::uint32_t{(addresses[lane] & (bytes - 1)) == 0};
    }
    const Mask mask = left & nonzero_lanes(is_legal);
    if (!has_lane(mask, first)) reject(step, first, target, addresses[first], bytes);
    left &= ~mask;

    Region& region = *target.region;
    if (region.space == Space::local) {
      for (const unsigned lane : LanesOf{mask}) offsets[lane] += stack_start(region, lane);
    } else if (region.space == Space::global) {
      for (const unsigned lane : LanesOf{mask}) region.touch(offsets[lane], bytes);
    } else if (region.space != Space::shared && op.kind != Kind::load) {
      throw_fault(step, "bad-pointer",
                  fmt::format("{} writes to {}, which is constant. Only the host can set it.",
                              describe_thread(step, first), region.name));
    }
    const Access access{step, region, mask, offsets, staging};
    for (Observer* observer : observers) observer->on_access(access);
    if (op.kind == Kind::load) load(access);
    if (op.kind == Kind::store) store(access);
    if (op.kind == Kind::atomic) update(access);
  }
  if (op.kind == Kind::load && op.ordering != Ordering::plain) ++step.warp->idle_polls;
  if (op.kind == Kind::store) step.warp->idle_polls = 0;
}

const std::uint8_t* peek_memory(const Step& step, const Memory& memory, unsigned lane,
                                std::uint64_t address, unsigned bytes) {
  const Target target = target_of(step, memory, Space::generic, address);
  const std::uint64_t offset = address - target.start;
  if (target.region == nullptr || target.region->is_freed || offset >= target.bytes ||
      offset + bytes > target.bytes) {
    reject(step, lane, target, address, 1);
  }
  Region& region = *target.region;
  return region.touch(offset + (region.space == Space::local ? stack_start(region, lane) : 0),
                      bytes);
}

}  // namespace warplab::sim
