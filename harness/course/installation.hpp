// Where the course, the toolkit and our own programs are.
#pragma once

#include <filesystem>
#include <string_view>

namespace warplab {

// As uname and the names of compilers have them.
#ifdef __aarch64__
inline constexpr std::string_view kOwnProcessor = "aarch64";
inline constexpr std::string_view kOtherProcessor = "x86_64";
#else
inline constexpr std::string_view kOwnProcessor = "x86_64";
inline constexpr std::string_view kOtherProcessor = "aarch64";
#endif

// In a handout, each folder in this one has programs that are already built.
inline constexpr const char* kPrebuiltFolder = "prebuilt";

struct Installation {
  std::filesystem::path source;  // warplab's own: its code, docs and labs
  std::filesystem::path
      course;  // holds labs/ and solutions/; the same, unless the user has a course
  bool is_course_named = false;  // by the user, and not by the workspace that the command runs in
  std::filesystem::path cards;
  std::filesystem::path build;  // holds bin/ and lib/
  std::filesystem::path kernel_cache;
  bool is_installed = false;  // by `cmake --install`, so with no checkout and not ours to write in
  int cuda_major = 0;         // of the runtime that our programs need
  std::filesystem::path nvcc;
  std::filesystem::path host_compiler;
  std::filesystem::path cross_compiler;  // for kOtherProcessor; empty if there is none
  std::filesystem::path nvdisasm;        // empty if there is none
  std::filesystem::path nm;
  std::filesystem::path addr2line;
  std::filesystem::path cuda_runtime;

  bool has_other_course() const { return weakly_canonical(course) != weakly_canonical(source); }
  std::filesystem::path programs() const { return build / "bin"; }
  std::filesystem::path worker() const { return programs() / "warplab-worker"; }
  std::filesystem::path sandbox_launcher() const { return programs() / "warplab-sandbox"; }
  std::filesystem::path grader() const { return programs() / "grader"; }
  std::filesystem::path libraries() const { return build / "lib"; }
  // These two exist only in a copy from scripts/archive.
  std::filesystem::path bundled_libraries() const { return libraries() / "bundled"; }
  std::filesystem::path compiled_lab_code() const { return libraries() / "labs"; }

  std::filesystem::path simulator_file(const char* name) const {
    return libraries() / "simulator" / name;
  }
  std::filesystem::path handover_library() const {
    return simulator_file("libwarplab_handover.so");
  }
  std::filesystem::path simulator_runtime() const { return simulator_file("libcudart.so"); }
};

// Found from this program's own place. The course is the one that WARPLAB_COURSE names, or else the
// workspace's.
const Installation& installation();

// Makes a folder the course, also for child processes. Throws UsageError if it has no labs/.
void use_course(const std::filesystem::path& folder);

}  // namespace warplab
