#include "harness/compile/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Ways to reach the job's data from the host, or to run code after the call has returned.
constexpr std::array kHostWorkImports{"cudaMallocManaged",
                                      "__cudaRegisterManagedVar",
                                      "cudaMallocHost",
                                      "cudaHostAlloc",
                                      "cudaHostRegister",
                                      "cudaMemcpy3D",
                                      "cudaMemcpyFromArray",
                                      "cudaMemcpy2DFromArray",
                                      "cudaMemcpyPeer",
                                      "cudaMemcpyBatch",
                                      "cudaGraphAddMemcpyNode",
                                      "cudaGetDriverEntryPoint",
                                      "cudaLaunchHostFunc",
                                      "cudaStreamAddCallback",
                                      "cudaGraphAddHostNode",
                                      "mprotect",
                                      "dlopen",
                                      "dlsym",
                                      "pthread_create",
                                      "std::thread::"};

std::vector<fs::path> files_in_rule(std::string_view rule) {
  constexpr std::string_view kSpaceInName = "\x01";
  std::istringstream words(replace_all(std::string(rule), "\\ ", kSpaceInName));
  std::vector<fs::path> files;
  for (std::string word; words >> word;) files.emplace_back(replace_all(word, kSpaceInName, " "));
  return files;
}

// A device-wide algorithm leaves its kernels' launch stubs in the object. Block and warp
// primitives have no kernel, but every use of CUB leaves the empty one that it probes cards with.
bool is_library_kernel(std::string_view symbol) {
  const std::string_view name = symbol.substr(0, symbol.find_first_of("<("));
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  // A macro of theirs can put both libraries inside another namespace.
  const bool is_library = has(" cub::") || has(":cub::") || has(" thrust::") || has(":thrust::");
  return is_library && (has("Kernel") || has("_kernel")) && !has("EmptyKernel");
}

}  // namespace

std::optional<Finding> check_includes(std::string_view dependencies,
                                      const fs::path& compile_folder) {
  for (const fs::path& name : files_in_rule(dependencies)) {
    const fs::path file = fs::weakly_canonical(compile_folder / name);
    if (file.extension() == ".cu" && !is_inside(file, compile_folder)) {
      return Finding{.kind = FindingKind::forbidden_include,
                     .message = fmt::format("it includes {}. Each exercise is one file: remove the "
                                            "#include and write the kernel here.",
                                            file.string())};
    }
  }
  return std::nullopt;
}

std::optional<Finding> check_symbols(std::string_view symbols) {
  const std::vector<std::string> lines = split_lines(symbols);
  if (std::any_of(lines.begin(), lines.end(), is_library_kernel)) {
    return Finding{.kind = FindingKind::library_call,
                   .message =
                       "it hands the job to a device-wide call of CUB or Thrust. That is right in "
                       "production, but here the kernel is the exercise: write your own. CUB's "
                       "warp and block primitives are allowed."};
  }
  for (const char* name : kHostWorkImports) {
    if (symbols.find(fmt::format(" U {}", name)) != std::string_view::npos) {
      return Finding{.kind = FindingKind::host_work,
                     .message = fmt::format("it uses {}, which can move the job to the host. Work "
                                            "on the device buffers that you are given.",
                                            name)};
    }
  }
  return std::nullopt;
}

}  // namespace warplab
