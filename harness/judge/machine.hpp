// Which back end grades, and why.
#pragma once

#include <optional>
#include <string>

#include "harness/worker/card.hpp"
#include "simulator/card/card.hpp"

namespace warplab {

enum class Backend { automatic, gpu, simulator };

struct Machine {
  std::optional<Card> card{};
  std::string why_no_card{};
  int architecture = 0;                   // to compile for
  sim::Card model = sim::default_card();  // that the simulator is, and whose times are modelled
};

// "auto", "gpu" or "sim". Throws UsageError for anything else.
Backend parse_backend(const std::string& name);

// The machine's own GPU is used unless the name is of another card. Throws MachineFault if a GPU is
// demanded and there is none, and UsageError for a name that load_card() refuses.
Machine find_machine(Backend backend, const std::string& given_card = "");

}  // namespace warplab
