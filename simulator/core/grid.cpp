#include "simulator/core/grid.hpp"

#include <fmt/format.h>

#include "simulator/core/barrier.hpp"
#include "simulator/core/card.hpp"
#include "simulator/core/interpreter.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint32_t kRecursionBytes = 4096;

// What a register holds before it is written, so that using one gives a result that stands out.
constexpr std::uint32_t kJunk = 0xcdcdcdcd;

std::uint32_t stack_bytes(const Launch& launch) {
  std::uint32_t of_callees = 0;
  for (const std::uint32_t callee : launch.kernel.callees) {
    of_callees += launch.program.functions[callee].local_bytes;
  }
  return launch.kernel.local_bytes + (of_callees == 0 ? 0 : of_callees + kRecursionBytes);
}

void equip_warp(Warp& warp, const Launch& launch) {
  const std::uint64_t threads = launch.block.count() - std::uint64_t{warp.index} * kLanes;
  warp.lanes = threads >= kLanes ? kAllLanes : lane_bit(static_cast<unsigned>(threads)) - 1;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Dim3 position = launch.block.position_of(warp.index * kLanes + lane);
    warp.thread_index[0][lane] = position.x;
    warp.thread_index[1][lane] = position.y;
    warp.thread_index[2][lane] = position.z;
  }
  Row junk;
  junk.fill(kJunk);
  warp.registers.assign(kTransferRows + launch.kernel.rows, junk);
  if (const std::uint64_t bytes = stack_bytes(launch); bytes > 0) {
    warp.local = std::make_unique<Region>("its local arrays", Space::local, bytes * kLanes);
  }
}

// A place for one resident block. Later blocks reuse its registers and its shared memory.
std::unique_ptr<Block> make_place(const Launch& launch, unsigned place) {
  auto block = std::make_unique<Block>();
  block->launch = &launch;
  block->place = place;
  block->warps.resize((launch.block.count() + kLanes - 1) / kLanes);
  for (unsigned i = 0; i < block->warps.size(); ++i) {
    Warp& warp = block->warps[i];
    warp.block = block.get();
    warp.index = i;
    warp.place = place * static_cast<unsigned>(block->warps.size()) + i;
    equip_warp(warp, launch);
  }
  block->shared.resize(launch.program.shared_variables.size());
  for (const std::uint32_t index : launch.kernel.shared_variables) {
    const SharedVariable& variable = launch.program.shared_variables[index];
    block->shared[index] = std::make_unique<Region>(
        variable.name, Space::shared,
        index == kDynamicShared ? launch.dynamic_shared_bytes : variable.bytes);
    block->shared[index]->address = shared_address(index);
  }
  return block;
}

class Grid {
 public:
  Grid(const Launch& launch, const Schedule& schedule, Memory& memory, const Observers& observers)
      : launch_(launch),
        schedule_(schedule),
        observers_(observers),
        interpreter_(memory, observers, schedule.next_needed) {}

  void run() {
    const std::size_t capacity =
        std::size_t{card::kMultiprocessors} * launch_.blocks_per_multiprocessor;
    const auto grow_to = [&](std::size_t count) {
      while (places_.size() < std::min(count, capacity) && !is_exhausted_) {
        start(*places_.emplace_back(make_place(launch_, static_cast<unsigned>(places_.size()))));
      }
    };
    grow_to(schedule_.resident_blocks);
    for (bool is_running = true; is_running;) {
      is_running = false;
      has_progressed_ = false;
      for (const std::unique_ptr<Block>& block : places_) {
        if (block->live_threads == 0) continue;
        is_running = true;
        take_turn(*block);
      }
      // They may be waiting for blocks that a card would hold beside them.
      if (!has_progressed_) grow_to(2 * places_.size());
    }
  }

 private:
  std::optional<std::uint64_t> next_block() {
    if (schedule_.next_block) return schedule_.next_block();
    return started_ < launch_.grid.count() ? std::optional(started_++) : std::nullopt;
  }

  void start(Block& block) {
    const std::optional<std::uint64_t> index = is_exhausted_ ? std::nullopt : next_block();
    is_exhausted_ = !index;
    if (!index) return;
    block.index = *index;
    block.position = launch_.grid.position_of(*index);
    block.live_threads = static_cast<unsigned>(launch_.block.count());
    block.arrived = {};
    const auto kernel =
        static_cast<std::uint32_t>(&launch_.kernel - launch_.program.functions.data());
    for (Warp& warp : block.warps) {
      warp.alive = warp.lanes;
      warp.idle_polls = 0;
      warp.steps = 0;
      warp.paths.push_back({.pc = launch_.kernel.entry, .mask = warp.lanes, .frame = {kernel}});
    }
    for (Observer* observer : observers_) observer->on_block_start(block);
  }

  void take_turn(Block& block) {
    bool has_run = false;
    for (Warp& warp : block.warps) {
      if (warp.alive == 0) continue;
      const std::uint64_t before = warp.steps;
      const Interpreter::Outcome outcome = interpreter_.run(warp);
      has_run = has_run || outcome != Interpreter::Outcome::blocked;
      has_progressed_ = has_progressed_ || outcome == Interpreter::Outcome::ran;
      steps_since_an_end_ = warp.alive == 0 ? 0 : steps_since_an_end_ + warp.steps - before;
      if (steps_since_an_end_ > schedule_.hang_steps) report_hang(warp);
    }
    if (!has_run) report_deadlock(block);
    if (block.live_threads > 0) return;
    for (Observer* observer : observers_) observer->on_block_end(block);
    start(block);
  }

  [[noreturn]] void report_hang(Warp& warp) const {
    // The path that is furthest behind is the one in the loop.
    const Path& path = *std::min_element(warp.paths.begin(), warp.paths.end(),
                                         [](const Path& a, const Path& b) { return a.pc < b.pc; });
    Step step = step_of(warp, path);
    while (!step.op->ends_segment()) ++step.op;
    throw_fault(step, "hang",
                fmt::format("{} is still looping here after {} million steps in which no warp "
                            "ended. Check that the loop's variable moves towards its limit, and "
                            "that whatever it waits for can happen.",
                            describe_thread(step, first_lane(path.mask)),
                            schedule_.hang_steps / 1'000'000));
  }

  const Launch& launch_;
  const Schedule& schedule_;
  const Observers& observers_;
  Interpreter interpreter_;
  std::vector<std::unique_ptr<Block>> places_;
  std::uint64_t started_ = 0;
  std::uint64_t steps_since_an_end_ = 0;
  bool is_exhausted_ = false;
  bool has_progressed_ = false;
};

}  // namespace

void run_grid(const Launch& launch, const Schedule& schedule, Memory& memory,
              const Observers& observers) {
  Grid(launch, schedule, memory, observers).run();
}

}  // namespace warplab::sim
