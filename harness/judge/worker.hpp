// The judge's end of a worker process.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "harness/job/checker.hpp"
#include "harness/judge/worker_memory.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "harness/support/errors.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/device.hpp"

namespace warplab {

// Thrown when the code in a worker is at fault.
struct Rejected {
  std::vector<Finding> findings;
  std::string output{};  // the start of what the code printed
  bool is_timeout = false;
};

// Thrown when the simulator meets something that it cannot run.
struct CannotSimulate {
  std::string thing;
};

// Thrown when the buffers, or what the code allocates beside them, find no room.
struct LacksRoom : MachineFault {
  using MachineFault::MachineFault;
};

struct Sample {
  double reported_microseconds = 0;  // by the worker
  double wall_microseconds = 0;      // by the judge's own clock, so with the messages' time
};

struct DeviceFiles {
  std::filesystem::path runtime;
  std::filesystem::path plugin;
  bool is_gpu = false;

  // These are for the simulator.
  std::string card{};  // as the text of its file
  unsigned shown_sms = 0;
  std::uint64_t job_bytes = 0;  // of the largest job that it will get
};

DeviceFiles gpu_files();
DeviceFiles simulator_files(const sim::Card& card = sim::default_card());
DeviceFiles simulator_files(const sim::Card& card, const Job& job);

// A method throws Rejected for the loaded code's faults, and MachineFault for any other.
class Worker {
 public:
  // Returns at once, so that several workers can start their devices side by side.
  explicit Worker(const DeviceFiles& files, std::filesystem::path library = {},
                  Sandbox sandbox = {});

  // Waits for the device.
  const Card& card();

  // Loads the library that it was started for.
  void load();

  // Runs the job, and checks only how it behaved. After a run that went over the budget, the worker
  // is gone.
  DeviceRun call(const Job& job, const RunOptions& options, Seconds limit);

  // Checks what the last call left behind.
  void check(const Checker& checker);

  std::vector<Bytes> read(const std::vector<Range>& ranges);

  // Of the last call, even if that was rejected.
  const Trace& trace() const { return trace_; }

  // A call and its check, for a card or for a small size.
  Sample run(const Job& job, const Checker& checker, Seconds limit);

  // If `run` is rejected, adds the job's size to the findings, and what the code printed meanwhile.
  void in_context(const Job& job, const std::function<void()>& run) const;

  double time_copy(std::uint64_t bytes);

  // Of all calls so far, each once.
  const std::vector<Finding>& warnings() const { return warnings_; }

  // What the loaded code has printed.
  std::string output() const { return process_->output(); }

 private:
  nlohmann::json ask(const nlohmann::json& request, Seconds limit,
                     std::span<Bytes> attachments = {});
  nlohmann::json await_reply(Seconds limit, std::span<Bytes> attachments = {});
  [[noreturn]] void reject(FindingKind kind, const std::string& message) const;
  [[noreturn]] void report_death();
  [[noreturn]] void report_lack_of_memory() const;

  std::filesystem::path library_;
  Sandbox sandbox_;
  std::unique_ptr<WorkerMemory> memory_;  // null on a GPU
  std::unique_ptr<Channel> channel_;
  std::unique_ptr<Process> process_;
  std::optional<Card> card_;
  std::vector<Finding> warnings_;
  Trace trace_;
  std::int64_t returned_ = 0;
  Seconds waited_{0};
};

}  // namespace warplab
