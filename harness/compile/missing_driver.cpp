// Under `grader exec`, a program that the real nvcc has built loads this library as the GPU's
// driver. The library has no functions, so that program's CUDA calls all fail. It only says why.
#include <dlfcn.h>

#include <cerrno>
#include <cstdio>

namespace {

__attribute__((constructor)) void explain() {
  if (dlsym(RTLD_DEFAULT, "warplab_refuse_call") != nullptr) return;  // the program is ours
  std::fprintf(
      stderr,
      "grader: %s was not built for the simulator, so it finds no GPU. Delete what the real nvcc "
      "has built, as with `make clean`, and build it again under `grader exec`.\n",
      program_invocation_name);
}

}  // namespace
