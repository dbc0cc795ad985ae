#include "harness/compile/user_compiler.hpp"

#include <fmt/format.h>

#include <regex>
#include <set>

#include "harness/compile/handover.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/environment.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

constexpr Seconds kLongestCompile{3600};

Completed run_as_it_is(const fs::path& compiler, std::vector<std::string> arguments,
                       const std::string& name = "") {
  arguments.insert(arguments.begin(), compiler);
  return run_with_log({.arguments = std::move(arguments),
                       .environment = {{kHandoverVariable, ""}, {"LC_ALL", "C"}},
                       .name = name},
                      kLongestCompile);
}

// The missing functions, if they all have names such as cudaIpcOpenMemHandle or cudnnCreate.
std::set<std::string> missing_from_nvidia(const std::string& linker_output) {
  static const std::regex missing("undefined reference to `([^']{1,500})'");
  static const std::regex nvidias(
      "(__cuda|cu|cuda|cublas|curand|cudnn|cufft|cusparse|cusolver|nccl|nvrtc|nvml|nvtx)[A-Z][A-Za-"
      "z0-9_]*");
  std::set<std::string> names;
  for (std::sregex_iterator one(linker_output.begin(), linker_output.end(), missing), end;
       one != end; ++one) {
    if (!std::regex_match(one->str(1), nvidias)) return {};
    names.insert(one->str(1));
  }
  return names;
}

}  // namespace

Completed run_compiler(const fs::path& compiler, const CompilerCall& call,
                       const std::string& name) {
  Completed first = run_as_it_is(compiler, call.arguments, name);
  const std::set<std::string> missing = call.links && !first.ending.succeeded()
                                            ? missing_from_nvidia(first.output)
                                            : std::set<std::string>();
  if (missing.empty()) return first;
  std::string source = "void warplab_refuse_call(const char* name);\n";
  for (const std::string& function : missing)
    source += fmt::format("void {0}(void) {{ warplab_refuse_call(\"{0}\"); }}\n", function);
  const TemporaryFolder folder;
  const std::string stubs = folder.path() / "refused";
  write_file(stubs + ".c", source);
  Completed compiled = run_as_it_is(installation().host_compiler,
                                    {"-x", "c", "-fPIC", "-c", stubs + ".c", "-o", stubs + ".o"});
  if (!compiled.ending.succeeded()) return compiled;
  std::vector<std::string> arguments = call.arguments;
  std::ranges::copy(for_linker(call.compiler, {stubs + ".o"}), std::back_inserter(arguments));
  return run_as_it_is(compiler, arguments, name);
}

std::map<std::string, std::string> environment_for_own_build(const sim::Card& card) {
  const auto with_first = [](const char* variable, const std::string& first) {
    const std::string rest = environment_variable(variable);
    return rest.empty() ? first : first + ':' + rest;
  };
  const Installation& ours = installation();
  // A path in LD_PRELOAD cannot hold a space, so the library is found by its name.
  return {
      {kHandoverVariable, "1"},
      {"LD_PRELOAD", with_first("LD_PRELOAD", ours.handover_library().filename())},
      {"LD_LIBRARY_PATH",
       with_first("LD_LIBRARY_PATH",
                  fmt::format("{0}:{0}/driver", ours.handover_library().parent_path().string()))},
      {"PATH", environment_variable("PATH") + ':' + ours.nvcc.parent_path().string()},
      {sim::kCardVariable, sim::format_card(card)}};
}

bool is_for_the_simulator(std::string_view program) {
  return program.starts_with("\177ELF") &&
         program.find(installation().handover_library().filename().string()) !=
             std::string_view::npos;
}

}  // namespace warplab
