#include "harness/judge/outcomes.hpp"

#include "harness/finding/wording.hpp"

namespace warplab {
namespace {

template <class Test>
const SizeResult* first_where(const SizeResults& sizes, const Test& test) {
  const auto found = std::ranges::find_if(sizes, test);
  return found == sizes.end() ? nullptr : &*found;
}

bool is_our_failure(const Attempt& attempt) {
  return attempt.outcome == Outcome::unsupported || attempt.outcome == Outcome::machine_fault;
}

}  // namespace

const Attempt& SizeResult::deciding() const {
  for (const Outcome decisive : {Outcome::wrong, Outcome::pending, Outcome::right}) {
    if (simulator.outcome == decisive) return simulator;
    if (gpu.outcome == decisive) return gpu;
  }
  return gpu.outcome == Outcome::left_out ? simulator : gpu;
}

const SizeResult* first_with(const SizeResults& sizes, Outcome outcome) {
  return first_where(sizes, [&](const SizeResult& size) { return size.outcome() == outcome; });
}

std::string_view name_of(Outcome outcome) {
  return outcome == Outcome::right ? "right" : outcome == Outcome::wrong ? "wrong" : "not-run";
}

std::string reason_of(const Attempt& attempt) {
  switch (attempt.outcome) {
    case Outcome::pending:
      return "the grading stopped before this size";
    case Outcome::after_mistake:
      return "another size was wrong";
    case Outcome::unsupported:
      return describe_unsupported(attempt.detail);
    default:
      return attempt.detail;
  }
}

const SizeResult* first_unchecked_for_races(const SizeResults& sizes) {
  return first_where(sizes, [](const SizeResult& size) {
    return size.gpu.outcome == Outcome::right &&
           (is_our_failure(size.simulator) || size.simulator.outcome == Outcome::over_budget);
  });
}

const SizeResult* first_simulator_failure(const SizeResults& sizes) {
  return first_where(sizes, [](const SizeResult& size) { return is_our_failure(size.simulator); });
}

}  // namespace warplab
