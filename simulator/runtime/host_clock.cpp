#include "simulator/runtime/host_clock.hpp"

#include <dlfcn.h>
#include <sys/time.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>

#include "simulator/runtime/report_file.hpp"

// In CUDA files, simulator/compat/warplab_compat.h has each rdtsc instruction add `shift` to its
// count, and then `leap` to `shift`.
struct CycleCounter {
  std::int64_t shift;
  bool was_read;
  std::int64_t leap;
};
extern "C" {
CycleCounter warplab_cycle_counter;
}

namespace warplab::sim::host_clock {
namespace {

constexpr std::int64_t kBillion = 1'000'000'000;

int read_real_clock(clockid_t clock, timespec* time) {
  static const auto real =
      reinterpret_cast<decltype(&clock_gettime)>(dlsym(RTLD_NEXT, "clock_gettime"));
  return real(clock, time);
}

std::int64_t real_ns(clockid_t clock) {
  timespec time{};
  read_real_clock(clock, &time);
  return time.tv_sec * kBillion + time.tv_nsec;
}

// One of the machine's clocks, with the simulator's time taken out and the model's put in.
struct ShiftedClock {
  clockid_t source;
  std::atomic<std::int64_t> shift = 0;
  std::atomic<std::int64_t> stopped_at = 0;  // what it shows meanwhile; 0 while it runs

  std::int64_t read() const {
    const std::int64_t stopped = stopped_at;
    return stopped != 0 ? stopped : real_ns(source) + shift;
  }
  void stop() { stopped_at = read(); }
  void resume() {
    shift = stopped_at - real_ns(source);
    stopped_at = 0;
  }
};

constinit ShiftedClock wall{CLOCK_MONOTONIC};

// A host that waits for the GPU spins, so the wait counts as processor time too.
constinit ShiftedClock processor{CLOCK_PROCESS_CPUTIME_ID};

int stops = 0;
thread_local bool is_in_runtime = false;
std::atomic<bool> has_been_read = false;
const std::int64_t started_at = real_ns(CLOCK_MONOTONIC);
std::int64_t zero_at = started_at;

std::uint64_t real_cycles() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

const std::uint64_t first_cycle = real_cycles();

// In nanoseconds for the C library's clocks, and in cycles for rdtsc.
const std::int64_t leap = warplab_cycle_counter.leap =
    std::getenv(kLeapingClockVariable) != nullptr ? 4 * kBillion : 0;
std::atomic<std::int64_t> leapt = 0;
std::atomic<std::int64_t> readings = 0;

std::int64_t shifted_ns(clockid_t clock) {
  if (!is_in_runtime) {
    has_been_read = true;
    leapt += leap * (1 + readings++ % 7);  // unequal, so that ratios of times change too
  }
  if (clock == CLOCK_PROCESS_CPUTIME_ID) return leapt + processor.read();
  return leapt + (clock == CLOCK_MONOTONIC
                      ? wall.read()
                      : real_ns(clock) + (wall.read() - real_ns(CLOCK_MONOTONIC)));
}

}  // namespace

void stop() {
  if (stops++ > 0) return;
  wall.stop();
  processor.stop();
  is_in_runtime = true;
}

void resume() {
  if (--stops > 0) return;
  is_in_runtime = false;
  processor.resume();
  const std::int64_t old_shift = wall.shift;
  const double cycles_per_ns =
      static_cast<double>(real_cycles() - first_cycle) / (real_seconds() * kBillion);
  wall.resume();
  warplab_cycle_counter.shift +=
      static_cast<std::int64_t>(cycles_per_ns * static_cast<double>(wall.shift - old_shift));
}

void advance(double nanoseconds) {
  for (ShiftedClock* clock : {&wall, &processor})
    clock->stopped_at += static_cast<std::int64_t>(nanoseconds);
}

void advance_to(double moment) { advance(std::max(moment - now(), 0.0)); }

void restart() { zero_at = wall.read(); }

double now() { return static_cast<double>(wall.read() - zero_at); }

double real_seconds() {
  return static_cast<double>(real_ns(CLOCK_MONOTONIC) - started_at) / kBillion;
}

bool was_read() { return has_been_read || warplab_cycle_counter.was_read; }
void note_reading() { has_been_read = true; }

}  // namespace warplab::sim::host_clock

namespace host_clock = warplab::sim::host_clock;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  // The clocks of single threads are left as they are.
  if (clock < 0 || clock == CLOCK_THREAD_CPUTIME_ID ||
      host_clock::read_real_clock(clock, time) != 0)
    return host_clock::read_real_clock(clock, time);
  const std::int64_t nanoseconds = host_clock::shifted_ns(clock);
  *time = {nanoseconds / host_clock::kBillion, nanoseconds % host_clock::kBillion};
  return 0;
}

int gettimeofday(timeval* __restrict time, void* __restrict /*zone*/) noexcept {
  const std::int64_t microseconds = host_clock::shifted_ns(CLOCK_REALTIME) / 1000;
  *time = {microseconds / 1'000'000, microseconds % 1'000'000};
  return 0;
}

int timespec_get(timespec* time, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

clock_t clock() noexcept {
  return host_clock::shifted_ns(CLOCK_PROCESS_CPUTIME_ID) / (host_clock::kBillion / CLOCKS_PER_SEC);
}

// Programs mostly ask for this to seed their random numbers, so it does not count as a reading.
time_t time(time_t* result) noexcept {
  using namespace host_clock;
  const time_t seconds =
      (real_ns(CLOCK_REALTIME) + wall.read() - real_ns(CLOCK_MONOTONIC)) / kBillion;
  if (result != nullptr) *result = seconds;
  return seconds;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
