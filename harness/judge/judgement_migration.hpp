// The only code that knows how earlier releases stored a judgement.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace warplab {

// Brings a stored judgement into today's form, in which it gets the score that it had.
void migrate_judgement(nlohmann::json& stored);

}  // namespace warplab
