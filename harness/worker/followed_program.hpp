// How `grader sim --thread` follows a thread in a user's own program: a library that it loads into
// the program reads a TraceRequest from the first variable, and keeps the Trace in the file of the
// second.
#pragma once

namespace warplab {

inline constexpr const char* kFollowVariable = "WARPLAB_SIM_FOLLOW";
inline constexpr const char* kTraceFileVariable = "WARPLAB_SIM_TRACE";

}  // namespace warplab
