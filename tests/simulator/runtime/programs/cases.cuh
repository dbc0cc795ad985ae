// Many small cases in one program, because compiling takes longer than running.
// The program runs the case that its argument names.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <string>

#include "../../../../cards/measure/checked.cuh"

inline std::map<std::string, bool (*)()>& cases() {
  static std::map<std::string, bool (*)()> all;
  return all;
}

// The second argument is the one finding that the case must raise, or `warning`, or `silent`. Its
// line must be at a line that is marked with "<-" and the case's name.
#define CASE(name, finding)                                               \
  bool case_##name();                                                     \
  const bool is_added_##name = (cases()[#name] = case_##name) != nullptr; \
  bool case_##name()

using Ints = DeviceArray<int>;

inline std::vector<int> repeated(size_t count, int value) { return std::vector<int>(count, value); }

int main(int argc, char** argv) {
  if (argc == 2) return cases().at(argv[1])() ? 0 : 1;
  return 2;
}
