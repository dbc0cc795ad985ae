// `grader nvcc` and `grader exec`, and whole projects under `sim`.
#include <fmt/format.h>

#include <set>

#include "tests/simulator/programs.hpp"

namespace warplab {
namespace {

// Three files in two folders, one of which compiles only as C. An argument makes it write out of
// bounds.
class OwnBuild : public testing::Test {
 protected:
  OwnBuild() {
    write("src/scale.h", "#define FACTOR 3\n");
    write("src/scale.cu", R"(#include "scale.h"
__global__ void scale(int* data) {
  data[threadIdx.x] = FACTOR * threadIdx.x;
}
int last_of(int threads) {
  int *data, last = 0;
  cudaMalloc(&data, 32 * sizeof(int));
  scale<<<1, threads>>>(data);
  cudaThreadSynchronize();
  cudaMemcpy(&last, data + 31, sizeof last, cudaMemcpyDeviceToHost);
  return last;
})");
    write("plain.c", "int offset(void) { int new = 7; return new; }\n");
    write("main.cpp", R"(#include <cstdio>
extern "C" int offset();
int last_of(int threads);
int main(int count, char**) { std::printf("%s says %d\n", __FILE__, last_of(31 + count) + offset()); })");
  }

  void write(const std::string& name, const std::string& text) const {
    write_file(folder_.path() / name, text);
  }

  // The output goes through a pipe, since make appends to it and a captured output has a fixed
  // size.
  Completed in_folder(std::vector<std::string> words) const {
    words.insert(words.begin(), {"bash", "-o", "pipefail", "-c", R"("$@" 2>&1 | cat)", "bash"});
    return run({.arguments = std::move(words), .folder = folder_.path()}, kProgramLimit);
  }

  Completed grader(std::vector<std::string> words) const {
    words.insert(words.begin(), installation().programs() / "grader");
    return in_folder(std::move(words));
  }

  static void expect(const Completed& completed, int status,
                     std::initializer_list<std::string_view> texts) {
    EXPECT_EQ(completed.ending.exit_status, status) << completed.output;
    for (const std::string_view text : texts)
      EXPECT_NE(completed.output.find(text), std::string::npos) << text << " in\n"
                                                                << completed.output;
  }

