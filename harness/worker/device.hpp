// What a worker runs on. Each back end is a plug-in, loaded after its CUDA runtime.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/finding.hpp"
#include "harness/job/buffer.hpp"
#include "harness/worker/card.hpp"
#include "simulator/cost/profile.hpp"

namespace warplab {

// A card always runs the whole call.
enum class RunMode {
  whole,
  edges,                 // only the last block of the first launch, to see where its indices go
  sampled,               // some blocks of each launch, for the cost model
  sampled_after_set_up,  // the same, but small launches run whole, since others need their results
};

struct DeviceRun {
  double microseconds = 0;
  std::vector<Finding> findings{};
  sim::Profile profile{};
};

// A method throws when the machine fails. What the student's code does wrong is a finding.
class Device {
 public:
  virtual ~Device() = default;

  virtual Card card() = 0;

  // Replaces the last job's buffers, fills each and its guard zones, and returns their addresses.
  virtual std::vector<std::uint8_t*> prepare(const std::vector<Buffer>& buffers) = 0;

  // Makes the call, and waits for all the work that it started.
  virtual DeviceRun run(const std::function<void()>& call, RunMode mode) = 0;

  // Of a plain copy within the device, timed as a call is.
  virtual double copy_microseconds(std::uint64_t bytes) = 0;

  virtual void read(const std::uint8_t* from, std::size_t bytes, std::uint8_t* to) = 0;
};

}  // namespace warplab

// The plug-in's one export. The device lives as long as the process.
extern "C" warplab::Device* warplab_open_device();
