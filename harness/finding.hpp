#pragma once

#include <csignal>
#include <string>

namespace warplab {

// One thing wrong with a student's file.
struct Finding {
  std::string kind{};  // docs/findings.md lists them
  std::string file{};
  int line = 0;  // 0: no single line is to blame
  std::string message{};
  std::string detail{};  // shown as it is: a picture, or a program's own output

  // As a compiler prints an error, so that editors jump to it.
  std::string headline() const {
    const std::string place = line > 0 ? file + ":" + std::to_string(line) : file;
    return place + ": error: " + kind + ": " + message;
  }
};

// The usual cause of a signal in a CUDA program's host code, as a sentence to append.
inline const char* crash_hint(int signal) {
  if (signal == SIGFPE) return " That usually means an integer division by zero.";
  return signal == SIGSEGV || signal == SIGBUS
             ? " Does it use a device pointer? Only a kernel or a CUDA call may."
             : "";
}

// The simulator's "unsupported" findings only name the thing.
inline std::string describe_unsupported(const std::string& thing) {
  return "the simulator cannot run " + thing +
         ". That is a limit of ours, not a mistake of yours: see docs/simulator.md.";
}

}  // namespace warplab
