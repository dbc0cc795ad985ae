// The two kinds of exercise that lab.yaml describes by itself, with no tests in C++.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/course/signature.hpp"

namespace warplab {

enum class ArrayUse { input, output, in_place, scratch };
inline constexpr std::array kArrayUseNames{"input", "output", "in_place", "scratch"};

struct DeclaredArray {
  ArrayUse use = ArrayUse::input;
  std::string count{};  // see count.hpp
};

// The student writes a function, which must compute what the reference does.
struct DeclaredFunction {
  Signature signature{};
  std::map<std::string, DeclaredArray> arrays{};  // but for those that the inputs' file makes
  std::map<std::string, double> constants{};
  bool has_positive_inputs = false;
  long long integer_tolerance = 0;  // by how much an integer of an output may be off
  std::string
      oracle{};  // the name of a function for the CPU, which then takes the reference's place
};

struct DeclaredRun {
  std::string command{};
  std::string prints{};                                   // a text that the output must have
  std::filesystem::path whole_output{};                   // a file with all that it must print
  std::map<std::string, std::filesystem::path> writes{};  // by its own file: what that must hold
};

// The student writes one file of a whole program. Its sizes are its runs: {run: 1}, and so on.
struct DeclaredProgram {
  static constexpr const char* kNameOfRun = "run";

  std::filesystem::path file{};  // within the project
  std::string build{};
  std::vector<DeclaredRun> runs{};
  bool times_copies = false;
};

}  // namespace warplab
