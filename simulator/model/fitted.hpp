// The model's fitted values. fitted.inc declares and explains each.
#pragma once

namespace warplab::sim {

struct Fitted {
#define FITTED(name, value, ...) double name = value;
#include "simulator/model/fitted.inc"
};

}  // namespace warplab::sim
