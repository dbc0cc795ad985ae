// Blocks that take tickets, wait for flags or print can tell in which order they run. So as many
// are resident as on the card, and they go in rounds. First, those that are furthest behind run
// their ordered operations, one block after another. Then they run on, on all cores, to their next.
// The blocks of a cluster take their turns together.
#include <algorithm>
#include <atomic>

#include "simulator/engine/blocks.hpp"
#include "simulator/engine/grid.hpp"
#include "simulator/engine/interpreter.hpp"

namespace warplab::sim {
namespace {

// Blocks that are this close to the one furthest behind join its round.
constexpr std::uint64_t kRoundInstructions = 256;

// In the opposite order, a block runs alone for this many instructions, unless it has to wait.
constexpr std::uint64_t kInstructionsAhead = 1 << 14;

// A round with fewer instructions ends before the other cores have woken.
constexpr std::uint64_t kInstructionsWorthSharing = 20'000;

// Together, the blocks hang after this many times the instructions that one may take. Instructions
// spent on spinning count that many times over.
constexpr std::uint64_t kPatience = 32;

class Rounds {
 public:
  explicit Rounds(const GridRun& run)
      : run_(run), schedule_(run.schedule), maker_(run.launch, run.observers) {
    interpreters_.reserve(schedule_.cores);
    for (unsigned core = 0; core < schedule_.cores; ++core)
      interpreters_.emplace_back(run.memory, schedule_.hang_instructions);
    for (unsigned place = 0; place < slots_of(run.launch, schedule_) / run.launch.cluster_size();
         ++place)
      start(residents_.emplace_back(Resident{maker_.make(place)}));
  }

  std::uint64_t run() {
    while (!residents_.empty()) {
      run_.launch.is_in_opposite_order ? choose_one_block() : choose_round();
      for (Resident* resident : round_) {
        resident->cluster->move_to(0);
        resident->cluster->has_spun = false;
        interpreters_[0].run_ordered(*resident->cluster);
      }
      run_unordered();
      for (Resident* resident : round_) account_for(*resident);
      if (instructions_ > schedule_.budget) throw OverBudget{};
      std::erase_if(residents_, [](const Resident& r) { return r.cluster->live_threads == 0; });
      if (schedule_.on_progress) schedule_.on_progress(started_);
    }
    return instructions_;
  }

 private:
  struct Resident {
    std::unique_ptr<Cluster> cluster;
    std::uint64_t index = 0;
    std::uint64_t time = 0;   // in instructions of one warp, since the launch began
    std::uint64_t clock = 0;  // these two: the cluster's own, as last accounted for
    std::uint64_t instructions = 0;
    bool is_pinned = false;
    std::exception_ptr failure{};
  };

  void start(Resident& resident) {
    resident.index = started_ / run_.launch.cluster_size();
    resident.clock = resident.instructions = 0;
    resident.is_pinned =
        std::binary_search(schedule_.pinned.begin(), schedule_.pinned.end(), started_);
    started_ += run_.launch.cluster_size();
    resident.cluster->move_to(0);
    maker_.start(*resident.cluster, resident.index);
  }

  // A block that spins tries once in every round, and holds no other back.
  void choose_round() {
    std::optional<std::uint64_t> earliest;
    for (const Resident& resident : residents_) {
      if (!resident.cluster->has_spun)
        earliest = std::min(earliest.value_or(resident.time), resident.time);
    }
    round_.clear();
    for (Resident& resident : residents_) {
      if (resident.cluster->has_spun && earliest) resident.time = *earliest;
      if (!earliest || resident.time <= *earliest + kRoundInstructions) round_.push_back(&resident);
    }
    // Neighbours swap turns, or code that counts on the blocks' order would be right by luck. What
    // a kernel prints stays in order, to be read.
    const std::uint64_t swap = run_.launch.kernel.prints ? 0 : 1;
    std::ranges::sort(round_, {}, [&](const Resident* resident) {
      return std::pair(resident->time, resident->index ^ swap);
    });
  }

  // The block that has the turn keeps it until it spins, ends or is far ahead.
  void choose_one_block() {
    const bool is_turn_over =
        turn_ < residents_.size() && (residents_[turn_].cluster->has_spun ||
                                      residents_[turn_].time > turn_start_ + kInstructionsAhead);
    if (is_turn_over || turn_ >= residents_.size()) {
      turn_ = turn_ + 1 < residents_.size() ? turn_ + 1 : 0;
      turn_start_ = residents_[turn_].time;
    }
    round_.assign(1, &residents_[turn_]);
  }

  void run_unordered() {
    std::atomic<std::uint64_t> instructions = 0;
    const auto run_one = [&](Resident& resident, unsigned core) {
      Cluster& cluster = *resident.cluster;
      if (cluster.live_threads == 0) return;
      const std::uint64_t before = cluster.instructions;
      try {
        cluster.move_to(core);
        interpreters_[core].run_unordered(cluster);
      } catch (...) {
        resident.failure = std::current_exception();
      }
      instructions += cluster.instructions - before;
    };
    for (Resident* resident : round_) {
      if (resident->is_pinned) run_one(*resident, 0);
    }
    std::atomic<std::size_t> next = 0;
    run_.crew.run(is_worth_sharing_ && round_.size() > 1 ? schedule_.cores : 1, [&](unsigned core) {
      for (std::size_t i = next++; i < round_.size(); i = next++) {
        if (!round_[i]->is_pinned) run_one(*round_[i], core);
      }
    });
    // Rounds of setting up and of working often take turns, so one small round decides nothing.
    recent_instructions_ = std::max<std::uint64_t>(instructions, recent_instructions_ / 2);
    is_worth_sharing_ = recent_instructions_ > kInstructionsWorthSharing;
  }

  void account_for(Resident& resident) {
    if (resident.failure) std::rethrow_exception(resident.failure);
    Cluster& cluster = *resident.cluster;
    std::uint64_t clock = 0;
    for (const std::unique_ptr<Block>& each : cluster.blocks) {
      for (const Batch& batch : each->batches) clock = std::max(clock, batch.instructions);
    }
    resident.time += clock - std::exchange(resident.clock, clock);

    const bool has_warp_ended = cluster.instructions_at_last_end > resident.instructions;
    const std::uint64_t instructions =
        cluster.instructions - std::exchange(resident.instructions, cluster.instructions);
    instructions_ += instructions;
    stalled_instructions_ =
        has_warp_ended ? 0
                       : stalled_instructions_ + instructions * (cluster.has_spun ? kPatience : 1);
    if (stalled_instructions_ / kPatience > schedule_.hang_instructions)
      Interpreter::report_hang(cluster, schedule_.hang_instructions);
    if (cluster.live_threads == 0 && started_ < schedule_.count(run_.launch)) start(resident);
  }

  const GridRun& run_;
  const Schedule& schedule_;
  BlockMaker maker_;
  std::vector<Interpreter> interpreters_;  // by core
  std::vector<Resident> residents_;
  std::vector<Resident*> round_;
  std::size_t turn_ = 0;  // these two are for the opposite order
  std::uint64_t turn_start_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t instructions_ = 0;
  std::uint64_t stalled_instructions_ = 0;  // since any warp ended
  std::uint64_t recent_instructions_ = 0;
  bool is_worth_sharing_ = true;
};

}  // namespace

std::uint64_t run_in_rounds(const GridRun& run) { return Rounds(run).run(); }

}  // namespace warplab::sim
