// The files in cards/.
#pragma once

#include <string>

#include "simulator/card/card.hpp"

namespace warplab {

// A file in cards/ by its name, such as "t4", or any file by its path. Throws UsageError.
sim::Card load_card(const std::string& name);

// Whether the GPU that CUDA calls `device` is such a card.
bool describes(const sim::Card& card, const std::string& device);

// The file in cards/ for that GPU. If there is none, the card of the nearest architecture with the
// GPU's own `limits`.
sim::Card card_for_device(const std::string& device, const std::string& limits);

}  // namespace warplab
