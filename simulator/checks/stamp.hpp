// One access as the race checker remembers it, and which two accesses need an order.
#pragma once

#include "simulator/checks/knowledge.hpp"
#include "simulator/engine/threads.hpp"

namespace warplab::sim {

enum class Use : std::uint8_t {
  read,
  synchronising_read,
  write,
  flag_write,  // a volatile store that follows a fence
  atomic,
  compare_and_swap,
};

// A time of 0 is older than any launch, so a zeroed stamp conflicts with nothing.
struct Stamp {
  static constexpr Time kInFlight = ~Time{0};  // of an asynchronous copy

  ThreadId thread;
  Time time;
  std::uint32_t pc : 28;
  Use use : 3;
  bool synchronises : 1;  // a write that hands something over, or a read that saw the last write

  bool reads() const { return use <= Use::synchronising_read; }
  bool stores() const { return use == Use::write || use == Use::flag_write; }
  bool is_atomic() const { return use >= Use::atomic; }
};

inline Use use_of(const Op& op) {
  if (op.kind == Kind::load)
    return op.ordering == Ordering::plain ? Use::read : Use::synchronising_read;
  if (op.is_compare_and_swap) return Use::compare_and_swap;
  return op.ordering > Ordering::is_volatile ? Use::atomic : Use::write;
}

inline bool is_out_of_scope(const Stamp& a, const Stamp& b, const Launch& launch) {
  const auto cluster_of = [&](const Stamp& one) {
    return (one.thread >> kThreadBits) / launch.cluster_size();
  };
  const std::vector<Op>& ops = launch.program.ops;
  return (ops[a.pc].is_block_scope || ops[b.pc].is_block_scope) && cluster_of(a) != cluster_of(b);
}

// PTX lets any two volatile accesses meet. But a program that counts on their order, as old
// reductions within a warp do, is wrong. So a volatile store passes only as a flag: after a fence,
// or when a loop waits for it.
inline bool conflict(const Stamp& a, const Stamp& b, const Launch& launch) {
  if (a.use > b.use) return conflict(b, a, launch);
  if (b.reads()) return false;
  // The usual compare-and-swap loop starts with a plain read, and checks what it read.
  if (a.use == Use::read) return b.use != Use::compare_and_swap;
  if (a.stores() && b.stores()) return true;
  if (a.use != Use::write && b.use != Use::write) return is_out_of_scope(a, b, launch);
  const std::vector<Op>& ops = launch.program.ops;
  const Op& store = ops[a.use == Use::write ? a.pc : b.pc];
  const Op& other = ops[a.use == Use::write ? b.pc : a.pc];
  return store.ordering == Ordering::plain || !other.is_poll;
}

}  // namespace warplab::sim
