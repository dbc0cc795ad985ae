#include "simulator/model/sm.hpp"

#include <deque>

#include "simulator/isa/lanes.hpp"
#include "simulator/model/memory_path.hpp"
#include "simulator/model/warp_scheduler.hpp"

namespace warplab::sim {
namespace {

constexpr double kOperandCycles = 8;          // for an instruction in a queue to read its registers
constexpr double kTextureCycles = 8;          // the texture unit filters four texels in a cycle
constexpr double kProductLatencyCycles = 32;  // from a wgmma product's last step to its sums

unsigned gate_of(const TimedInstruction& instruction) {
  if (instruction.action == Action::compute) return instruction.pipe;
  if (instruction.action > Action::sample_texture) return issue_unit;
  return instruction.is_for_shared ? kSharedQueue : kGlobalQueue;
}

Stall stall_at(unsigned gate) {
  return gate == kGlobalQueue                           ? Stall::lg_throttle
         : gate == kSharedQueue || gate == special_pipe ? Stall::mio_throttle
                                                        : Stall::math_pipe_throttle;
}

// From 0 up to 1, such that successive numbers spread evenly below any share.
float turn_of(std::size_t number) {
  constexpr std::array<std::uint8_t, 8> kReversed{0, 4, 2, 6, 1, 5, 3, 7};
  return static_cast<float>(8 * kReversed[number % 8] + kReversed[number / 8 % 8]) / 64;
}

class Sm {
 public:
  Sm(const Workload& work, const SmPlan& plan, const Fitted& fitted)
      : work_(work),
        card_(work.card),
        plan_(plan),
        fitted_(fitted),
        memory_(work, fitted),
        warps_(work.room.warps),
        blocks_(work.room.blocks),
        openings_(work.resident_blocks()) {
    for (ResidentWarp& warp : warps_) free_warps_.push_back(&warp);
    for (ResidentBlock& block : blocks_) free_blocks_.push_back(&block);
    if (plan.counts_stalls) run_.stalls.resize(work.code.size());
  }

  SmRun run() {
    double now = 0;
    while (run_.instructions < plan_.most_instructions && !has_run_dry_) {
      WarpScheduler& first = *std::ranges::min_element(schedulers_, {}, &WarpScheduler::next_issue);
      if (next_block_event_ <= first.next_issue) {
        if (next_block_event_ != kNever) {
          tend_blocks(next_block_event_);
        } else if (!free_stuck_warp(now)) {
          break;
        }
      } else {
        now = first.next_issue;
        issue(first, now);
      }
    }
    run_.cycles = std::max({now, last_end_, memory_.drained_at(), serial_.free_at});
    run_.busy[barrier_unit] = barriers_.busy;
    run_.busy[constant_cache] = constants_.busy;
    for (std::size_t unit = issue_unit; unit <= tensor_pipe; ++unit)
      run_.busy[unit] /= kSchedulersPerSm;
    // The pipe for integer multiplications is half of the FP32 pipe.
    run_.busy[fp32_pipe] += run_.busy[multiply_pipe] * card_.multiply_lanes / card_.fp32_lanes;
    memory_.add_busy_cycles(run_.busy);
    run_.l1_hit_rate = memory_.l1_hit_rate();
    return std::move(run_);
  }

 private:
  // A warp that ends frees its slot, but the SM asks for more blocks only when a whole block ends.
  void tend_blocks(double now) {
    while (!vacancies_.empty() && vacancies_.front() <= now) {
      vacancies_.pop_front();
      openings_ = std::min(free_blocks_.size(), free_warps_.size() / work_.warps_per_block);
      has_run_dry_ = plan_.stops_when_it_runs_dry && started_ == plan_.count && openings_ > 0;
    }
    const auto may_start = [&] { return openings_ > 0 && started_ < plan_.count; };
    if (may_start() && now >= next_start_) start_block(now);
    next_block_event_ = std::min(vacancies_.empty() ? kNever : vacancies_.front(),
                                 may_start() ? next_start_ : kNever);
  }

