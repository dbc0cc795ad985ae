// What a worker runs on. Each back end is a plug-in, loaded after its CUDA runtime.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/finding/finding.hpp"
#include "harness/job/buffer.hpp"
#include "harness/worker/card.hpp"
#include "harness/worker/trace.hpp"
#include "simulator/checks/landmark.hpp"
#include "simulator/model/profile.hpp"

namespace warplab {

enum class RunMode {
  small,      // every block is checked
  large,      // every block runs, and RunOptions says how many are checked
  timed,      // the same, and all are counted
  estimated,  // some blocks run, and are counted
  probe,      // every block runs, and none is checked
};

// All but the last are for the simulator. A GPU always runs the whole call.
struct RunOptions {
  RunMode mode = RunMode::small;
  std::uint64_t budget = ~std::uint64_t{0};           // in warp instructions, on the simulator
  std::uint64_t budget_of_block = ~std::uint64_t{0};  // with none of its warps ending
  bool is_in_opposite_order = false;
  bool records_coverage = false;
  TraceRequest trace{};

  // At a large size, every block is checked until the call is about to pass this many warp
  // instructions. From then on, only some are.
  std::uint64_t budget_of_checks = 0;

  // The GPU idles first, so that the host has queued the whole call when the timer starts.
  bool hides_host_time = false;
};

// At a large size, the most global memory that the race checker takes from the race screen.
inline constexpr std::uint64_t kMostSuspectedBytes = 8 << 20;

// Why a call was not finished, through no mistake of the code.
enum class Stop { none, budget, memory };

struct DeviceRun {
  double microseconds = 0;
  std::vector<Finding> findings{};
  std::vector<Finding> warnings{};
  sim::Profile profile{};
  std::uint64_t instructions = 0;
  Stop stop = Stop::none;
  Trace trace{};
  std::vector<sim::Landmark> landmarks{};
  bool has_asked_for_sms = false;
  bool has_checked_every_block = true;
};

// Reports a run from the middle of the student's call, and ends the process.
using GiveUp = std::function<void(const DeviceRun& run)>;

// These are for the simulator.
struct DeviceOptions {
  unsigned cores = 1;              // of the host
  unsigned shown_sms = 0;          // see sim::Settings
  std::uint64_t memory_bytes = 0;  // for buffers; the rest go to the backing file
  int backing_file = -1;
};

// A method throws when the machine fails. What the student's code does wrong is a finding.
class Device {
 public:
  virtual ~Device() = default;

  virtual Card card() = 0;

  // Fills each buffer and its guard zones, and returns their addresses. A buffer keeps the address
  // that it had in the last job if it has the same size. Throws std::bad_alloc if they do not fit.
  virtual std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) = 0;

  // Makes the call, and waits for all the work that it started.
  virtual DeviceRun run(const std::function<void()>& call, const RunOptions& options,
                        const GiveUp& give_up) = 0;

  // Of a plain copy within the device, timed as a call is.
  virtual double copy_microseconds(std::uint64_t bytes) = 0;

  virtual void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) = 0;
};

}  // namespace warplab

// The plug-in's one export. The device lives as long as the process.
extern "C" warplab::Device* warplab_open_device(const warplab::DeviceOptions& options);
