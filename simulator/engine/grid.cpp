#include "simulator/engine/grid.hpp"

#include <algorithm>
#include <atomic>

#include "simulator/engine/blocks.hpp"
#include "simulator/engine/interpreter.hpp"

namespace warplab::sim {
namespace {

// Many, so that the cores end together. Each is a stretch of the grid, and so of memory.
constexpr std::uint64_t kChunksPerCore = 64;
constexpr std::uint64_t kLargestChunk = 1024;

// Blocks that cannot tell in which order they run: each core runs one cluster at a time to its end.
class IndependentBlocks {
 public:
  explicit IndependentBlocks(const GridRun& run)
      : run_(run),
        schedule_(run.schedule),
        maker_(run.launch, run.observers),
        size_(run.launch.cluster_size()),
        count_(schedule_.count(run.launch) / size_),
        chunk_size_(
            std::clamp<std::uint64_t>(count_ / schedule_.cores / kChunksPerCore, 1, kLargestChunk)),
        chunks_((count_ + chunk_size_ - 1) / chunk_size_),
        clusters_(schedule_.cores) {}

  std::uint64_t run() {
    std::uint64_t instructions = 0;
    Interpreter interpreter(run_.memory, schedule_.hang_instructions);
    for (const std::uint64_t block : schedule_.pinned) {
      if (block % size_ == 0) run_cluster(interpreter, 0, block / size_, instructions);
    }
    instructions_ = instructions;
    run_.crew.run(static_cast<unsigned>(std::min<std::uint64_t>(schedule_.cores, chunks_.size())),
                  [this](unsigned core) { take_chunks(core); });
    // Chunks start in order and none is abandoned, so this ends as it would have on one core.
    for (const Chunk& chunk : chunks_) {
      instructions += chunk.instructions;
      if (instructions > schedule_.budget) throw OverBudget{};
      if (chunk.failure) std::rethrow_exception(chunk.failure);
    }
    return instructions;
  }

 private:
  struct Chunk {
    std::uint64_t instructions = 0;
    std::exception_ptr failure;
  };

  void take_chunks(unsigned core) {
    std::optional<Interpreter> interpreter;
    while (!has_failed_ && instructions_ <= schedule_.budget) {
      const std::uint64_t number = next_chunk_++;
      if (number >= chunks_.size()) return;
      std::uint64_t instructions = 0;
      try {
        if (!interpreter) interpreter.emplace(run_.memory, schedule_.hang_instructions);
        for (std::uint64_t i = number * chunk_size_;
             i < std::min((number + 1) * chunk_size_, count_); ++i) {
          if (!std::binary_search(schedule_.pinned.begin(), schedule_.pinned.end(), i * size_))
            run_cluster(*interpreter, core, i, instructions);
        }
        show_progress(core);
      } catch (...) {
        chunks_[number].failure = std::current_exception();
        has_failed_ = true;
      }
      chunks_[number].instructions = instructions;
      instructions_ += instructions;
    }
  }

  void run_cluster(Interpreter& interpreter, unsigned core, std::uint64_t index,
                   std::uint64_t& instructions) {
    std::unique_ptr<Cluster>& cluster = clusters_[core];
    if (!cluster) (cluster = maker_.make(core))->move_to(core);
    maker_.start(*cluster, index);
    for (interpreter.run_unordered(*cluster); cluster->live_threads > 0;) {
      show_progress(core);
      cluster->has_spun = false;
      interpreter.run_unordered(*cluster);
    }
    instructions += cluster->instructions;
    if (instructions > schedule_.budget) throw OverBudget{};
  }

  void show_progress(unsigned core) const {
    if (core == 0 && schedule_.on_progress)
      schedule_.on_progress(std::min(next_chunk_ * chunk_size_, count_) * size_);
  }

  const GridRun& run_;
  const Schedule& schedule_;
  BlockMaker maker_;
  std::uint64_t size_;   // of a cluster
  std::uint64_t count_;  // of clusters
  std::uint64_t chunk_size_;
  std::vector<Chunk> chunks_;
  std::vector<std::unique_ptr<Cluster>> clusters_;  // by core
  std::atomic<std::uint64_t> next_chunk_ = 0;
  std::atomic<std::uint64_t> instructions_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

unsigned slots_of(const Launch& launch, const Schedule& schedule) {
  if (!launch.kernel.communicates) return schedule.cores * launch.cluster_size();
  return static_cast<unsigned>(std::min(schedule.count(launch), launch.resident_blocks()));
}

std::uint64_t run_grid(const GridRun& run) {
  return run.launch.kernel.communicates ? run_in_rounds(run) : IndependentBlocks(run).run();
}

}  // namespace warplab::sim
