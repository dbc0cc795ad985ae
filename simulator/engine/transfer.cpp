#include "simulator/engine/transfer.hpp"

#include <atomic>
#include <cstring>

#include "simulator/isa/vectorised.hpp"

namespace warplab::sim {
namespace {

using Shape = AddressPattern::Shape;

// An access moves 1, 2, 4 or 8 pieces of up to 32 bits for each lane, each with its own register.
template <unsigned kPieces>
std::array<Register*, kPieces> pieces_of(std::uint32_t first, const RegisterRef* refs,
                                         const Banks& banks) {
  if constexpr (kPieces == 1) return {banks.find(first)};
  std::array<Register*, kPieces> pieces;
  const unsigned each = refs[0].is_wide ? 2 : 1;
  for (unsigned i = 0; i < kPieces; ++i) pieces[i] = banks.find(refs[i / each]) + i % each;
  return pieces;
}

template <class T>
T read(const std::uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void write(std::uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

template <class T, unsigned kPieces>
struct Movers {
  static constexpr unsigned kBytes = kPieces * sizeof(T);
  using Lanes = std::array<std::uint32_t*, kPieces>;

  static void load_run(const std::uint8_t* from, const Lanes& to, unsigned first) {
#pragma GCC ivdep
    for (unsigned lane = 0; lane < kHalfLanes; ++lane) {
#pragma GCC unroll 8
      for (unsigned piece = 0; piece < kPieces; ++piece)
        (to[piece] + first)[lane] = read<T>(from + lane * kBytes + piece * sizeof(T));
    }
  }

  static void load_same(const std::uint8_t* from, const Lanes& to, unsigned first) {
    for (unsigned piece = 0; piece < kPieces; ++piece) {
      const std::uint32_t value = read<T>(from + piece * sizeof(T));
      for (unsigned lane = 0; lane < kHalfLanes; ++lane) (to[piece] + first)[lane] = value;
    }
  }

  template <auto kLoadHalf>
  static void load_whole_warps(const std::uint8_t* data, const AddressPattern& pattern,
                               const std::array<Row*, kPieces>& rows, unsigned first,
                               unsigned last) {
    const auto load_warp = [&](std::size_t warp) {
      Lanes to;
      for (unsigned piece = 0; piece < kPieces; ++piece) to[piece] = rows[piece][warp].data();
      kLoadHalf(data + pattern.starts[warp][0], to, 0);
      kLoadHalf(data + pattern.starts[warp][1], to, kHalfLanes);
    };
    if (kPieces == 1 && last - first + 1 == kBatchWarps) {
#pragma GCC unroll 8
      for (unsigned warp = 0; warp < kBatchWarps; ++warp) load_warp(warp);
    } else {
      for (std::size_t warp = first; warp <= last; ++warp) load_warp(warp);
    }
  }

  // Into the op's outputs, or else into the registers from `instead` on.
  static void load(const BatchAccess& access, Register* instead) {
    const Op& op = *access.step.op;
    std::array<Register*, kPieces> registers =
        pieces_of<kPieces>(op.result, op.out.data(), access.step.banks);
    for (unsigned piece = 0; instead != nullptr && piece < kPieces; ++piece)
      registers[piece] = instead + piece;
    const Region& region = access.region;
    const std::uint8_t* const data = region.data;
    const std::uint64_t bias = access.bias;
    const bool varies = access.low.varies != 0 || region.space == Space::local;
    // Idle lanes of a run read on past its ends.
    const Shape shape = region.space == Space::local || !region.has_margins ? Shape::scattered
                                                                            : access.pattern.shape;
    std::array<Row*, kPieces> rows;
    for (unsigned piece = 0; piece < kPieces; ++piece) {
      rows[piece] = registers[piece]->rows;
      *registers[piece] = {rows[piece], varies ? ~0U : 0};
    }
    const unsigned first = varies ? access.step.first_warp : 0;
    const unsigned last = varies ? access.step.last_warp : 0;
    if (access.pattern.is_full && shape == Shape::contiguous)
      return load_whole_warps<load_run>(displaced(data, bias), access.pattern, rows, first, last);
    if (access.pattern.is_full && shape == Shape::broadcast)
      return load_whole_warps<load_same>(displaced(data, bias), access.pattern, rows, first, last);
    for (unsigned warp = first; warp <= last; ++warp) {
      const Mask mask = varies ? access.step.masks[warp] : access.step.masks.folded();
      Lanes to;
      for (unsigned piece = 0; piece < kPieces; ++piece) to[piece] = rows[piece][warp].data();
      if (shape == Shape::scattered) {
        const Row& addresses = access.low.of(warp);
        const std::uint64_t stack = region.stack_bytes;
        const std::uint64_t of_warp = bias + warp * kLanes * stack;
        for (const unsigned lane : BitsOf{mask}) {
          const std::uint8_t* const from = data + (addresses[lane] + of_warp + lane * stack);
          for (unsigned piece = 0; piece < kPieces; ++piece)
            to[piece][lane] = read<T>(from + piece * sizeof(T));
        }
        continue;
      }
#pragma GCC unroll 2
      for (unsigned half = 0; half < 2; ++half) {
        if (half_of(mask, half) == 0) continue;
        const std::uint8_t* const from =
            data + static_cast<std::int64_t>(access.pattern.starts[warp][half] + bias);
        if (shape == Shape::contiguous) {
          load_run(from, to, half * kHalfLanes);
        } else {
          load_same(from, to, half * kHalfLanes);
        }
      }
    }
  }

  static void store(const BatchAccess& access) {
    const Op& op = *access.step.op;
    const std::array<Register*, kPieces> registers =
        pieces_of<kPieces>(op.sources[1], op.in.data() + 1, access.step.banks);
    const std::uint64_t bias = access.bias;
    std::uint8_t* const data = access.region.data;
    const bool is_run =
        access.pattern.shape == Shape::contiguous && access.region.space != Space::local;
    for (unsigned warp = access.step.first_warp; warp <= access.step.last_warp; ++warp) {
#pragma GCC unroll 2
      for (unsigned half = 0; half < 2; ++half) {
        const Mask mask = half_of(access.step.masks[warp], half);
        std::array<const std::uint32_t*, kPieces> from;
        for (unsigned piece = 0; piece < kPieces; ++piece)
          from[piece] = &registers[piece]->of(warp)[half * kHalfLanes];
        const auto store_lane = [&](unsigned lane, std::uint8_t* to) {
#pragma GCC unroll 8
          for (unsigned piece = 0; piece < kPieces; ++piece)
            write(to + piece * sizeof(T), static_cast<T>(from[piece][lane]));
        };
        if (is_run && mask == kHalfWarp) {
          std::uint8_t* const to = data + (access.pattern.starts[warp][half] + bias);
#pragma GCC ivdep
          for (unsigned lane = 0; lane < kHalfLanes; ++lane) store_lane(lane, to + lane * kBytes);
        } else {
          for (const unsigned lane : BitsOf{mask})
            store_lane(lane, data + access.offset(warp, half * kHalfLanes + lane));
        }
      }
    }
  }
};

struct LoadAndStore {
  void (*load)(const BatchAccess& access, Register* instead);
  void (*store)(const BatchAccess& access);
};

template <class T, unsigned kPieces>
LoadAndStore movers() {
  return {vectorised<Movers<T, kPieces>::load>(), vectorised<Movers<T, kPieces>::store>()};
}

using MoverTable = std::array<std::array<LoadAndStore, 4>, 4>;

[[gnu::noinline]] MoverTable make_movers() {
  using std::uint16_t, std::uint32_t, std::uint8_t;
  // By the logarithms of an element's bytes and of the number of elements.
  return {{
      {movers<uint8_t, 1>(), movers<uint8_t, 2>(), movers<uint8_t, 4>()},
      {movers<uint16_t, 1>(), movers<uint16_t, 2>(), movers<uint16_t, 4>()},
      {movers<uint32_t, 1>(), movers<uint32_t, 2>(), movers<uint32_t, 4>(), movers<uint32_t, 8>()},
      {movers<uint32_t, 2>(), movers<uint32_t, 4>(), movers<uint32_t, 8>()},
  }};
}

inline const LoadAndStore& movers_for(const Op& op) {
  static const MoverTable table = make_movers();
  return table[std::countr_zero(op.element_bytes)][std::countr_zero(op.elements)];
}

// Other blocks may be updating the same address on other cores. Returns the old value.
template <class T>
T combine_at(std::uint8_t* location, const Op& op, std::uint64_t b, std::uint64_t c) {
  const std::atomic_ref<T> value(*reinterpret_cast<T*>(location));
  T old = value.load(std::memory_order_relaxed);
  while (!value.compare_exchange_weak(old, static_cast<T>(op.combine(old, b, c)),
                                      std::memory_order_relaxed)) {
  }
  return old;
}

// Neighbouring lanes with one address are combined first, and then update it once.
template <class T>
void reduce_into_memory(const BatchAccess& access) {
  const Op& op = *access.step.op;
  std::optional<std::uint64_t> offset;
  std::uint64_t pending = 0;
  for (const unsigned warp : BitsOf{access.step.warps}) {
    const Step step = access.step.of_warp(warp);
    const Row& low = step.row(op.in[1]);
    const Row& high = step.row(sizeof(T) == 8 ? op.in[1].high() : op.in[1]);
    for (const unsigned lane : BitsOf{step.mask}) {
      const auto value = static_cast<T>(std::uint64_t{high[lane]} << 32 | low[lane]);
      if (offset == access.offset(warp, lane)) {
        pending = op.combine(pending, value, 0);
        continue;
      }
      if (offset) combine_at<T>(access.region.data + *offset, op, pending, 0);
      offset = access.offset(warp, lane);
      pending = value;
    }
  }
  combine_at<T>(access.region.data + *offset, op, pending, 0);
}

// All operands are read before any result is set, since the two may share registers.
template <class T>
bool update_vectors(const BatchAccess& access) {
  const Op& op = *access.step.op;
  bool has_changed = false;
  for (const unsigned warp : BitsOf{access.step.warps}) {
    const Step step = access.step.of_warp(warp);
    for (const unsigned lane : BitsOf{step.mask}) {
      std::uint8_t* const start = access.region.data + access.offset(warp, lane);
      std::array<T, 8> old{};
      for (unsigned i = 0; i < op.elements; ++i) {
        old[i] = read<T>(start + i * sizeof(T));
        const auto updated = static_cast<T>(op.combine(old[i], step.value(op.in[1 + i], lane), 0));
        write(start + i * sizeof(T), updated);
        has_changed = has_changed || updated != old[i];
      }
      for (std::size_t i = 0; i < op.out.size(); ++i) step.set(op.out[i], lane, old[i]);
    }
  }
  return has_changed;
}

template <class T>
bool update_as(const BatchAccess& access) {
  const Op& op = *access.step.op;
  if (op.elements > 1) return update_vectors<T>(access);
  if (op.commutes && op.out.empty()) {
    reduce_into_memory<T>(access);
    return true;
  }
  // No other block runs beside an ordered operation, or sees this one's shared memory.
  bool has_changed = false;
  for (const unsigned warp : BitsOf{access.step.warps}) {
    const Step step = access.step.of_warp(warp);
    for (const unsigned lane : BitsOf{step.mask}) {
      std::uint8_t* const location = access.region.data + access.offset(warp, lane);
      const T old = read<T>(location);
      const auto updated = static_cast<T>(op.combine(
          old, step.value(op.in[1], lane), op.in.size() > 2 ? step.value(op.in[2], lane) : 0));
      write(location, updated);
      has_changed = has_changed || updated != old;
      if (!op.out.empty()) step.set(op.out[0], lane, old);
    }
  }
  return has_changed;
}

}  // namespace

void load(const BatchAccess& access, Scratch* scratch) {
  movers_for(*access.step.op).load(access, scratch != nullptr ? scratch->registers() : nullptr);
  if (scratch != nullptr) scratch->deliver(access.step);
}

void store(const BatchAccess& access) { movers_for(*access.step.op).store(access); }

bool update(const BatchAccess& access) {
  const unsigned bytes = access.step.op->element_bytes;
  return bytes == 8   ? update_as<std::uint64_t>(access)
         : bytes == 4 ? update_as<std::uint32_t>(access)
                      : update_as<std::uint16_t>(access);
}

}  // namespace warplab::sim
