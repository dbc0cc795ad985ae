#include "harness/compile/removed_names.hpp"

#include <fmt/format.h>

#include <array>

#include "harness/compile/source_code.hpp"
#include "harness/course/installation.hpp"

namespace warplab {

std::vector<std::string> warnings_of_removed_names(const std::string& file,
                                                   const std::string& source) {
  constexpr int kRemovedIn = 13;
  constexpr const char* kAttribute = "cudaDeviceGetAttribute";
  constexpr std::array kNames{std::pair{"cudaThreadSynchronize", "cudaDeviceSynchronize"},
                              std::pair{"cudaThreadExit", "cudaDeviceReset"},
                              std::pair{"cudaThreadSetLimit", "cudaDeviceSetLimit"},
                              std::pair{"cudaThreadGetLimit", "cudaDeviceGetLimit"},
                              std::pair{"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
                              std::pair{".clockRate", kAttribute},
                              std::pair{".memoryClockRate", kAttribute},
                              std::pair{".deviceOverlap", kAttribute},
                              std::pair{".computeMode", kAttribute},
                              std::pair{".kernelExecTimeoutEnabled", kAttribute}};
  std::vector<std::string> warnings;
  if (installation().cuda_major < kRemovedIn) return warnings;
  for (const auto& [written, successor] : kNames) {
    if (source.find(written) == std::string::npos) continue;
    const std::string_view name = std::string_view(written).substr(written[0] == '.' ? 1 : 0);
    if (const int line = first_mention(source, name); line > 0)
      warnings.push_back(
          fmt::format("{}:{}: warning: CUDA 13 removed {}. It works here, but for a GPU use {}.",
                      file, line, name, successor));
  }
  return warnings;
}

}  // namespace warplab
