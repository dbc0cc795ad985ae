// It is loaded into every process of a user's build, so it uses nothing but the C library.
#include "harness/compile/handover.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

bool is_set(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

// Such as g++, or x86_64-linux-gnu-gcc-12.
bool is_host_compiler(std::string_view name) {
  name.remove_suffix(name.size() - (name.find_last_not_of("0123456789.-") + 1));
  name.remove_prefix(name.rfind('-') + 1);
  return name == "g++" || name == "gcc" || name == "c++" || name == "cc" || name == "clang" ||
         name == "clang++";
}

// Runs `grader COMMAND PROGRAM ARGUMENTS...` in this process.
void hand_over(const char* command, const char* program, int count, char** arguments) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(hand_over), &library);
  std::array<char, PATH_MAX> grader{};
  const auto folder = static_cast<int>(std::strrchr(library.dli_fname, '/') - library.dli_fname);
  std::snprintf(grader.data(), grader.size(), "%.*s/../../bin/grader", folder, library.dli_fname);
  auto** const words = static_cast<const char**>(std::calloc(count + 4, sizeof(char*)));
  if (words == nullptr) std::abort();
  words[0] = grader.data();
  words[1] = command;
  words[2] = program;
  for (int i = 0; i < count; ++i) words[3 + i] = arguments[i];
  execv(grader.data(), const_cast<char**>(words));
  std::fprintf(
      stderr,
      "This needs warplab, and %s does not start. Build warplab, and then this program, again.\n",
      grader.data());
  _exit(3);
}

// The C library passes a constructor the arguments of `main`.
__attribute__((constructor)) void start(int count, char** arguments) {
  std::array<char, PATH_MAX> own{};
  if (count < 1 || readlink("/proc/self/exe", own.data(), own.size() - 1) <= 0) return;
  const std::string_view name = std::strrchr(own.data(), '/') + 1;
  if (is_set(kHandoverVariable) && name == "nvcc")
    hand_over("in-place-of-nvcc", own.data(), count, arguments);
  if (is_set(kHandoverVariable) && is_host_compiler(name))
    hand_over("in-place-of-compiler", own.data(), count, arguments);
  if (!is_set(sim::kReportVariable) && dlsym(RTLD_DEFAULT, "warplab_refuse_call") != nullptr)
    hand_over("in-place-of-program", own.data(), count, arguments);
}

}  // namespace
}  // namespace warplab
