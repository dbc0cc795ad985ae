// Which back end grades, and why.
#pragma once

#include <optional>
#include <string>

#include "harness/worker/card.hpp"

namespace warplab {

enum class Backend { automatic, gpu, simulator };

struct Machine {
  std::optional<Card> card{};
  std::string why_no_card{};
  int architecture = 0;  // to compile for
};

// "auto", "gpu" or "sim". Throws UsageError for anything else.
Backend parse_backend(const std::string& name);

// Throws MachineFault if a card is demanded and there is none.
Machine find_machine(Backend backend);

}  // namespace warplab
