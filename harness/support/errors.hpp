// The two ways a command can fail that are not the student's doing.
#pragma once

#include <stdexcept>

namespace warplab {

// The user asked for something impossible. The message names the remedy. Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The machine or our tools failed. Never charged to the student. Exit status 3.
struct MachineFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warplab