  void start_block(double now) {
    --openings_;
    next_start_ = now + card_.block_start_cycles;
    ResidentBlock& block = *free_blocks_.back();
    free_blocks_.pop_back();
    block.number = started_++;
    block.arrived = 0;
    block.end = now;
    if (work_.warps_per_block % kSchedulersPerSm == 0) ++latest_scheduler_;
    const SampledBlock& sampled = plan_.blocks[block.number % plan_.blocks.size()];
    block.phases.clear();
    for (const unsigned signals : sampled.signals) block.phases.push_back({signals});
    for (const WarpPath& path : sampled.warps) {
      ResidentWarp& warp = *free_warps_.back();
      free_warps_.pop_back();
      WarpScheduler& scheduler = next_scheduler();
      warp = {.next_step = path.steps.data(),
              .steps_end = path.steps.data() + path.steps.size(),
              .request = path.requests.data(),
              .lines = path.lines.data(),
              .long_waits = static_cast<unsigned>(block.number),
              .started_at = now += fitted_.warp_start_cycles,
              .issued_at = now,
              .place = scheduler.count++,
              .scheduler = &scheduler,
              .block = &block};
      scheduler.warps[warp.place] = &warp;
      block.warps.push_back(&warp);
    }
    for (ResidentWarp* warp : std::vector(block.warps))
      prepare(*warp, warp->started_at, Stall::wait);
    for (WarpScheduler& scheduler : schedulers_) scheduler.choose();
  }

  // Warps go to the schedulers in turn, however busy those are. A block that would start at the
  // same scheduler as the block before starts one further on.
  WarpScheduler& next_scheduler() {
    const unsigned most = (work_.room.warps + kSchedulersPerSm - 1) / kSchedulersPerSm;
    while (schedulers_[++latest_scheduler_ % kSchedulersPerSm].count >= most) continue;
    return schedulers_[latest_scheduler_ % kSchedulersPerSm];
  }

  void issue(WarpScheduler& scheduler, double now) {
    ResidentWarp& warp = *scheduler.warps[scheduler.chosen];
    const TimedInstruction& instruction = *warp.next++;
    const unsigned gate = scheduler.gates[warp.place];
    if (plan_.counts_stalls) count_contention(warp, instruction, gate, now);
    ++run_.instructions;
    run_.busy[issue_unit] += instruction.issue_cycles;
    const bool is_integer = gate == integer_pipe || gate == multiply_pipe;
    scheduler.free_at =
        now + instruction.issue_cycles + (is_integer ? fitted_.integer_issue_cycles : 0);
    scheduler.keeps_warp = !instruction.yields;
    warp.issued_at = now;
    double earliest = now + instruction.stall_cycles;
    Stall reason = Stall::wait;

    Service service{now, now + fitted_.special_cycles};
    if (instruction.action == Action::compute) {
      if (gate != issue_unit) service.end += use_pipe(scheduler, instruction, now);
    } else {
      service = act(warp, instruction, now);
      if (gate != issue_unit) scheduler.enqueue(gate, now, service.start);
      if (instruction.action >= Action::await_copies && service.end > earliest) {
        earliest = service.end;
        reason =
            instruction.action == Action::await_products ? Stall::gmma : Stall::long_scoreboard;
      }
    }
    if (instruction.serial_cycles > 0) {
      serial_.serve(service.start, instruction.serial_cycles);
      service.end = std::max(service.end, serial_.free_at);
      warp.last_store_start =
          std::max(warp.last_store_start, serial_.free_at - fitted_.store_buffer_cycles);
    }
    hold_scoreboards(warp, instruction, gate, service);

    if (instruction.action == Action::barrier) {
      scheduler.ready[warp.place] = kNever;
      ++warp.block->arrived;
      release_if_all_arrived(*warp.block, service.start);
    } else if (warp.awaited_phase != 0) {
      scheduler.ready[warp.place] = kNever;
    } else {
      prepare(warp, earliest, reason);
    }
    if (!ended_phases_.empty()) wake_waiters();
    scheduler.choose();
  }

  // Returns the cycles until the pipe is done with the instruction.
  double use_pipe(WarpScheduler& scheduler, const TimedInstruction& instruction, double now) {
    run_.busy[instruction.pipe] += instruction.pipe_cycles;
    if (instruction.pipe != special_pipe) {
      scheduler.close(instruction.pipe, now, now + instruction.pipe_cycles);
      return instruction.pipe_cycles;
    }
    double& free_at = scheduler.special_pipe_free_at;
    free_at = std::max(free_at, now) + instruction.pipe_cycles;
    scheduler.close(special_pipe, now, free_at - kSpecialQueueDepth * instruction.pipe_cycles);
    return free_at - now;
  }