  TemporaryFolder folder_;
};

TEST_F(OwnBuild, AMakefileWithNvccsFullPathGivesAProgramThatRunsByItself) {
  write("Makefile",
        fmt::format("app: main.cpp plain.c src/scale.cu\n"
                    "\t{0} -O3 -arch=sm_35 --use_fast_math -c src/scale.cu\n"
                    "\t{1} -x c -c plain.c\n"
                    "\t{1} -o app main.cpp scale.o plain.o -L/nowhere/cuda/lib64 -lcudart\n",
                    installation().nvcc.string(), installation().host_compiler.string()));
  const Completed made = grader({"exec", "--", "make"});
  expect(made, 0, {"dropped sm_35"});
  if (installation().cuda_major >= 13)
    expect(made, 0, {"src/scale.cu:9: warning: CUDA 13 removed cudaThreadSynchronize"});
  expect(in_folder({folder_.path() / "app"}), 0, {"main.cpp says 100"});
  expect(in_folder({folder_.path() / "app", "too many"}), 1,
         {"src/scale.cu:3: error: out-of-bounds"});
  expect(grader({"sim", "app", "--thread", "5"}), 0, {"FACTOR * threadIdx.x", "15"});
  expect(grader({"sim", "app", "-O2"}), 2, {"built already"});
}

TEST_F(OwnBuild, CMakeBuildsForTheSimulator) {
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\nproject(own C CXX CUDA)\nadd_executable(app "
        "main.cpp plain.c src/scale.cu)\n"
        "find_package(CUDAToolkit)\ntarget_link_libraries(app "
        "CUDA::cudart)\ntarget_include_directories(app PRIVATE \"my headers\")\n");
  const std::string host = installation().host_compiler;
  expect(grader({"exec", "--", WARPLAB_CMAKE, "-B", "out", "-DCMAKE_CUDA_ARCHITECTURES=70",
                 "-DCMAKE_CXX_COMPILER=" + host,
                 "-DCMAKE_CUDA_COMPILER=" + installation().nvcc.string()}),
         0, {});
  expect(grader({"exec", "--", WARPLAB_CMAKE, "--build", "out"}), 0, {});
  expect(in_folder({folder_.path() / "out/app"}), 0, {"says 100"});
}

TEST_F(OwnBuild, SimCompilesOnlyWhatChanged) {
  const std::vector<std::string> command{"sim", "-q",    "main.cpp", "plain.c",    "src/scale.cu",
                                         "-O3", "-arch", "sm_80",    "-Xcompiler", "-Wall"};
  // Other tests build in the same cache. A header that only this build includes tells it apart.
  const std::string own_header = folder_.path().filename().string() + ".h";
  write(own_header, "");
  write("plain.c",
        fmt::format("#include \"{}\"\n", own_header) + read_file(folder_.path() / "plain.c"));
  const auto objects = [&] {
    std::set<std::pair<fs::path, fs::file_time_type>> found;
    for (const fs::path& program : sorted_entries(installation().kernel_cache / "programs")) {
      if (!fs::exists(program / "unit1.c.d") ||
          read_file(program / "unit1.c.d").find(own_header) == std::string::npos)
        continue;
      for (const char* name : {"unit0.cpp.o", "unit1.c.o", "unit2.cu.o"})
        found.emplace(program / name, fs::last_write_time(program / name));
    }
    return found;
  };
  expect(grader(command), 0, {"main.cpp says 100"});
  const auto before = objects();
  EXPECT_EQ(before.size(), 3U);
  expect(grader(command), 0, {"says 100"});
  EXPECT_EQ(objects(), before);
  write("src/scale.h", "#define FACTOR 2\n");
  expect(grader(command), 0, {"says 69"});
  const auto after = objects();
  EXPECT_EQ(
      std::ranges::count_if(after, [&](const auto& object) { return !before.contains(object); }),
      1);
}

TEST_F(OwnBuild, ASweepSetsAValueInAHeader) {
  write("src/scale.h",
        "#pragma once\n#include \"../more.h\"\n#define FACTOR 3\nstatic_assert(FACTOR * kOne != 5, "
        "\"five\");\n");
  write("more.h", "constexpr int kOne = 2;\n");
  expect(grader({"sweep", "main.cpp", "plain.c", "src/scale.cu", "-DFACTOR=4,5", "-DkOne=1",
                 "--json", "rows.json"}),
         0, {});
  const json rows = json::parse(read_file(folder_.path() / "rows.json")).at("rows");
  EXPECT_EQ(rows.at(0).at("status"), "passed");
  EXPECT_EQ(rows.at(1).at("status"), "compile-error");
}

TEST_F(OwnBuild, AKernelInASharedLibraryHasItsTime) {
  if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  expect(grader({"nvcc", "-shared", "-Xcompiler", "-fPIC", "src/scale.cu", "-o", "libscale.so"}), 0,
         {});
  expect(grader({"sim", "main.cpp", "plain.c", "libscale.so"}), 0, {"says 100", " us in all"});
}

TEST_F(OwnBuild, ALibraryCallIsRefusedOnlyWhenItIsReached) {
  write("library.cu", R"(#include <cstdio>
extern "C" int cudnnCreate(void**);
int main(int count, char**) {
  std::puts("started");
  if (count > 1) cudnnCreate(nullptr);
})");
  expect(grader({"nvcc", "library.cu", "-lcudnn", "-o", "app"}), 0, {});
  expect(in_folder({folder_.path() / "app"}), 0, {"started"});
  expect(in_folder({folder_.path() / "app", "call"}), 3,
         {"started", "library.cu:5: error: unsupported", "cudnnCreate"});
}

TEST_F(OwnBuild, EachThreadCanHaveItsOwnDefaultStream) {
  write("streams.cu", R"(__global__ void set(int* value, int to) { *value = to; }
int main() {
  int* value;
  cudaStream_t other;
  cudaMalloc(&value, 4);
  cudaStreamCreate(&other);
  cudaMemsetAsync(value, 0, 4);
  set<<<1, 1, 0, other>>>(value, 1);
  return cudaDeviceSynchronize();
})");
  expect(grader({"sim", "-q", "streams.cu"}), 0, {});
  expect(grader({"sim", "-q", "streams.cu", "--default-stream", "per-thread"}), 1,
         {"streams.cu:8: error: race"});
}

// The program ends only once it has seen its own finding in the output.
TEST_F(OwnBuild, AFindingIsPrintedWhileTheProgramRuns) {
  write("waits.cu", R"(#include <cstdlib>
__global__ void race(int* value) { *value = threadIdx.x; }
int main() {
  int* value;
  cudaMalloc(&value, 4);
  race<<<1, 64>>>(value);
  cudaDeviceSynchronize();
  return std::system("for i in $(seq 600); do grep -q race: log && exec touch seen; sleep 0.1; done");
})");
  in_folder({"/bin/sh", "-c", R"("$0" sim waits.cu 2>log)", installation().programs() / "grader"});
  EXPECT_TRUE(fs::exists(folder_.path() / "seen"));
}

TEST_F(OwnBuild, EachMistakeGetsItsCauseAndRemedy) {
  expect(grader({"exec", "--", "make"}), 2, {"`make` exited with status 2", "first error"});
  expect(grader({"exec", "--", "no-such-tool"}), 2, {"no-such-tool", "installed"});
  expect(grader({"exec"}), 2, {"grader exec -- make"});
  expect(grader({"nvcc", "-m32", "main.cpp"}), 2, {"-m32", "Leave it out"});
  expect(grader({"sim", "main.cpp", "plain.c"}), 2, {"last_of", "Name all of the program's files"});

  write("real.cu", "int main() { return cudaFree(nullptr) != cudaSuccess; }\n");
  expect(in_folder({installation().nvcc, "-ccbin", installation().host_compiler, "real.cu", "-o",
                    "real"}),
         0, {});
  expect(grader({"sim", "real"}), 2, {"not built for the simulator", "grader exec -- make"});
  expect(grader({"exec", "--", "./real"}), 1, {"not built for the simulator", "make clean"});
}

}  // namespace
}  // namespace warplab
