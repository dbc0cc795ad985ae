#include "harness/judge/machine.hpp"

#include <fmt/format.h>

#include "harness/compile/nvcc.hpp"
#include "harness/course/cards.hpp"
#include "harness/course/course_file.hpp"
#include "harness/course/installation.hpp"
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
  return {.card = card, .architecture = architecture_for(card.architecture, card.name)};
}

}  // namespace

Backend parse_backend(const std::string& name) {
  if (name == "auto") return Backend::automatic;
  if (name == "gpu") return Backend::gpu;
  if (name == "sim") return Backend::simulator;
  throw UsageError(fmt::format("'{}' is no back end; choose auto, gpu or sim", name));
}

Machine find_machine(Backend backend, const std::string& given_card) {
  const std::string card_name =
      given_card.empty() ? handed_out_terms(installation().course).card : given_card;
  const bool is_named = !card_name.empty();
  const sim::Card model = is_named ? load_card(card_name) : sim::default_card();
  std::string reason = "the simulator was asked for";
  try {
    if (backend != Backend::simulator) {
      Machine machine = machine_with_card();
      machine.model = is_named ? model : card_for_device(machine.card->name, machine.card->limits);
      if (!is_named || backend == Backend::gpu || describes(model, machine.card->name))
        return machine;
      reason = fmt::format("the {} was asked for, and this machine has the {}", model.name,
                           machine.card->name);
    }
  } catch (const MachineFault& fault) {
    reason = plainly(fault.what());
    if (backend == Backend::gpu) throw MachineFault("no usable GPU: " + reason);
  }
  return {.why_no_card = reason, .architecture = architecture_for(model), .model = model};
}

}  // namespace warplab