  Service act(ResidentWarp& warp, const TimedInstruction& instruction, double now) {
    const auto through_l1 = [&](double cycles, double latency) {
      const double start = memory_.pass(now, cycles);
      return Service{start, start + latency};
    };
    switch (instruction.action) {
      case Action::load_constant:
        return load_constant(instruction, *warp.request++, now);
      case Action::shuffle:
        return through_l1(card_.shuffle_cycles, card_.shuffle_latency_cycles);
      case Action::read_index:
        return {now, now + fitted_.index_cycles};
      case Action::sample_texture:
        return through_l1(kTextureCycles, card_.l2_latency_ns / card_.cycle_ns());
      case Action::barrier:
        now = barriers_.serve(now, card_.barrier_cycles);
        return {now, now};
      case Action::commit_copies:
        warp.copies.commit();
        return {now, now};
      case Action::await_copies:
        return {now, std::max(now, warp.copies.end_of_all_but(instruction.copies_left))};
      case Action::warpgroup_product:
        start_product(warp, instruction, now);
        return {now, now};
      case Action::await_products:
        return {now, std::max(now, warp.products.end_of_all_but(instruction.copies_left))};
      case Action::block_fence:
        return {now, now + card_.shared_latency_cycles};
      case Action::fence:
        return {now, std::max(warp.last_store, now + card_.l2_latency_ns / card_.cycle_ns())};
      default:
        return instruction.action >= Action::bulk_load ? use_phase(warp, instruction, now)
                                                       : use_memory(warp, instruction, now);
    }
  }

  // A scheduler's tensor core takes its warps' products in turn, while those warps go on.
  void start_product(ResidentWarp& warp, const TimedInstruction& instruction, double now) {
    double& end = warp.scheduler->products_end_at;
    const double read_at = memory_.pass(now, instruction.shared_cycles) + instruction.shared_cycles;
    end = std::max(std::max(end, now) + instruction.pipe_cycles, read_at);
    run_.busy[tensor_pipe] += instruction.pipe_cycles;
    warp.products.add(end + kProductLatencyCycles);
    if (instruction.closes_group) warp.products.commit();
  }

  Service use_phase(ResidentWarp& warp, const TimedInstruction& instruction, double now) {
    const Request& request = *warp.request++;
    double done = now + card_.barrier_latency_cycles;
    if (request.space == Request::Space::bulk)
      done = memory_.copy_in_bulk(instruction, request, now);
    if (instruction.action == Action::bulk_store) warp.copies.add(done);
    if (instruction.action == Action::signal_after_copies)
      done = std::max(done, warp.copies.last_end);
    signal(*warp.block, request, done);
    if (instruction.action != Action::await_phase || request.phase == 0) return {now, now};
    const Phase& phase = warp.block->phases[request.phase];
    if (phase.missing_signals > 0) warp.awaited_phase = request.phase;
    return {now, std::max(now, phase.end)};
  }

  void signal(ResidentBlock& block, const Request& request, double time) {
    if (request.phase == 0 || !request.signals) return;
    Phase& phase = block.phases[request.phase];
    phase.end = std::max(phase.end, time);
    if (--phase.missing_signals == 0) ended_phases_.emplace_back(&block, request.phase);
  }

  void wake(ResidentWarp& warp, double time) {
    warp.awaited_phase = 0;
    prepare(warp, std::max(time, warp.issued_at + 1),
            warp.request[-1].signals ? Stall::barrier : Stall::long_scoreboard);
    for (WarpScheduler& scheduler : schedulers_) scheduler.choose();
  }

  void wake_waiters() {
    while (!ended_phases_.empty()) {
      const auto [block, phase] = ended_phases_.back();
      ended_phases_.pop_back();
      for (ResidentWarp* warp : std::vector(block->warps)) {
        if (warp->awaited_phase == phase) wake(*warp, block->phases[phase].end);
      }
    }
  }

  // Where a warp's path through the machine code was guessed wrongly, warps may wait for each
  // other.
  bool free_stuck_warp(double now) {
    const auto stuck = std::ranges::find_if(warps_, &ResidentWarp::awaited_phase);
    if (stuck == warps_.end()) return false;
    wake(*stuck, now);
    wake_waiters();
    return true;
  }

  Service load_constant(const TimedInstruction& instruction, const Request& request, double now) {
    const double cycles = request.space == Request::Space::none ? fitted_.argument_cycles
                          : instruction.has_no_conflicts        ? request.least_cycles
                                                                : request.cycles;
    const double start = constants_.serve(now, cycles);
    return {start, start + cycles + fitted_.constant_cycles};
  }

  Service use_memory(ResidentWarp& warp, const TimedInstruction& instruction, double now) {
    const Request& request = *warp.request++;
    const std::uint64_t repeat = warp.block->number / plan_.blocks.size();
    const auto slot = static_cast<std::uint64_t>(&warp - warps_.data());
    Service service = memory_.serve(
        {instruction, request, warp.lines, repeat << 42, (std::uint64_t{1} << 59) + (slot << 20)},
        now);
    warp.lines += request.lines;
    if (request.lines == 0) return service;
    if (instruction.action == Action::store) {
      warp.last_store = std::max(warp.last_store, service.end);
      warp.last_store_start = std::max(warp.last_store_start, service.start);
    } else if (instruction.action == Action::copy) {
      warp.copies.add(service.end);
    } else {
      warp.has_new_load = true;
      service.end = warp.last_load = std::max(warp.last_load, service.end);
    }
    return service;
  }

