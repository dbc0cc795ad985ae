#include "simulator/checks/race_checker.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/isa/addresses.hpp"

namespace warplab::sim {
namespace {

constexpr unsigned kWordBytes = 4;
constexpr unsigned kLockedBytes = 4096;

// 0 within a warp, 1 within a block, 2 between blocks.
int distance(ThreadId a, ThreadId b) {
  return !is_same_block(a, b) ? 2 : (a ^ b) >= kLanes ? 1 : 0;
}

}  // namespace

struct RaceChecker::History final : Shadow {
  static constexpr ShadowKind kKind = ShadowKind::accesses;

  History(const Region& region, Density density)
      : words(region.bytes / kWordBytes + 2, density), density(density) {}

  ZeroPages<Cell> words;
  ZeroPages<Cell> bytes;  // made when an access first touches part of a word
  std::once_flag has_bytes;
  Density density;
};

void RaceChecker::start_launch() {
  order_.start_launch();
  copies_.assign(scope_.slots, {});
}

void RaceChecker::on_block_end(const Block& block) {
  if (!copies_[block.slot].is_unused()) land(copies_[block.slot].end_block(), block);
}

void RaceChecker::on_fence(const Step& step) {
  const Block& block = *step.warp->block;
  if (step.op->async == Async::none) return order_.fence(*step.warp, step.mask, *step.op);
  CopiesInFlight& copies = copies_[block.slot];
  for (const unsigned lane : BitsOf{step.mask}) {
    const unsigned thread = step.warp->index * kLanes + lane;
    step.op->async == Async::commit
        ? copies.commit(thread)
        : land(copies.wait(thread, step.op->immediate, order_.now(block)), block);
  }
}

void RaceChecker::follow_copies(const Access& access) {
  const Op& op = *access.step.op;
  const Block& block = *access.step.warp->block;
  CopiesInFlight& copies = copies_[block.slot];
  for (const unsigned lane : BitsOf{access.mask}) {
    const unsigned thread = access.step.warp->index * kLanes + lane;
    const auto offset = static_cast<std::uint32_t>(access.offsets[lane]);
    if (op.async == Async::copy) {
      copies.start({&access.region, offset, op.access_bytes(), thread});
    } else if (op.async == Async::hand_over) {
      copies.hand_over(thread, access.region.data + offset, order_.now(block));
    } else if (op.instruction.opcode == Opcode::mbarrier && op.kind == Kind::load) {
      land(copies.test(access.region.data + offset), block);
    }
  }
}

void RaceChecker::land(const CopiesInFlight::Copies& copies, const Block& block) {
  for (const CopiesInFlight::Copy& copy : copies) {
    History& history = copy.region->shadow<History>(Density::dense);
    const auto land_in = [&](Cell& cell) {
      if (cell.write.time == Stamp::kInFlight &&
          cell.write.thread == order_.first_thread_of(block.warps[0]) + copy.thread)
        cell.write.time = copy.time;
    };
    for (std::uint32_t offset = copy.offset; offset < copy.offset + copy.bytes;
         offset += kWordBytes) {
      Cell& word = history.words[offset / kWordBytes];
      land_in(word);
      for (unsigned byte = 0; word.is_split && byte < kWordBytes; ++byte)
        land_in(history.bytes[offset + byte]);
    }
  }
}

// Older stamps in shared memory may be those of the block that had this slot before.
Time RaceChecker::oldest_time(const Access& access) const {
  return access.region.space == Space::shared ? order_.last_barrier(*access.step.warp->block)
                                              : order_.launch_start();
}

void RaceChecker::on_access(const Access& access) {
  Region& region = access.region;
  if (region.space != Space::global && region.space != Space::shared) return;
  const Step& step = access.step;
  History& history =
      region.shadow<History>(scope_.sample.empty() ? Density::dense : Density::sparse);
  const bool is_copy = step.op->async == Async::copy;
  const Stamp stamp{0, is_copy ? Stamp::kInFlight : order_.now(*step.warp->block), step.pc(),
                    use_of(*step.op), false};
  if (step.op->is_piece && region.space == Space::shared) follow_copies(access);
  if (step.op->kind != Kind::load && step.op->ordering != Ordering::is_volatile)
    order_.fresh_lanes(*step.warp) &= ~access.mask;
  const ThreadId first = order_.first_thread_of(*step.warp);

  // Most accesses are plain words whose cells hold nothing but old stamps and the thread's own.
  const bool is_plain_word = step.op->ordering == Ordering::plain &&
                             step.op->access_bytes() == kWordBytes &&
                             region.address % kWordBytes == 0;
  const Time old = oldest_time(access);
  const bool needs_locks = scope_.is_concurrent && region.space == Space::global;
  std::unique_lock<std::mutex> lock;
  for (const unsigned lane : BitsOf{access.mask}) {
    if (needs_locks) {
      const std::uint64_t page = (region.address + access.offsets[lane]) / kLockedBytes;
      if (Lock& wanted = page_locks_[page % page_locks_.size()]; lock.mutex() != &wanted) {
        lock = {};
        lock = std::unique_lock<std::mutex>(wanted);
      }
    }
    const ThreadId thread = first + lane;
    if (is_plain_word) {
      Cell& cell = history.words[access.offsets[lane] / kWordBytes];
      const auto is_harmless = [&](const Stamp& s) {
        return s.time < old || (s.thread == thread && s.time != Stamp::kInFlight);
      };
      if (is_harmless(cell.write) && is_harmless(cell.others[0]) && is_harmless(cell.others[1]) &&
          !cell.is_split && !cell.has_equal_writes) {
        // In two steps, since copying a stamp that was just changed stalls the CPU.
        Stamp& kept = stamp.use == Use::write ? cell.write : cell.others[0];
        kept = stamp;
        kept.thread = thread;
        continue;
      }
    }
    visit_lane(access, history, lane, stamp);
  }
}

void RaceChecker::visit_lane(const Access& access, History& history, unsigned lane, Stamp stamp) {
  const Op& op = *access.step.op;
  const Warp& warp = *access.step.warp;
  const std::uint64_t start = access.offsets[lane];
  stamp.thread = order_.first_thread_of(warp) + lane;
  if (op.ordering != Ordering::plain) {
    Mask& fresh = order_.fresh_lanes(warp);
    if (stamp.use == Use::write && has_lane(fresh, lane)) stamp.use = Use::flag_write;
    // A volatile read of anything but a flag shows that the thread has gone back to its data.
    if (op.kind == Kind::load && !op.is_poll && access.region.space == Space::shared)
      fresh &= ~lane_bit(lane);
    stamp.synchronises = order_.synchronise(warp, lane, op, access.region.data + start,
                                            access.region.space == Space::shared) ||
                         stamp.reads();
  }

  const std::uint64_t skew = access.region.address % kWordBytes;
  const unsigned piece = std::min(op.access_bytes(), kWordBytes);
  for (std::uint64_t offset = start; offset < start + op.access_bytes(); offset += piece) {
    const std::uint64_t index = (offset + skew) / kWordBytes;
    Cell& word = history.words[index];
    if (piece == kWordBytes && !word.is_split) {
      check(word, {access, lane, stamp, offset, kWordBytes});
      continue;
    }
    std::call_once(history.has_bytes, [&] {
      history.bytes = {access.region.bytes + std::size_t{2} * kWordBytes, history.density};
    });
    if (!word.is_split) {
      word.has_equal_writes = false;
      std::fill_n(&history.bytes[index * kWordBytes], kWordBytes, word);
      word.is_split = true;
    }
    for (std::uint64_t byte = offset; byte < offset + piece; ++byte) {
      check(history.bytes[byte + skew], {access, lane, stamp, byte, 1});
    }
  }
}

bool RaceChecker::conflicts(const Stamp& earlier, const Visit& visit) const {
  return earlier.time >= oldest_time(visit.access) &&
         conflict(earlier, visit.stamp, visit.access.step.launch().program.ops.data());
}

Order RaceChecker::order_of(const Stamp& earlier, const Visit& visit) {
  if (earlier.time < oldest_time(visit.access)) return Order::guaranteed;
  if (earlier.time == Stamp::kInFlight) return Order::none;
  return order_.precedes(earlier.thread, earlier.time, *visit.access.step.warp, visit.lane);
}

// A flag or a counter also comes before whatever follows a read that saw it.
Order RaceChecker::order_in(const Cell& cell, const Stamp& earlier, const Visit& visit) {
  Order order = order_of(earlier, visit);
  if (order == Order::guaranteed ||
      visit.access.step.launch().program.ops[earlier.pc].ordering == Ordering::plain ||
      earlier.reads())
    return order;
  for (const Stamp& other : cell.others) {
    if (other.reads() && other.synchronises) order = std::max(order, order_of(other, visit));
  }
  return order;
}

// Threads that spin on a lock would search all that they know at every try. Keeping a stamp that
// could have gone raises no false alarm.
bool RaceChecker::may_forget(const Stamp& earlier, const Visit& visit) {
  const Step& step = visit.access.step;
  return step.op->is_compare_and_swap
             ? order_.plainly_precedes(earlier.thread, earlier.time, *step.warp, visit.lane)
             : order_of(earlier, visit) == Order::guaranteed;
}

void RaceChecker::check(Cell& cell, const Visit& visit) {
  if (cell.has_equal_writes && cell.write.time < order_.launch_start())
    cell.has_equal_writes = false;
  if (!check_write(cell, visit)) return;
  for (const Stamp& other : cell.others) {
    if (conflicts(other, visit)) report(other, visit, order_in(cell, other, visit));
  }
  if (visit.stamp.reads()) return remember(cell, visit.stamp, visit);
  // A ticket that is drawn after others stands for them, so its holder may clear the counter.
  const auto is_superseded = [&](const Stamp& earlier) {
    return (earlier.is_atomic() || earlier.use == Use::flag_write) && earlier.synchronises &&
           !visit.access.step.op->out.empty();
  };
  for (Stamp& other : cell.others) {
    if (other.reads()) other.synchronises = false;
    if (is_superseded(other)) other = {};
  }
  if (cell.write.use != Use::write && !is_superseded(cell.write) && !may_forget(cell.write, visit))
    remember(cell, cell.write, visit);
  if (std::exchange(cell.has_equal_writes, false)) {
    const std::lock_guard lock(equal_writes_lock_);
    equal_writes_.erase(&cell);
  }
  cell.write = visit.stamp;
}

// Returns false for a write that only repeats the value of an unordered one, and so changes
// nothing.
bool RaceChecker::check_write(Cell& cell, const Visit& visit) {
  if (!conflicts(cell.write, visit)) return true;
  const Order after_first = order_in(cell, cell.write, visit);
  const bool follows_first = after_first == Order::guaranteed;
  if (follows_first && !cell.has_equal_writes) return true;
  // The other block's value may not have reached memory yet.
  if (scope_.is_concurrent && !follows_first &&
      distance(cell.write.thread, visit.stamp.thread) == 2)
    throw NeedsOneCore{};

  if (visit.stamp.stores() && cell.write.stores() && stores_same_value(visit)) {
    if (visit.stamp.time != Stamp::kInFlight) {
      cell.has_equal_writes = true;
      equal_writes_at(cell).push_back(visit.stamp);
    }
    return false;
  }
  const std::vector<Stamp> none;
  const std::vector<Stamp>& equal = cell.has_equal_writes ? equal_writes_at(cell) : none;
  if (!visit.stamp.reads()) {
    report(cell.write, visit, after_first);
    for (const Stamp& write : equal) report(write, visit, order_in(cell, write, visit));
    return true;
  }
  // After any one of the equal writes, a read gets that value.
  Order best = after_first;
  for (auto write = equal.rbegin(); write != equal.rend() && best != Order::guaranteed; ++write)
    best = std::max(best, order_of(*write, visit));
  report(cell.write, visit, best);
  return true;
}

std::vector<Stamp>& RaceChecker::equal_writes_at(const Cell& cell) {
  const std::lock_guard lock(equal_writes_lock_);
  return equal_writes_[&cell];
}

bool RaceChecker::stores_same_value(const Visit& visit) {
  const BatchAccess& access = visit.access.whole;
  const Op& op = *access.step.op;
  const std::uint64_t start = visit.access.offsets[visit.lane];
  const auto stored_by = [&](unsigned warp, unsigned lane) {
    std::array<std::uint8_t, 32> bytes{};
    for (std::size_t element = 0; element < op.elements; ++element) {
      const std::uint64_t value = access.step.of_warp(warp).value(op.in[1 + element], lane);
      std::memcpy(&bytes[element * op.element_bytes], &value, op.element_bytes);
    }
    return bytes;
  };
  const unsigned own_warp = visit.access.step.warp->in_batch();
  const auto own = stored_by(own_warp, visit.lane);
  const auto equals = [&](const std::uint8_t* present) {
    const std::uint64_t within = visit.offset - start;
    return std::memcmp(present + within, &own[within], visit.bytes) == 0;
  };
  // Earlier threads of this very store come first, though memory does not show their values yet.
  for (unsigned thread = own_warp * kLanes + visit.lane; thread-- > 0;) {
    const unsigned warp = thread / kLanes;
    const unsigned lane = thread % kLanes;
    if (has_lane(access.step.masks[warp], lane) && access.offset(warp, lane) == start)
      return equals(stored_by(warp, lane).data());
  }
  return equals(access.region.data + start);
}

// Of many unordered accesses, the two that are furthest apart are the hardest to come after.
void RaceChecker::remember(Cell& cell, const Stamp& stamp, const Visit& visit) {
  auto& [first, second] = cell.others;
  if (may_forget(first, visit)) {
    first = stamp;
  } else if (may_forget(second, visit) ||
             distance(first.thread, stamp.thread) >= distance(first.thread, second.thread)) {
    second = stamp;
  }
}

void RaceChecker::report(const Stamp& earlier, const Visit& visit, Order order) {
  if (order == Order::guaranteed) return;
  const Step& step = visit.access.step;
  if (scope_.is_concurrent) throw NeedsOneCore{};
  // The toolkit's own kernels and tiles pass flag and data in one word, which needs no order.
  const Region& region = visit.access.region;
  const bool is_toolkits =
      (region.space == Space::shared && region.address == shared_address(kReservedShared)) ||
      (step.op->source.is_library && step.launch().program.ops[earlier.pc].source.is_library);
  if (!is_toolkits && raced_.emplace(region.name, order).second)
    findings_.push_back(describe_race(earlier, visit, order, order_));
}

void RaceChecker::finish_launch(std::vector<Finding>& findings) {
  findings.insert(findings.end(), findings_.begin(), findings_.end());
  findings_.clear();
  raced_.clear();
  equal_writes_.clear();
}

}  // namespace warplab::sim
