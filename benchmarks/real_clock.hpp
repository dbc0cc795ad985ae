// Under the simulator, the C library's clocks tell the modelled time. This one tells the machine's.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

inline double real_seconds() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}