  static void hold_scoreboards(ResidentWarp& warp, const TimedInstruction& instruction,
                               unsigned gate, const Service& service) {
    if (instruction.operand_scoreboard < kScoreboards) {
      double& held = warp.scoreboards[instruction.operand_scoreboard];
      if (service.start + kOperandCycles > held) {
        held = service.start + kOperandCycles;
        if (gate == kGlobalQueue) warp.long_scoreboards |= 1U << instruction.operand_scoreboard;
      }
    }
    if (instruction.result_scoreboard == kScoreboards) return;
    double& held = warp.scoreboards[instruction.result_scoreboard];
    if (service.end < held) return;
    held = service.end;
    const unsigned bit = 1U << instruction.result_scoreboard;
    warp.long_scoreboards = (warp.long_scoreboards & ~bit) | (gate == kGlobalQueue ? bit : 0);
    warp.chased_scoreboards =
        (warp.chased_scoreboards & ~bit) | (instruction.depends.on_itself ? bit : 0);
  }

  // Moves on to the next instruction that the warp runs. Returns false if its path has ended.
  bool find_next(ResidentWarp& warp, unsigned& waits_for, double& branching) {
    for (;; ++warp.next, ++run_.instructions) {
      while (warp.next == warp.block_end) {
        if (warp.next_step == warp.steps_end) return false;
        const PathStep& step = *warp.next_step++;
        const TimedInstruction* first = &work_.code[work_.block_starts[step.block]];
        if (warp.next != nullptr && warp.next[-1].action != Action::barrier &&
            !warp.skips_arithmetic) {
          branching += first == warp.next ? fitted_.fall_through_cycles : fitted_.branch_cycles;
          if (step.active_lanes != (&step)[-1].active_lanes) branching += fitted_.divergence_cycles;
        }
        warp.next = first;
        warp.block_end = work_.code.data() + work_.block_starts[step.block + 1];
        warp.turn = turn_of(step.round + warp.block->number);
        warp.skips_arithmetic = warp.turn >= share_after_packing(step);
      }
      const TimedInstruction& instruction = *warp.next;
      waits_for |= instruction.waits_for;
      const bool is_packed_away = warp.skips_arithmetic && instruction.action != Action::barrier &&
                                  instruction.action < Action::warpgroup_product &&
                                  gate_of(instruction) != kGlobalQueue;
      if (warp.turn < instruction.share && !is_packed_away) return true;
      if (!instruction.takes_request) continue;
      const Request& request = *warp.request++;
      signal(*warp.block, request, warp.issued_at);
      warp.lines += request.lines;
      if (request.lines > 0) memory_.move_bytes_of(instruction, warp.issued_at);
    }
  }

  // If lanes that idle were given work, fewer warps would run the step.
  float share_after_packing(const PathStep& step) const {
    const auto with_thread = static_cast<float>(kLanes - step.tail_lanes);
    return work_.packs_divergent_lanes ? static_cast<float>(step.active_lanes) / with_thread
           : work_.packs_tail_lanes    ? with_thread / kLanes
                                       : 1;
  }

  // Works out when the warp can issue next, as far as that depends on the warp alone.
  void prepare(ResidentWarp& warp, double earliest, Stall reason) {
    unsigned waits_for = 0;
    double branching = 0;
    if (!find_next(warp, waits_for, branching)) return end_warp(warp, earliest);
    const double fetched = earliest + branching;
    double ready = fetched;
    bool is_long = false;
    if (waits_for != 0) {
      if ((waits_for & warp.long_scoreboards) != 0) note_long_wait(warp, waits_for, fetched);
      for (const unsigned scoreboard : BitsOf{waits_for}) {
        if (warp.scoreboards[scoreboard] <= ready) continue;
        ready = warp.scoreboards[scoreboard];
        is_long = has_lane(warp.long_scoreboards, scoreboard);
      }
    }
    WarpScheduler& scheduler = *warp.scheduler;
    scheduler.ready[warp.place] = ready;
    const unsigned gate = scheduler.gates[warp.place] = gate_of(*warp.next);
    if (!plan_.counts_stalls) return;
    warp.gate_closed_before = scheduler.closed[gate];
    Stalls& stalls = run_.stalls[warp.next - work_.code.data()];
    stalls[reason] += std::max(earliest - warp.issued_at - 1, 0.0);
    stalls[Stall::branch_resolving] += fetched - earliest;
    stalls[is_long ? Stall::long_scoreboard : Stall::short_scoreboard] += ready - fetched;
  }

