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

}  // namespace warplab

// Returns what the student's function returns, or 0.
extern "C" std::int64_t warplab_entry(const warplab::Arguments& given);

// Defined by call_monitor.cpp: the bytes copied from the device to the host since the last call.
extern "C" std::uint64_t warplab_take_bytes_to_host();
