// The back end for the simulator.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "harness/worker/device.hpp"
#include "harness/worker/follower.hpp"
#include "simulator/isa/vectorised.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplab {
namespace {

// The labs' small sizes take a few million warp instructions, so a hang is reported within seconds.
constexpr std::uint64_t kHangInstructions = 30'000'000;

// What a launch or a copy costs of the budget beside its own work, and the bytes of one step.
constexpr std::uint64_t kInstructionsPerCall = 500'000;
constexpr std::uint64_t kBytesPerInstruction = 16;

// More than the judge keeps of the output.
constexpr std::int64_t kPrintsPerCall = 1 << 20;

constexpr std::uint64_t kBytesFilledAtOnce = 2 << 20;

// The runtime serves smaller allocations from memory that it has already, in about no time.
constexpr std::uint64_t kLeastBytesFromDriver = 1 << 20;

constexpr std::uint64_t kBufferAlignment = 256;

class SimulatedDevice final : public Device {
 public:
  explicit SimulatedDevice(const DeviceOptions& options) {
    settings_.library_path = "/supplied/";
    settings_.cores = options.cores;
    settings_.shown_sms = options.shown_sms;
    memory_.most_bytes_in_memory = options.memory_bytes;
    memory_.backing_file.emplace(options.backing_file);
    runtime_.on_finding = [this](const sim::Finding& found) { note_finding(found); };
    runtime_.on_launch = [this](sim::Outcome& outcome) { note_launch(outcome); };
    runtime_.on_transfer = [this](std::uint64_t bytes) {
      if (settings_.counts) run_.profile.add_transfer(settings_.card, bytes);
      is_gpu_idle_ = false;
      spend(kInstructionsPerCall + bytes / kBytesPerInstruction);
    };
    runtime_.on_wait = [this] {
      if (!std::exchange(is_gpu_idle_, true)) note_host_call(settings_.card.host_wait_ns);
    };
    runtime_.on_allocation = [this](std::uint64_t bytes) {
      note_host_call(bytes >= kLeastBytesFromDriver ? settings_.card.allocation_ns : 0);
    };
  }

  Card card() override { return {"simulator", 0, settings_.card.memory_bytes()}; }

