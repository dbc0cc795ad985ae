// The back end for the simulator.
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>

#include "harness/worker/device.hpp"
#include "harness/worker/follower.hpp"
#include "harness/worker/host_array.hpp"
#include "simulator/isa/vectorised.hpp"
#include "simulator/model/call_time.hpp"
#include "simulator/runtime/call_stack.hpp"
#include "simulator/runtime/host_clock.hpp"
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
      spend(kInstructionsPerCall + bytes / kBytesPerInstruction);
    };
    runtime_.on_host_fault = [this](const void* address) { refuse_host_access(address); };
    runtime_.queues.on_work = [this, usual = runtime_.queues.on_work](bool starts) {
      usual(starts);
      if (is_in_call_) open_host_arrays(starts);
    };
    // On a GPU, the timed calls follow others, which have started the driver and loaded the
    // kernels.
    sim::Card& card = settings_.card;
    card.driver_ns = card.context_ns = card.module_load_ns = card.kernel_load_ns = 0;
    runtime_.small_allocations = {1, 1};
    // Code that checks its calls ends the process after a failure, whose finding says far more.
    static SimulatedDevice& device = *this;
    std::atexit([] { device.report_any_findings(); });
    std::signal(SIGABRT, [](int /*signal*/) { device.report_any_findings(); });
  }

  Card card() override { return {"simulator", 0, settings_.card.memory_bytes()}; }

  std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) override {
    std::vector<Buffer> on_device = buffers;
    std::erase_if(on_device, [](const Buffer& buffer) { return buffer.place != Place::device; });
    const bool fits_last_job =
        std::ranges::equal(held_, on_device, [](const Held& held, const Buffer& buffer) {
          const sim::Region& region = *held.region;
          return !region.is_freed && region.name == buffer.name && region.bytes == buffer.bytes &&
                 region.address % kBufferAlignment == buffer.misalignment;
        });
    if (!fits_last_job) allocate(on_device);
    std::vector<std::uint8_t*> addresses;
    addresses.reserve(buffers.size());
    auto held = held_.begin();
    for (const Buffer& buffer : buffers)
      addresses.push_back(buffer.place == Place::device ? prepare_on_device(*held++->region, buffer)
                                                        : prepare_on_host(buffer));
    return addresses;
  }

  DeviceRun run(const std::function<void()>& call, const RunOptions& options,
                const GiveUp& give_up) override {
    options_ = options;
    give_up_ = give_up;
    const bool is_small = options.mode == RunMode::small;
    settings_.checks = options.mode == RunMode::probe             ? sim::Checks::none
                       : is_small || options.budget_of_checks > 0 ? sim::Checks::all
                                                                  : sim::Checks::some;
    settings_.most_checked_instructions = is_small ? ~std::uint64_t{0} : options.budget_of_checks;
    settings_.most_suspected_bytes = is_small ? ~std::uint64_t{0} : kMostSuspectedBytes;
    settings_.counts = options.mode == RunMode::timed || options.mode == RunMode::estimated;
    settings_.estimates = options.mode == RunMode::estimated;
    settings_.hang_instructions = is_small ? kHangInstructions : options.budget_of_block;
    settings_.budget = options.budget;
    settings_.is_in_opposite_order = options.is_in_opposite_order;
    settings_.records_coverage = options.records_coverage;
    memory_.printed.calls_left = kPrintsPerCall;
    runtime_.simulator.watcher = options.trace.is_on ? &follower_.emplace(options.trace) : nullptr;
    make_call(call);
    give_up_ = nullptr;
    return take_run();
  }

  double copy_microseconds(std::uint64_t /*bytes*/) override {
    throw std::logic_error("the simulator measures nothing");
  }

  void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) override {
    if (host_arrays_.name_at(from) != nullptr) return void(std::memcpy(to, from, bytes));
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

  // The clock stands still in the call's own host code, so that no time of this machine enters a
  // grade.
  void make_call(const std::function<void()>& call) {
    timeline_.clear();
    if (settings_.counts)
      runtime_.queues.on_timed = [&](sim::TimelineEntry entry) {
        entry.call = runtime_.within_program(entry.call);
        if (is_in_call_ || entry.engine != sim::Engine::host) timeline_.push_back(std::move(entry));
      };
    sim::host_clock::stop();
    runtime_.queues.restart_clock(sim::head_start_ns(settings_.card));
    open_host_arrays(false);
    is_in_call_ = true;
    call();
    is_in_call_ = false;
    const double returned_ns = sim::host_clock::now();
    check_that_host_arrays_are_done();
    open_host_arrays(true);
    cudaDeviceSynchronize();  // an error is a finding already
    cudaGetLastError();
    sim::host_clock::resume();
    runtime_.queues.on_timed = nullptr;
    if (settings_.counts) time_call(run_.profile, settings_.card, timeline_, returned_ns);
  }

  void open_host_arrays(bool is_open) const {
    for (const auto& [name, array] : host_arrays_) array.set_open(is_open);
  }

  void check_that_host_arrays_are_done() {
    const std::vector<sim::HostSpan> spans = runtime_.queues.host_spans();
    if (spans.empty()) return;
    run_.findings.push_back(
        {.kind = FindingKind::race,
         .message = fmt::format(
             "it returns while the GPU may still be using `{}`, which the caller uses next. "
             "cudaMemcpyAsync and launches only queue work: call cudaDeviceSynchronize before you "
             "return.",
             spans.back().region->name)});
  }

  void refuse_host_access(const void* address) {
    const std::string* const name = host_arrays_.name_at(address);
    if (name == nullptr) return;
    run_.findings.push_back(
        {.kind = FindingKind::host_work,
         .message = fmt::format(
             "its host code uses an element of `{}`. The job belongs on the GPU, so only "
             "CUDA's copies may read or write that array.",
             *name),
         .call = runtime_.within_program(sim::current_call_stack())});
    stop(Stop::none);
  }

  std::uint8_t* prepare_on_device(sim::Region& region, const Buffer& buffer) {
    region.drop_shadow(sim::ShadowKind::written);
    region.element_bytes = buffer.element_bytes;
    region.starts_written = buffer.role != Role::output && buffer.role != Role::scratch;
    fill(region, buffer.contents);
    return static_cast<std::uint8_t*>(region.pointer());
  }

  std::uint8_t* prepare_on_host(const Buffer& buffer) {
    const HostArray& array = host_arrays_.prepare(buffer);
    if (array.is_pinned()) {
      sim::Region& region = *memory_.nearest(reinterpret_cast<std::uintptr_t>(array.data()));
      region.name = buffer.name;
      region.element_bytes = buffer.element_bytes;
    }
    return array.data();
  }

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

  void note_launch(sim::Outcome& outcome) {
    if (follower_) follower_->end_launch();
    run_.has_checked_every_block &= outcome.has_checked_every_block;
    settings_.most_checked_instructions -=
        std::min(settings_.most_checked_instructions, outcome.instructions);
    if (outcome.profile) run_.profile.add_launch(*outcome.profile, std::move(outcome.sketch));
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

  void report_any_findings() {
    if (is_in_call_ && !run_.findings.empty()) stop(Stop::none);
  }

  void stop(Stop why) {
    run_.stop = why;
    if (why == Stop::budget && settings_.counts) {
      // The launch that was cut short is in the profile, but not on the timeline.
      const double of_launches = run_.profile.microseconds;
      time_call(run_.profile, settings_.card, timeline_, sim::host_clock::now());
      run_.profile.microseconds = std::max(run_.profile.microseconds, of_launches);
    }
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
  HostArrays host_arrays_;
  std::vector<sim::TimelineEntry> timeline_;  // of the call
  RunOptions options_;
  GiveUp give_up_;
  DeviceRun run_;
  bool is_in_call_ = false;
  std::optional<Follower> follower_;
};

}  // namespace
}  // namespace warplab

warplab::Device* warplab_open_device(const warplab::DeviceOptions& options) {
  static auto* const device =
      new warplab::SimulatedDevice(options);  // outlives the handlers of exit
  return device;
}
