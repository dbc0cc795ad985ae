// A small library that hands its process over to the grader, before `main` starts. It does so in
// two cases: in a compiler that runs under `grader exec`, and in a program for the simulator that
// was started by itself.
#pragma once

namespace warplab {

// Compilers are handed over while this variable is not empty.
inline constexpr const char* kHandoverVariable = "WARPLAB_TAKES_COMPILERS";

}  // namespace warplab
