// The back end for the simulator.
#include <filesystem>

#include "harness/worker/device.hpp"
#include "simulator/cost/sampler.hpp"
#include "simulator/runtime/simulator.hpp"

namespace warplab {
namespace {

// The labs' sizes for the simulator take a few million steps, so a hang is reported within seconds.
constexpr std::uint64_t kHangSteps = 30'000'000;

// A kernel that loops over all of a huge input is cut short after this many steps.
constexpr std::uint64_t kEdgeSteps = 300'000;

class SimulatedDevice final : public Device {
 public:
  SimulatedDevice() {
    simulator_.library_path = "/supplied/";
    simulator_.schedule.hang_steps = kHangSteps;
    simulator_.on_finding = [this](const sim::Finding& found) {
      findings_.push_back(
          {found.kind, std::filesystem::path(found.file).filename(), found.line, found.message});
    };
  }

  Card card() override { return {"simulator", 0, sim::card::kMemoryBytes}; }

  std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) override {
    for (const Held& held : held_) simulator_.memory.release(*held.region);
    held_.clear();
    std::vector<std::uint8_t*> addresses;
    for (const Buffer& buffer : buffers) {
      sim::Region& region = simulator_.memory.allocate(buffer.name, sim::Space::global,
                                                       buffer.bytes, buffer.misalignment);
      region.element_bytes = buffer.element_bytes;
      region.fill_lazily(
          [contents = buffer.contents](std::uint64_t offset, std::size_t bytes, std::uint8_t* to) {
            contents.copy(offset, bytes, to);
          });
      region.starts_written = buffer.role != Role::output && buffer.role != Role::scratch;
      held_.push_back({&region, buffer.guard_byte});
      addresses.push_back(static_cast<std::uint8_t*>(region.pointer()));
    }
    return addresses;
  }

  DeviceRun run(const std::function<void()>& call, RunMode mode) override {
    sim::Sampler sampler(simulator_.memory, mode == RunMode::sampled_after_set_up);
    if (mode == RunMode::sampled || mode == RunMode::sampled_after_set_up) {
      simulator_.runner = [&](const sim::Launch& launch) { sampler.run(launch); };
      simulator_.on_transfer = [&](std::uint64_t bytes) { sampler.note_transfer(bytes); };
    } else if (mode == RunMode::edges) {
      simulator_.runner = [this, is_first = true](const sim::Launch& launch) mutable {
        // Later launches would read what the skipped blocks never wrote.
        if (std::exchange(is_first, false)) run_edges(launch);
      };
    }
    call();
    simulator_.runner = nullptr;
    simulator_.on_transfer = nullptr;
    return {0, std::exchange(findings_, {}), sampler.profile()};
  }

  double copy_microseconds(std::uint64_t /*bytes*/) override {
    throw std::logic_error("the simulator measures nothing");
  }

  void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) override {
    const auto address = reinterpret_cast<std::uintptr_t>(from);
    for (const auto& [region, guard_byte] : held_) {
      if (region != simulator_.memory.nearest(address)) continue;
      // The guard zones cannot have changed: touching one is a finding.
      const std::uint64_t offset = address - region->address;
      const bool is_inside = offset < region->bytes && !region->is_freed;
      is_inside ? std::memcpy(to, region->touch(offset, bytes), bytes)
                : std::memset(to, guard_byte, bytes);
    }
  }

 private:
  struct Held {
    sim::Region* region;
    std::uint8_t guard_byte;
  };

  // The last block has the largest indices, so it is where they overflow.
  void run_edges(const sim::Launch& launch) {
    sim::Schedule last_block{.hang_steps = kEdgeSteps};
    last_block.next_block = [left = std::optional(launch.grid.count() - 1)]() mutable {
      return std::exchange(left, std::nullopt);
    };
    try {
      sim::run_grid(launch, last_block, simulator_.memory, {});
    } catch (const sim::Fault& fault) {
      // Alone, it may wait for ever for other blocks, so only its addresses count.
      if (fault.finding.kind == "out-of-bounds" || fault.finding.kind == "misaligned") throw;
    }
  }

  sim::Simulator& simulator_ = sim::simulator();
  std::vector<Held> held_;
  std::vector<Finding> findings_;
};

}  // namespace
}  // namespace warplab

warplab::Device* warplab_open_device() {
  static warplab::SimulatedDevice device;
  return &device;
}