  // With several loads for each wait, the other waits are over at once.
  void note_long_wait(ResidentWarp& warp, unsigned waits_for, double now) {
    // The waits for a group of loads that were started together count as one.
    if (warp.last_load <= now || !std::exchange(warp.has_new_load, false)) return;
    ++run_.long_waits;
    if (++warp.long_waits % work_.loads_per_wait == 0 || (waits_for & warp.chased_scoreboards) != 0)
      return;
    for (const unsigned scoreboard : BitsOf{warp.long_scoreboards})
      warp.scoreboards[scoreboard] = now;
  }

  // A warp that is ready waits for its gate while that is closed, and otherwise for its turn.
  void count_contention(const ResidentWarp& warp, const TimedInstruction& instruction,
                        unsigned gate, double now) {
    const WarpScheduler& scheduler = *warp.scheduler;
    const double waited = now - scheduler.ready[warp.place];
    const double closed_share = std::min(
        (scheduler.closed[gate] - warp.gate_closed_before) / std::max(now - warp.issued_at, 1.0),
        1.0);
    const double throttled =
        scheduler.open_at[gate] > scheduler.free_at
            ? std::max(waited * closed_share, std::min(waited, now - scheduler.free_at))
            : waited * closed_share;
    Stalls& stalls = run_.stalls[&instruction - work_.code.data()];
    ++stalls[Stall::selected];
    stalls[stall_at(gate)] += throttled;
    const double dispatching = std::min<double>(instruction.issue_cycles - 1, waited - throttled);
    stalls[Stall::dispatch_stall] += dispatching;
    stalls[Stall::not_selected] += waited - throttled - dispatching;
  }

  // A warp that has ended counts as arrived.
  void release_if_all_arrived(ResidentBlock& block, double now) {
    if (block.arrived == 0 || block.arrived < block.warps.size()) return;
    block.arrived = 0;
    // A warp that ends here leaves the list, so this goes backwards.
    for (std::size_t index = block.warps.size(); index-- > 0;)
      prepare(*block.warps[index], now + fitted_.barrier_share * card_.barrier_latency_cycles,
              Stall::barrier);
    for (WarpScheduler& scheduler : schedulers_) scheduler.choose();
  }

  void end_warp(ResidentWarp& warp, double now) {
    const double end = std::max(now, warp.last_store_start);
    if (plan_.counts_stalls && warp.next != nullptr)
      run_.stalls[warp.next - 1 - work_.code.data()][Stall::drain] += end - now;
    run_.warp_cycles += end - warp.started_at;
    last_end_ = std::max(last_end_, end);
    warp.scheduler->remove(warp.place);
    free_warps_.push_back(&warp);
    ResidentBlock& block = *warp.block;
    std::erase(block.warps, &warp);
    block.end = std::max(block.end, end);
    if (block.warps.empty()) free_blocks_.push_back(&block);
    if (block.warps.empty() || work_.frees_each_warp) {
      const double vacant_at = block.end + fitted_.block_turn_cycles;
      vacancies_.insert(std::ranges::upper_bound(vacancies_, vacant_at), vacant_at);
      next_block_event_ = std::min(next_block_event_, vacant_at);
    }
    release_if_all_arrived(block, now);
  }

  const Workload& work_;
  const Card& card_;
  const SmPlan& plan_;
  const Fitted& fitted_;
  MemoryPath memory_;
  Server constants_;
  Server barriers_;
  Server serial_;
  std::array<WarpScheduler, kSchedulersPerSm> schedulers_{};
  unsigned latest_scheduler_ = 0;

  std::vector<ResidentWarp> warps_;
  std::vector<ResidentBlock> blocks_;
  std::vector<ResidentWarp*> free_warps_;
  std::vector<ResidentBlock*> free_blocks_;
  std::deque<double> vacancies_;  // the times at which the SM will ask for blocks, in order
  std::vector<std::pair<ResidentBlock*, std::uint16_t>> ended_phases_;  // whose waiters still sleep
  std::size_t openings_;
  std::size_t started_ = 0;
  double next_start_ = 0;
  double next_block_event_ = 0;
  double last_end_ = 0;
  bool has_run_dry_ = false;
  SmRun run_;
};

}  // namespace

SmRun run_sm(const Workload& work, const SmPlan& plan, const Fitted& fitted) {
  return Sm(work, plan, fitted).run();
}

}  // namespace warplab::sim
