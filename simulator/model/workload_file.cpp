#include "simulator/model/workload_file.hpp"

#include <fstream>

namespace warplab::sim {
namespace {

// Reads or writes, so that one list of fields serves for both.
class Archive {
 public:
  Archive(const std::filesystem::path& path, std::ios::openmode mode)
      : file_(path, mode | std::ios::binary), reads_(mode == std::ios::in) {
    file_.exceptions(std::ios::failbit | std::ios::badbit);
  }

  bool has_more() { return file_.peek() != EOF; }

  void move(Workload& work, std::vector<SampledBlock>& sample, GridCost& grid) {
    move_all(work.code, work.block_starts, work.room, work.warps_per_block, work.threads_per_block,
             work.l1_lines, work.sharing_sms, work.is_cold, work.memory_ns, work.atomics_ns,
             work.printing_ns, sample, grid.blocks, grid.costs, grid.longest, grid.mean,
             grid.longest_length);
  }

 private:
  void move_all(auto&... fields) { (move(fields), ...); }
  void move(SampledBlock& block) { move_all(block.cost, block.warps, block.signals); }
  void move(WarpPath& path) { move_all(path.steps, path.requests, path.lines); }

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void move(T& value) {
    char* const bytes = reinterpret_cast<char*>(&value);
    reads_ ? void(file_.read(bytes, sizeof value)) : void(file_.write(bytes, sizeof value));
  }

  template <class T>
  void move(std::vector<T>& values) {
    std::size_t count = values.size();
    move(count);
    values.resize(count);
    for (T& value : values) move(value);
  }

  std::fstream file_;
  bool reads_;
};

}  // namespace

void append_workload(const std::filesystem::path& file, const Workload& work) {
  Workload copy = work;
  std::vector<SampledBlock> sample = *work.sample;
  GridCost grid = *work.grid;
  Archive(file, std::ios::app).move(copy, sample, grid);
}

std::vector<Workload> read_workloads(const std::filesystem::path& file, const Card& card) {
  std::vector<Workload> all;
  for (Archive archive(file, std::ios::in); archive.has_more();) {
    const auto sample = std::make_shared<std::vector<SampledBlock>>();
    const auto grid = std::make_shared<GridCost>();
    archive.move(all.emplace_back(Workload{.card = card, .sample = sample, .grid = grid}), *sample,
                 *grid);
  }
  return all;
}

}  // namespace warplab::sim
