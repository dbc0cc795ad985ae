#include "harness/course/installation.hpp"

#include <sstream>

#include "build_paths.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/environment.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

constexpr const char* kCourseVariable = "WARPLAB_COURSE";

// The one that the build used, or on another machine the first that has one of the names.
fs::path find_tool(const fs::path& at_build, std::initializer_list<fs::path> names) {
  if (fs::exists(at_build)) return at_build;
  std::istringstream folders(environment_variable("PATH") + ":/usr/local/cuda/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    for (const fs::path& name : names) {
      std::error_code closed;
      if (folder.starts_with('/') && fs::exists(folder / name, closed)) return folder / name;
    }
  }
  return at_build;
}

// Our programs need the runtime of the major version that they were built with.
fs::path find_cuda_runtime(const fs::path& nvcc) {
  if (fs::exists(build_paths::kCudaRuntime)) return build_paths::kCudaRuntime;
  const fs::path toolkit = fs::weakly_canonical(nvcc).parent_path().parent_path();
  for (const char* folder : {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
    fs::path runtime =
        toolkit / folder / ("libcudart.so." + std::to_string(build_paths::kCudaMajor));
    if (fs::exists(runtime)) return runtime;
  }
  return build_paths::kCudaRuntime;
}

// ./grade installs one if the toolkit has none.
fs::path find_nvdisasm(const fs::path& nvcc, const fs::path& source) {
  if (environment_variable("WARPLAB_NVDISASM") == "none") return {};
  for (const fs::path& place :
       {nvcc.parent_path() / "nvdisasm", source / ".tools/nvdisasm/bin/nvdisasm",
        fs::path(build_paths::kCheckout) / ".tools/nvdisasm/bin/nvdisasm",
        find_tool({}, {"nvdisasm"})}) {
    std::error_code missing;
    if (fs::path found = fs::canonical(place, missing); !missing) return found;
  }
  return {};
}

fs::path users_cache() {
  if (fs::path cache = environment_variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache;
  const fs::path home = environment_variable("HOME");
  return (home.is_absolute() ? home : fs::current_path()) / ".cache";
}

// An installed copy is laid out as a build folder is, with the course inside it.
Installation find_installation() {
  Installation found;
  found.build = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  found.is_installed = fs::exists(found.build / "course/labs");
  const bool is_in_handout = found.build.parent_path().filename() == kPrebuiltFolder &&
                             fs::exists(found.build.parent_path().parent_path() / "labs");
  found.source = found.is_installed ? found.build / "course"
                 : is_in_handout    ? found.build.parent_path().parent_path()
                                    : build_paths::kCheckout;
  found.cards = found.source / "cards";
  const std::string named = environment_variable(kCourseVariable);
  found.is_course_named = !named.empty();
  found.course =
      found.is_course_named ? fs::absolute(named) : course_of_workspace().value_or(found.source);
  found.kernel_cache = (found.is_installed ? users_cache() / "warplab"
                        : is_in_handout    ? found.source / "build"
                                           : found.build) /
                       "kernels";
  found.nvcc = find_tool(build_paths::kNvcc, {"nvcc"});
  found.host_compiler = find_tool(build_paths::kHostCompiler,
                                  {fs::path(build_paths::kHostCompiler).filename(), "g++"});
  found.cross_compiler = find_tool({}, {std::string(kOtherProcessor) + "-linux-gnu-g++"});
  found.nm = find_tool(build_paths::kNm, {fs::path(build_paths::kNm).filename(), "nm"});
  found.addr2line = find_tool(build_paths::kAddr2line,
                              {fs::path(build_paths::kAddr2line).filename(), "addr2line"});
  found.nvdisasm = find_nvdisasm(found.nvcc, found.source);
  found.cuda_major = build_paths::kCudaMajor;
  found.cuda_runtime = find_cuda_runtime(found.nvcc);
  return found;
}

Installation& found_installation() {
  static Installation found = find_installation();
  return found;
}

}  // namespace

const Installation& installation() { return found_installation(); }

void use_course(const fs::path& folder) {
  if (!fs::is_directory(folder / "labs"))
    throw UsageError(folder.string() +
                     " is no course, since it has no folder labs/. Give --labs the folder that "
                     "holds labs/, or make one with `grader new`.");
  found_installation().course = fs::canonical(folder);
  found_installation().is_course_named = true;
  setenv(kCourseVariable, installation().course.c_str(), 1);
}

}  // namespace warplab
