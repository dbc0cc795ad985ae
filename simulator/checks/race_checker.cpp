#include "simulator/checks/race_checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warplab::sim {
namespace {

constexpr unsigned kWordBytes = 4;
constexpr unsigned kCountedPageBytes = 1024;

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
  std::vector<bool> taken_pages;  // if there is a limit on them
};

void RaceChecker::start_launch() {
  order_.start_launch();
  taken_bytes_ = 0;
  equally_written_bytes_ = 0;
  has_left_memory_out_ = false;
  copies_.assign(scope_.slots, {});
  proxies_ = decltype(proxies_)(scope_.clusters());
}

void RaceChecker::on_block_start(const Block& block) {
  order_.start_block(block);
  if (block.rank == 0 && block.launch->kernel.uses_async_proxy)
    proxy_of(block).emplace(block, order_);
}

RaceChecker::History& RaceChecker::history_of(Region& region) const {
  const bool is_all_checked =
      scope_.sample.empty() && !scope_.is_screened && region.bytes <= scope_.most_suspected_bytes;
  return region.shadow<History>(is_all_checked ? Density::dense : Density::sparse);
}

bool RaceChecker::has_room_for(Region& region, std::uint64_t offset) {
  if (region.space != Space::global || scope_.most_suspected_bytes == ~std::uint64_t{0} ||
      region.source == Region::Source::heap)
    return true;
  if (has_too_many_equal_writes()) return false;
  std::vector<bool>& pages = history_of(region).taken_pages;
  if (pages.empty()) {
    pages.resize(region.bytes / kCountedPageBytes + 1);
    limited_.push_back(&region);
  }
  if (!pages[offset / kCountedPageBytes] && taken_bytes_ < scope_.most_suspected_bytes) {
    pages[offset / kCountedPageBytes] = true;
    taken_bytes_ += kCountedPageBytes;
  }
  has_left_memory_out_ |= !pages[offset / kCountedPageBytes];
  return pages[offset / kCountedPageBytes];
}

void RaceChecker::on_block_end(const Block& block) {
  if (!copies_[block.slot].is_unused()) land(copies_[block.slot].end_block(), block);
}

