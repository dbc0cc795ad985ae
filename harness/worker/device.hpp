// What a worker runs on. Each back end is a plug-in, loaded after its CUDA runtime.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/finding/finding.hpp"
#include "harness/job/buffer.hpp"
#include "harness/worker/card.hpp"
#include "harness/worker/trace.hpp"
#include "simulator/model/profile.hpp"

namespace warplab {

enum class RunMode {
  small,      // every block is checked
  large,      // every block runs, and some are checked
  timed,      // the same, and all are counted
  estimated,  // some blocks run, and are counted
};

// These are for the simulator. A card always runs the whole call.
struct RunOptions {
  RunMode mode = RunMode::small;
  std::uint64_t budget = ~std::uint64_t{0};  // in warp instructions, on the simulator
  std::uint64_t memory_bytes = ~std::uint64_t{0};
  TraceRequest trace{};
};

// Why the simulator did not finish a call.
enum class Stop { none, budget, memory };

struct DeviceRun {
  double microseconds = 0;
  std::vector<Finding> findings{};
  std::vector<Finding> warnings{};
  sim::Profile profile{};
  std::uint64_t instructions = 0;
  Stop stop = Stop::none;
  Trace trace{};
};

// Reports a run from the middle of the student's call, and ends the process.
using GiveUp = std::function<void(const DeviceRun& run)>;

// A method throws when the machine fails. What the student's code does wrong is a finding.
class Device {
 public:
  virtual ~Device() = default;

  virtual Card card() = 0;

  // Replaces the last job's buffers, fills each and its guard zones, and returns their addresses.
  virtual std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) = 0;

  // Makes the call, and waits for all the work that it started.
  virtual DeviceRun run(const std::function<void()>& call, const RunOptions& options,
                        const GiveUp& give_up) = 0;

  // Of a plain copy within the device, timed as a call is.
  virtual double copy_microseconds(std::uint64_t bytes) = 0;

  virtual void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) = 0;
};

}  // namespace warplab

// The plug-in's one export. The device lives as long as the process, and may use that many of
// the host's cores.
extern "C" warplab::Device* warplab_open_device(unsigned cores);
