// How a whole program that runs on the simulator tells `grader sim` what it found.
#pragma once

namespace warplab::sim {

class Runtime;

// Names a file that gets one line of JSON for each finding and each launch, as they happen.
inline constexpr const char* kReportVariable = "WARPLAB_SIM_REPORT";

// These replace parts of the Settings.
inline constexpr const char* kHangVariable = "WARPLAB_SIM_MILLION_STEPS";
inline constexpr const char* kChecksVariable = "WARPLAB_SIM_CHECKS";  // unset: see Repeats
inline constexpr const char* kSuspectedBytesVariable = "WARPLAB_SIM_SUSPECTED_BYTES";
inline constexpr const char* kExplainsVariable = "WARPLAB_SIM_EXPLAINS";  // on if it is set
inline constexpr const char* kCoresVariable = "WARPLAB_SIM_CORES";
inline constexpr const char* kCardVariable = "WARPLAB_SIM_CARD";  // the text of a card's file

inline constexpr const char* kTimelineVariable =
    "WARPLAB_SIM_TIMELINE";  // set: report its entries too

// If this is set, the host's clocks leap ahead at each reading, which changes every printed time.
inline constexpr const char* kLeapingClockVariable = "WARPLAB_SIM_LEAPING_CLOCK";

// Stands for the program's path in machine_code_folder(), so that nothing is written beside the
// program.
inline constexpr const char* kMachineCodeVariable = "WARPLAB_SIM_MACHINE_CODE";

// Without a report file, findings go to stderr.
void connect_report_file(Runtime& runtime);

}  // namespace warplab::sim
