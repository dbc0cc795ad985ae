// The time that a program's host code sees. It runs as usual in the program's own code, stands
// still while the simulator works, and moves on by the model. Times are in nanoseconds since the
// start.
//
// host_clock.cpp also takes the place of the C library's clocks, so that they all tell this time.
#pragma once

namespace warplab::sim::host_clock {

// Only for the holder of the ApiLock. Calls may be nested.
void stop();
void resume();
void advance(double nanoseconds);
void advance_to(double moment);

// Makes now() 0. The program's own clocks go on as they were.
void restart();

double now();

// The machine's own time, in seconds.
double real_seconds();

// Whether the program has asked for the time, from the host's clocks or with an event.
bool was_read();
void note_reading();

}  // namespace warplab::sim::host_clock
