#include "simulator/checks/lock_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab::sim {

void LockChecker::start_launch() {
  blocks_.assign(scope_.slots, {});
  records_.assign(scope_.records(), {});
}

bool LockChecker::is_held(const Hold& hold, const Block& block) {
  if (hold.region->is_freed) return false;
  const std::uint8_t* const word = hold.region->data + hold.offset;
  return record_of(block).locks[word].latest_hold == hold.number &&
         std::any_of(word, word + hold.taking->element_bytes, std::identity());
}

LockChecker::Hold* LockChecker::hold_of(const Step& step, unsigned lane) {
  const Block& block = *step.warp->block;
  BlockState& state = blocks_[block.slot];
  const unsigned own = step.warp->index * kLanes + lane;
  for (const unsigned thread : {own, state.of_all.value_or(own)}) {
    const auto found = state.of_threads.find(thread);
    if (found != state.of_threads.end() && is_held(found->second, block)) return &found->second;
  }
  return nullptr;
}

void LockChecker::on_atomic_done(const Access& access) {
  const Step& step = access.step;
  const Op& op = *step.op;
  const Block& block = *step.warp->block;
  for (const unsigned lane : BitsOf{access.mask}) {
    if (step.value(op.out[0], lane) != 0 || step.value(op.in.back(), lane) == 0 ||
        (op.is_compare_and_swap && step.value(op.in[1], lane) != 0))
      continue;
    Record& record = record_of(block);
    Hold hold{&access.region, access.offsets[lane], &op, order_.first_thread_of(*step.warp) + lane,
              ++record.holds};
    if (op.acquires) hold.acquired = op.is_block_scope ? Reach::block : Reach::device;
    record.locks[hold.lock()].latest_hold = hold.number;
    const auto [entry, is_new] =
        blocks_[block.slot].of_threads.emplace(step.warp->index * kLanes + lane, hold);
    if (!is_new) end(std::exchange(entry->second, hold), block);
  }
}

void LockChecker::on_barrier(const Block& block) {
  BlockState& state = blocks_[block.slot];
  state.of_all.reset();
  for (const auto& [thread, hold] : state.of_threads) {
    if (is_held(hold, block)) state.of_all = thread;
  }
}

void LockChecker::on_fence(const Step& step) {
  if (blocks_[step.warp->block->slot].of_threads.empty()) return;
  const Reach reach = step.op->is_block_scope ? Reach::block : Reach::device;
  for (const unsigned lane : BitsOf{step.mask}) {
    Hold* const hold = hold_of(step, lane);
    if (hold == nullptr) continue;
    if (step.op->acquires) hold->acquired = std::max(hold->acquired, reach);
    if (step.op->releases && reach >= hold->unreleased) hold->unreleased = Reach::thread;
    if (step.op->releases && reach == Reach::device) hold->owes_device_fence = false;
  }
}

void LockChecker::follow(const Access& access) {
  const Step& step = access.step;
  const Op& op = *step.op;
  if (op.ordering > Ordering::is_volatile) return on_fence(step);
  if (access.region.space != Space::global && access.region.space != Space::shared) return;
  for (const unsigned lane : BitsOf{access.mask}) {
    Hold* const hold = hold_of(step, lane);
    const void* const address = access.region.data + access.offsets[lane];
    if (hold == nullptr || address == hold->lock()) continue;
    if (access.region.space == Space::global) hold->owes_device_fence = true;
    Datum& datum = record_of(*step.warp->block).data[{hold->lock(), address}];
    if (datum.write) compare(*hold, *datum.write, access, lane);
    if (datum.read && op.kind == Kind::store) compare(*hold, *datum.read, access, lane);
    (op.kind == Kind::store ? datum.write : datum.read) =
        Touch{*hold, order_.first_thread_of(*step.warp) + lane, order_.now(*step.warp->block)};
  }
}

void LockChecker::compare(Hold& hold, const Touch& earlier, const Access& access, unsigned lane) {
  const Step& step = access.step;
  const Reach apart = is_same_block(hold.thread, earlier.thread) ? Reach::block : Reach::device;
  // Shared memory's addresses are reused by later blocks.
  const bool is_shared =
      access.region.space == Space::shared || hold.region->space == Space::shared;
  if (earlier.hold.number == hold.number || (is_shared && apart == Reach::device) ||
      order_.plainly_precedes(earlier.thread, earlier.time, *step.warp, lane))
    return;
  hold.unreleased = std::max(hold.unreleased, apart);
  const Block& block = *step.warp->block;
  Lock& lock = record_of(block).locks[hold.lock()];
  lock.is_used_across_blocks = lock.is_used_across_blocks || apart == Reach::device;
  if (lock.is_used_across_blocks && lock.if_used_across_blocks)
    report(*lock.if_used_across_blocks, step.launch());
  for (const Hold* holder : {&std::as_const(hold), &earlier.hold}) {
    if (!is_shared && holder->taking->is_block_scope)
      report(*holder, block, Reach::device,
             "another block takes it too. An atomic of block scope is atomic only within its "
             "block: use the plain one.");
    if (holder->acquired < (is_shared ? Reach::block : Reach::device))
      report(*holder, block, holder->acquired == Reach::thread ? Reach::block : Reach::device,
             "uses what it guards with no fence of enough scope before, so it may see old values. "
             "Call __threadfence() right after taking the lock.");
  }
}

void LockChecker::end(const Hold& hold, const Block& block) {
  const bool is_unreleased = hold.unreleased != Reach::thread;
  if ((is_unreleased || hold.owes_device_fence) && !is_held(hold, block))
    report(hold, block, is_unreleased ? Reach::block : Reach::device,
           "gives it back with no fence of enough scope before, so the next holder may see old "
           "values. Call __threadfence() right before giving it back.");
}

void LockChecker::on_block_end(const Block& block) {
  for (const auto& [thread, hold] : blocks_[block.slot].of_threads) end(hold, block);
  forget(block);
}

void LockChecker::forget(const Block& block) {
  if (blocks_[block.slot].of_threads.empty()) return;
  blocks_[block.slot] = {};
  if (!scope_.blocks_communicate) record_of(block) = {};
}

// What is enough within a block is a fault once any other block uses what the lock guards.
void LockChecker::report(const Hold& hold, const Block& block, Reach needed,
                         const char* complaint) {
  Lock& lock = record_of(block).locks[hold.lock()];
  if (needed == Reach::block || lock.is_used_across_blocks) {
    report({hold, complaint}, *block.launch);
  } else if (!lock.if_used_across_blocks) {
    lock.if_used_across_blocks = {hold, complaint};
  }
}

void LockChecker::report(const Complaint& complaint, const Launch& launch) {
  const Hold& hold = complaint.hold;

  if (scope_.is_concurrent) throw NeedsOneCore{};
  if (finding_ || hold.taking->source.is_library) return;
  finding_ = finding_at(launch.program, *hold.taking, FindingKind::race,
                        fmt::format("{} takes a lock here, and {}",
                                    describe_thread(launch, order_.block_of(hold.thread),
                                                    hold.thread % (1U << kThreadBits)),
                                    complaint.text));
}

void LockChecker::finish_launch(std::vector<Finding>& findings) {
  if (!finding_) return;
  // It names the cause of the races that the missing fence lets through.
  std::erase_if(findings, [](const Finding& other) { return other.kind == FindingKind::race; });
  findings.push_back(*std::exchange(finding_, std::nullopt));
}

}  // namespace warplab::sim
