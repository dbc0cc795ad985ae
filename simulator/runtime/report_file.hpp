// How a whole program that runs on the simulator tells `grader sim` what it found.
#pragma once

namespace warplab::sim {

class Simulator;

// Names a file that gets one line of JSON for each finding and each launch, as they happen.
inline constexpr const char* kReportVariable = "WARPLAB_SIM_REPORT";

// Replaces Schedule::hang_steps, in millions.
inline constexpr const char* kHangVariable = "WARPLAB_SIM_MILLION_STEPS";

// Without a report file, findings go to stderr.
void connect_report_file(Simulator& simulator);

}  // namespace warplab::sim
