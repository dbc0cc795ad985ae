// What an exercise's tests/NAME_entry.cpp implements: one call of the student's function.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warplab {

// The job's buffers and numbers, under the names that the job gave them.
struct Arguments {
  std::map<std::string, void*> buffers;
  std::map<std::string, std::uint64_t> numbers;

  template <class T>
  T* buffer(const std::string& name) const {
    return static_cast<T*>(buffers.at(name));
  }
  template <class T = std::size_t>
  T number(const std::string& name) const {
    return static_cast<T>(numbers.at(name));
  }
};

// What call_monitor.cpp has seen of the student's CUDA calls.
struct MonitoredCalls {
  std::uint64_t bytes_to_host = 0;
  bool has_lacked_memory = false;  // an allocation on the device failed
  std::uint64_t reset_call = 0;    // the place of a call of cudaDeviceReset in the library, or 0
  std::uint64_t unfreed_call = 0;  // likewise, of an allocation that has not been freed
};

}  // namespace warplab

// Returns what the student's function returns, or 0.
extern "C" std::int64_t warplab_entry(const warplab::Arguments& given);

// Defined by call_monitor.cpp. The first names the job's arrays on the host, by their starts and
// ends. The second gives what happened since it was last asked.
extern "C" void warplab_name_host_arrays(const std::map<const void*, const void*>& arrays);
extern "C" void warplab_take_monitored_calls(warplab::MonitoredCalls& calls);
