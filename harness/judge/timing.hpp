// Times a solution against the reference, turn by turn, on a card.
#pragma once

#include <functional>

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

enum class Contender { yours, reference, naive };

// Runs one contender on the inputs of one round. Each round's inputs differ.
using Sampler = std::function<Sample(Contender contender, int round)>;

// Samples until the ratio is clearly on one side of the limit, or more samples will not help.
Timing compare_times(const Sampler& sample, const TimedCase& given);

// Whether the judge's own clock had to correct the worker's.
bool is_clock_in_doubt(const Timing& timing);

}  // namespace warplab
