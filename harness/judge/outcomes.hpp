// What became of each size of an exercise. The status, the points for correctness, the notes on
// what was not checked, and whether a result is final all follow from one list of these.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "harness/course/size.hpp"

namespace warplab {

// Each value after `wrong` is a reason why a size was not run to its end.
enum class Outcome {
  pending,
  right,
  wrong,
  after_mistake,  // a smaller size was wrong, and no partial credit is given
  given_up,       // an earlier mistake makes the other sizes count as failed
  over_budget,
  unsupported,  // by the simulator
  machine_fault,
  left_out,  // this device is not there, or has no part in this size
};

// One device's try at one size.
struct Attempt {
  Outcome outcome = Outcome::pending;
  std::string detail{};  // the finding's kind, the thing that is unsupported, or else a reason
  bool has_checked_every_block = false;  // for races; only a right one on the simulator can have
};

enum class SizeKind {
  small,  // the simulator always checks every block for races
  large,  // it does so within a budget
  timed,  // the same, and it models the time
};

struct SizeResult {
  Size size{};
  SizeKind kind = SizeKind::small;
  bool is_found = false;  // by the search for lines that had not run, and so not in lab.yaml
  Attempt simulator{};
  Attempt gpu{Outcome::left_out};

  // Wrong if it was wrong on either device, and otherwise right if it was right on one.
  const Attempt& deciding() const;
  Outcome outcome() const { return deciding().outcome; }

  bool has_checked_every_block() const {
    return simulator.outcome == Outcome::right &&
           (kind == SizeKind::small || simulator.has_checked_every_block);
  }
};

using SizeResults = std::vector<SizeResult>;

inline std::size_t count_of(const SizeResults& sizes, Outcome outcome) {
  return std::ranges::count(sizes, outcome, &SizeResult::outcome);
}

// The first size with that outcome, or null.
const SizeResult* first_with(const SizeResults& sizes, Outcome outcome);

// As in the JSON: "right", "wrong" or "not-run".
std::string_view name_of(Outcome outcome);

// Empty if it was right.
std::string reason_of(const Attempt& attempt);

// The first size that the simulator was to check for races and could not, though a GPU ran it.
const SizeResult* first_unchecked_for_races(const SizeResults& sizes);

// The first size that the simulator failed at for a limit of ours or a fault of the machine.
const SizeResult* first_simulator_failure(const SizeResults& sizes);

}  // namespace warplab
