// The job of a function that lab.yaml declares. Its oracle is the reference, run on the simulator
// in a worker of its own, or else the lab's function for the CPU.
#pragma once

#include "harness/judge/recipes.hpp"

namespace warplab {

// The first element that is NaN or infinite, or that an output of 4 bytes or more held before the
// call.
std::optional<std::size_t> first_without_value(const Argument& argument, const Bytes& bytes);

JobRecipe declared_recipe(const Exercise& exercise, const LoadedTests& tests);

}  // namespace warplab
