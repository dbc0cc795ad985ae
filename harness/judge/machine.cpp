#include "harness/judge/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/nvcc.hpp"
#include "harness/judge/worker.hpp"
#include "harness/support/errors.hpp"

namespace warplab {
namespace {

// The runtime uses the same words for an old driver and for none.
std::string plainly(const std::string& error) {
  if (error.find("driver version is insufficient") != std::string::npos) {
    return "there is no NVIDIA driver, or it is older than the CUDA toolkit";
  }
  return error;
}

Machine machine_with_card() {
  const Card card = Worker(gpu_files()).card();
  // A card newer than the toolkit runs the newest PTX that the toolkit can write.
  const std::vector<int> known = supported_architectures();
  const auto newer = std::upper_bound(known.begin(), known.end(), card.architecture);
  if (newer == known.begin()) {
    throw MachineFault(
        fmt::format("this nvcc is too new for the {}; CUDA 12 supports older cards", card.name));
  }
  return {.card = card, .architecture = *(newer - 1)};
}

}  // namespace

Backend parse_backend(const std::string& name) {
  if (name == "auto") return Backend::automatic;
  if (name == "gpu") return Backend::gpu;
  if (name == "sim") return Backend::simulator;
  throw UsageError(fmt::format("'{}' is no back end; choose auto, gpu or sim", name));
}

Machine find_machine(Backend backend) {
  std::string reason = "the simulator was asked for";
  try {
    if (backend != Backend::simulator) return machine_with_card();
  } catch (const MachineFault& fault) {
    reason = plainly(fault.what());
    if (backend == Backend::gpu) throw MachineFault("no usable GPU: " + reason);
  }
  return {.why_no_card = reason, .architecture = kDefaultArchitecture};
}

}  // namespace warplab