void RaceChecker::on_fence(const Step& step) {
  const Block& block = *step.warp->block;
  const Async async = step.op->async;
  if (async == Async::none) return order_.fence(*step.warp, step.mask, *step.op);
  if (async == Async::cluster_arrival) return order_.arrive_in_cluster(step);
  if (async == Async::cluster_departure) return order_.depart_in_cluster(step);
  if (async == Async::proxy_fence || step.op->queue != AsyncQueue::copies) {
    if (std::optional<AsyncProxy>& proxy = proxy_of(block)) proxy->on_fence(step);
    return;
  }
  CopiesInFlight& copies = copies_[block.slot];
  for (const unsigned lane : BitsOf{step.mask}) {
    const unsigned thread = step.warp->index * kLanes + lane;
    async == Async::commit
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
      if (std::optional<AsyncProxy>& proxy = proxy_of(block))
        proxy->on_test(access.region.data + offset);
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
Time RaceChecker::oldest_time(const Step& step, const Region& region) const {
  return region.space == Space::shared ? order_.oldest_in_shared(*step.warp->block)
                                       : order_.launch_start();
}

void RaceChecker::on_cleared_access(const BatchAccess& access) {
  const BatchStep& step = access.step;
  const Op& op = *step.op;
  if ((op.kind == Kind::load && op.ordering == Ordering::plain) ||
      (!op.releases && order_.has_no_facts(step.block())))
    return;
  for (const unsigned warp : BitsOf{step.warps}) {
    if (op.ordering != Ordering::plain) {
      on_access(Access(access, warp), 0);
    } else {
      order_.fresh_lanes(*step.of_warp(warp).warp) &= ~step.masks[warp];
    }
  }
}

void RaceChecker::on_access(const Access& access, Mask checked) {
  Region& region = access.region;
  const Step& step = access.step;
  const bool is_copy = step.op->async == Async::copy;
  const Stamp stamp{0, is_copy ? Stamp::kInFlight : order_.now(*step.warp->block), step.pc(),
                    use_of(*step.op), false};
  if (step.op->is_piece && region.space == Space::shared && checked != 0) follow_copies(access);
  if (step.op->kind != Kind::load && step.op->ordering != Ordering::is_volatile)
    order_.fresh_lanes(*step.warp) &= ~access.mask;
  const ThreadId first = order_.first_thread_of(*step.warp);

  if (region.space == Space::shared && step.launch().kernel.uses_async_proxy) {
    for (const unsigned lane : BitsOf{checked}) {
      Visit visit{step, region, &access, lane, stamp, access.offsets[lane], 1};
      visit.stamp.thread = first + lane;
      report(proxy_of(*step.warp->block)->check(visit));
    }
  }

  // Most accesses are plain words whose cells hold nothing but old stamps and the thread's own.
  const bool is_plain_word = step.op->ordering == Ordering::plain &&
                             step.op->access_bytes() == kWordBytes &&
                             region.address % kWordBytes == 0;
  const Time old = oldest_time(step, region);
  History* const history = checked != 0 ? &history_of(region) : nullptr;
  for (const unsigned lane : BitsOf{access.mask}) {
    if (!has_lane(checked, lane) || !has_room_for(region, access.offsets[lane])) {
      stamp_of_lane(access, lane, stamp);
      continue;
    }
    const ThreadId thread = first + lane;
    if (is_plain_word) {
      Cell& cell = history->words[access.offsets[lane] / kWordBytes];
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
    visit_bytes(
        *history,
        {step, region, &access, lane, stamp_of_lane(access, lane, stamp), access.offsets[lane], 0},
        step.op->access_bytes());
  }
}

// Also hands on what the access releases and acquires.
Stamp RaceChecker::stamp_of_lane(const Access& access, unsigned lane, Stamp stamp) {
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
  return stamp;
}

void RaceChecker::visit_bytes(History& history, Visit visit, std::uint64_t count) {
  const std::uint64_t skew = visit.region.address % kWordBytes;
  for (const std::uint64_t end = visit.offset + count; visit.offset < end;) {
    const std::uint64_t index = (visit.offset + skew) / kWordBytes;
    Cell& word = history.words[index];
    visit.bytes = end - visit.offset >= kWordBytes && !word.is_split ? kWordBytes : 1;
    if (visit.bytes == 1 && !word.is_split) {
      std::call_once(history.has_bytes, [&] {
        history.bytes = {visit.region.bytes + std::size_t{2} * kWordBytes, history.density};
      });
      word.has_equal_writes = false;
      std::fill_n(&history.bytes[index * kWordBytes], kWordBytes, word);
      word.is_split = true;
    }
    check(word.is_split ? history.bytes[visit.offset + skew] : word, visit);
    visit.offset += visit.bytes;
  }
}

// In global memory, a bulk copy counts as an ordinary access of the thread that starts it.
void RaceChecker::on_bulk_access(const BulkAccess& access) {
  const Step& step = access.step;
  const Block& block = *step.warp->block;
  const Stamp stamp{order_.first_thread_of(*step.warp) + access.lane, order_.now(block), step.pc(),
                    access.kind == Kind::load    ? Use::read
                    : access.kind == Kind::store ? Use::write
                                                 : Use::atomic,
                    false};
  if (access.region.space == Space::shared) {
    report(proxy_of(block)->add(access, stamp));
    return check_against_ordinary(access, stamp);
  }
  for (const auto& [offset, bytes] : access.stretches)
    if (has_room_for(access.region, offset))
      visit_bytes(history_of(access.region),
                  {step, access.region, nullptr, access.lane, stamp, offset, 0}, bytes);
}

void RaceChecker::check_against_ordinary(const BulkAccess& access, const Stamp& stamp) {
  History& history = history_of(access.region);
  const Time started = order_.start_of(*access.step.warp->block);
  Visit visit{access.step, access.region, nullptr, access.lane, stamp, 0, 1};
  const auto check_cell = [&](Cell& cell) {
    if (cell.write.time >= started) check_for_async(cell.write, visit);
    if (stamp.reads()) return;
    for (const Stamp& other : cell.others) {
      if (other.time >= started) check_for_async(other, visit);
    }
    cell = {{}, {}, cell.is_split, false};
  };
  for (const auto& [start, bytes] : access.stretches) {
    for (visit.offset = start; visit.offset < start + bytes; visit.offset += kWordBytes) {
      Cell& word = history.words[visit.offset / kWordBytes];
      if (!word.is_split) check_cell(word);
      for (unsigned byte = 0; word.is_split && byte < kWordBytes; ++byte)
        check_cell(history.bytes[visit.offset + byte]);
    }
  }
}

void RaceChecker::check_for_async(const Stamp& earlier, const Visit& visit) {
  const Order order = order_of(earlier, visit);
  report(earlier, visit, order);
  if (order == Order::none || !visit.stamp.reads() ||
      proxy_of(*visit.step.warp->block)->is_fenced(earlier, visit) ||
      raced_.contains({visit.region.name, Order::none}))
    return;
  const Launch& launch = visit.step.launch();
  Finding finding = finding_at(
      launch.program, *visit.step.op, FindingKind::race,
      fmt::format(
          "{}, which {} wrote at {} with no proxy fence after it. Bulk copies and wgmma reach "
          "shared memory by a way of their own, the async proxy, and a barrier alone does not "
          "make ordinary stores visible there. Put fence.proxy.async between the stores and "
          "the barrier.",
          describe_visit(visit), describe_thread(launch, order_, earlier.thread),
          describe_line(launch.program, launch.program.ops[earlier.pc], *visit.step.op)));
  finding.subject = visit.region.name;
  report(std::move(finding));
}

bool RaceChecker::conflicts(const Stamp& earlier, const Visit& visit) const {
  return earlier.time >= oldest_time(visit.step, visit.region) &&
         conflict(earlier, visit.stamp, visit.step.launch());
}

Order RaceChecker::order_of(const Stamp& earlier, const Visit& visit) {
  if (earlier.time < oldest_time(visit.step, visit.region)) return Order::guaranteed;
  if (earlier.time == Stamp::kInFlight) return Order::none;
  return order_.precedes(earlier.thread, earlier.time, *visit.step.warp, visit.lane);
}

// A flag or a counter also comes before whatever follows a read that saw it.
Order RaceChecker::order_in(const Cell& cell, const Stamp& earlier, const Visit& visit) {
  Order order = order_of(earlier, visit);
  if (order == Order::guaranteed ||
      visit.step.launch().program.ops[earlier.pc].ordering == Ordering::plain || earlier.reads())
    return order;
  for (const Stamp& other : cell.others) {
    if (other.reads() && other.synchronises) order = std::max(order, order_of(other, visit));
  }
  return order;
}

// Threads that spin on a lock would search all that they know at every try. Keeping a stamp that
// could have gone raises no false alarm.
bool RaceChecker::may_forget(const Stamp& earlier, const Visit& visit) {
  const Step& step = visit.step;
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
  // A thread whose atomic has seen the earlier atomics on a counter comes after them all, so that
  // thread may clear the counter.
  const auto is_superseded = [&](const Stamp& earlier) {
    return (earlier.is_atomic() || earlier.use == Use::flag_write) && earlier.synchronises &&
           !visit.step.op->out.empty();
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
      if (visit.region.space == Space::global) equally_written_bytes_ += visit.bytes;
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
  if (visit.access == nullptr) return false;
  const BatchAccess& access = visit.access->whole;
  const Op& op = *access.step.op;
  const std::uint64_t start = visit.access->offsets[visit.lane];
  const auto stored_by = [&](unsigned warp, unsigned lane) {
    std::array<std::uint8_t, 32> bytes{};
    for (std::size_t element = 0; element < op.elements; ++element) {
      const std::uint64_t value = access.step.of_warp(warp).value(op.in[1 + element], lane);
      std::memcpy(&bytes[element * op.element_bytes], &value, op.element_bytes);
    }
    return bytes;
  };
  const unsigned own_warp = visit.step.warp->in_batch();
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
  const Step& step = visit.step;
  if (scope_.is_concurrent) throw NeedsOneCore{};
  // The toolkit's own kernels and tiles pass flag and data in one word, which needs no order.
  const Region& region = visit.region;
  const bool is_toolkits =
      (&region == step.warp->block->shared[kReservedShared].get()) ||
      (step.op->source.is_library && step.launch().program.ops[earlier.pc].source.is_library);
  if (!is_toolkits && raced_.emplace(region.name, order).second)
    findings_.push_back(describe_race(earlier, visit, order, order_));
}

void RaceChecker::report(std::optional<Finding> race) {
  if (!race) return;
  if (scope_.is_concurrent) throw NeedsOneCore{};
  if (raced_.emplace(race->subject, Order::none).second) findings_.push_back(std::move(*race));
}

void RaceChecker::finish_launch(std::vector<Finding>& findings) {
  findings.insert(findings.end(), findings_.begin(), findings_.end());
  findings_.clear();
  raced_.clear();
  equal_writes_.clear();
  for (Region* region : std::exchange(limited_, {})) region->drop_shadow(ShadowKind::accesses);
}

}  // namespace warplab::sim
