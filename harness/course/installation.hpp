// Where the course, the toolkit and our own programs are.
#pragma once

#include <filesystem>

namespace warplab {

struct Installation {
  std::filesystem::path course;  // holds labs/ and solutions/
  std::filesystem::path cards;
  std::filesystem::path build;  // holds bin/ and lib/
  std::filesystem::path kernel_cache;
  bool is_installed = false;  // by `cmake --install`, so with no checkout and not ours to write in
  int cuda_major = 0;         // of the runtime that our programs need
  std::filesystem::path nvcc;
  std::filesystem::path host_compiler;
  std::filesystem::path nvdisasm;  // empty if there is none
  std::filesystem::path nm;
  std::filesystem::path addr2line;
  std::filesystem::path cuda_runtime;

  std::filesystem::path programs() const { return build / "bin"; }
  std::filesystem::path worker() const { return programs() / "warplab-worker"; }
  std::filesystem::path sandbox_launcher() const { return programs() / "warplab-sandbox"; }
  std::filesystem::path judge(const std::string& lab) const {
    return programs() / (lab + "_judge");
  }
  std::filesystem::path libraries() const { return build / "lib"; }
  std::filesystem::path simulator_file(const char* name) const {
    return libraries() / "simulator" / name;
  }
  std::filesystem::path handover_library() const {
    return simulator_file("libwarplab_handover.so");
  }
  std::filesystem::path simulator_runtime() const { return simulator_file("libcudart.so"); }
};

// Found from this program's own place. WARPLAB_COURSE names another copy of labs/ and solutions/.
const Installation& installation();

}  // namespace warplab