  std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) override {
    const bool fits_last_job =
        std::ranges::equal(held_, buffers, [](const Held& held, const Buffer& buffer) {
          const sim::Region& region = *held.region;
          return !region.is_freed && region.name == buffer.name && region.bytes == buffer.bytes &&
                 region.address % kBufferAlignment == buffer.misalignment;
        });
    if (!fits_last_job) allocate(buffers);
    std::vector<std::uint8_t*> addresses;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const Buffer& buffer = buffers[i];
      sim::Region& region = *held_[i].region;
      region.drop_shadow(sim::ShadowKind::written);
      region.element_bytes = buffer.element_bytes;
      region.starts_written = buffer.role != Role::output && buffer.role != Role::scratch;
      fill(region, buffer.contents);
      addresses.push_back(static_cast<std::uint8_t*>(region.pointer()));
    }
    return addresses;
  }

  DeviceRun run(const std::function<void()>& call, const RunOptions& options,
                const GiveUp& give_up) override {
    options_ = options;
    give_up_ = give_up;
    const bool is_small = options.mode == RunMode::small;
    settings_.checks = is_small                         ? sim::Checks::all
                       : options.mode == RunMode::probe ? sim::Checks::none
                                                        : sim::Checks::some;
    settings_.counts = options.mode == RunMode::timed || options.mode == RunMode::estimated;
    settings_.estimates = options.mode == RunMode::estimated;
    settings_.hang_instructions = is_small ? kHangInstructions : options.budget_of_block;
    settings_.budget = options.budget;
    settings_.is_in_opposite_order = options.is_in_opposite_order;
    settings_.records_coverage = options.records_coverage;
    memory_.prints_left = kPrintsPerCall;
    runtime_.simulator.watcher = options.trace.is_on ? &follower_.emplace(options.trace) : nullptr;
    is_gpu_idle_ = false;
    is_in_call_ = true;
    call();
    is_in_call_ = false;
    cudaDeviceSynchronize();  // an error is a finding already
    cudaGetLastError();

    give_up_ = nullptr;
    return take_run();
  }

  double copy_microseconds(std::uint64_t /*bytes*/) override {
    throw std::logic_error("the simulator measures nothing");
  }

  void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) override {
    const auto address = reinterpret_cast<std::uintptr_t>(from);
    for (const auto& [region, guard_byte] : held_) {
      if (region != memory_.nearest(address)) continue;
      // The guard zones cannot have changed: touching one is a finding.
      const std::uint64_t offset = address - region->address;
      const bool is_inside = offset < region->bytes && !region->is_freed;
      is_inside ? std::memcpy(to, region->data + offset, bytes)
                : std::memset(to, guard_byte, bytes);
    }
  }

 private:
  struct Held {
    sim::Region* region;
    std::uint8_t guard_byte;
  };

  void allocate(const std::vector<Buffer>& buffers) {
    for (const Held& held : std::exchange(held_, {})) memory_.release(*held.region);
    for (const Buffer& buffer : buffers) {
      held_.push_back(
          {&memory_.allocate(buffer.name, sim::Space::global, buffer.bytes, buffer.misalignment),
           buffer.guard_byte});
    }
  }

  void fill(sim::Region& region, const Contents& contents) {
    std::atomic<std::uint64_t> next = 0;
    runtime_.simulator.crew.run(
        region.bytes > kBytesFilledAtOnce ? settings_.cores : 1, [&](unsigned /*core*/) {
          for (std::uint64_t offset = 0;
               (offset = next.fetch_add(kBytesFilledAtOnce)) < region.bytes;)
            sim::call_vectorised([&] {
              contents.copy(offset, std::min(kBytesFilledAtOnce, region.bytes - offset),
                            region.data + offset);
            });
        });
  }

  void note_finding(const sim::Finding& found) {
    if (memory_.has_run_out) stop(Stop::memory);
    (found.is_warning ? run_.warnings : run_.findings)
        .push_back({.kind = kind_of(found.kind),
                    .file = std::filesystem::path(found.file).filename(),
                    .line = found.line,
                    .message = found.message,
                    .call = found.call,
                    .other_call = found.other_call});
    if (found.kind == sim::FindingKind::crash && give_up_) stop(Stop::none);
  }

  void note_host_call(double nanoseconds) {
    if (settings_.counts && is_in_call_) run_.profile.add_host_call(nanoseconds);
  }

  void note_launch(sim::Outcome& outcome) {
    is_gpu_idle_ = false;
    if (follower_) follower_->end_launch();
    if (outcome.profile)
      run_.profile.add_launch(settings_.card, *outcome.profile, std::move(outcome.sketch));
    // At a large size, only a block that waits for what never comes is known to hang.
    const bool is_too_long = outcome.fault == sim::FindingKind::hang && !outcome.is_stuck &&
                             options_.mode != RunMode::small;
    if (settings_.estimates && outcome.fault) stop(Stop::budget);
    if (outcome.is_over_budget || is_too_long) {
      if (is_too_long) outcome.findings.pop_back();
      for (const sim::Finding& finding : outcome.findings) note_finding(finding);
      stop(Stop::budget);
    }
    spend(kInstructionsPerCall + outcome.instructions);
  }

  void spend(std::uint64_t instructions) {
    run_.instructions += instructions;
    if (run_.instructions > options_.budget) stop(Stop::budget);
    settings_.budget = options_.budget - run_.instructions;
  }

  void stop(Stop why) {
    run_.stop = why;
    give_up_(take_run());
  }

  DeviceRun take_run() {
    if (options_.trace.is_on) run_.trace = follower_->trace();
    run_.landmarks = runtime_.simulator.take_coverage();
    run_.has_asked_for_sms = runtime_.was_asked_for_sms;
    return std::exchange(run_, {});
  }

  sim::Runtime& runtime_ = sim::runtime();
  sim::Settings& settings_ = runtime_.simulator.settings;
  sim::Memory& memory_ = runtime_.simulator.memory;
  std::vector<Held> held_;
  RunOptions options_;
  GiveUp give_up_;
  DeviceRun run_;
  bool is_in_call_ = false;
  bool is_gpu_idle_ = false;  // so a wait for it costs nothing
  std::optional<Follower> follower_;
};

}  // namespace
}  // namespace warplab

warplab::Device* warplab_open_device(const warplab::DeviceOptions& options) {
  static warplab::SimulatedDevice device(options);
  return &device;
}
