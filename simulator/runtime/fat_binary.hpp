// What nvcc embeds in a program for each .cu file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::sim {

struct FatBinary {
  std::vector<std::string_view> ptx;          // of each file; none if it was compressed or left out
  std::string_view cubin;                     // likewise
  std::map<std::string, unsigned> registers;  // of each kernel, as ptxas assigned them
};

// `wrapper` is the argument of __cudaRegisterFatBinary.
FatBinary read_fat_binary(const void* wrapper);

}  // namespace warplab::sim
